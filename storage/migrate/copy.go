package migrate

import (
	"context"
	"fmt"

	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
)

// Mode says what a copy may do to what the target has already.
type Mode int

const (
	// Add changes nothing that is there.
	Add Mode = iota
	// Overwrite replaces what differs.
	Overwrite
	// Mirror also removes what the source lacks.
	Mirror
)

// verb names a copy in the trash.
func (m Mode) verb() string {
	switch m {
	case Overwrite:
		return "overwrite"
	case Mirror:
		return "mirror"
	}
	return "copy"
}

// Copied counts posts, rows and counters together, and posts apart.
type Copied struct {
	Posts   int `json:"posts"`
	Written int `json:"written"`
	Same    int `json:"same"`
	Removed int `json:"removed"`
	// Kept differ, and Extra are in the target only. Both were left as they are.
	Kept  int `json:"kept"`
	Extra int `json:"extra"`
	// AnotherBlog says that the target held one, which the posts have joined.
	AnotherBlog bool `json:"another_blog,omitempty"`
}

func (c Copied) String() string {
	text := fmt.Sprintf("Copied and verified. Posts: %d. Items in all: %d written, %d there already",
		c.Posts, c.Written, c.Same)
	if c.Removed > 0 {
		text += fmt.Sprintf(", %d removed", c.Removed)
	}
	if c.Kept > 0 {
		text += fmt.Sprintf(", %d different", c.Kept)
	}
	return text + "."
}

// copying is a copy under way.
type copying struct {
	from, to *storage.Store
	mode     Mode
	progress progress
	result   Copied
}

// PlanCopy plans to copy a blog with its ids, dates and revisions, and to read
// back all that is written. What differs and stays is among the steps.
func PlanCopy(
	ctx context.Context, from, to *storage.Store, mode Mode, report storage.Report,
) (plan change.Plan[Copied], _ error) {
	if err := refuseSameStore(from, to); err != nil {
		return plan, err
	}
	if err := checkSource(ctx, from, mode); err != nil {
		return plan, err
	}
	_ = from.Recover(ctx) // a source that is locked or read-only has nothing to finish
	plan.Store = to
	plan.Cause = mode.verb() + " from " + from.Name
	c := &copying{from: from, to: to, mode: mode}
	blank, err := isBlank(ctx, to)
	if err != nil {
		return plan, err
	}
	if !blank {
		return c.planDiffs(ctx, plan, report)
	}
	plan.Steps, err = addEverything(ctx, from)
	plan.Work = c.copyEverything
	return plan, err
}

// checkSource refuses a source that can't be read. One that a move has left behind may only be added from.
func checkSource(ctx context.Context, from *storage.Store, mode Mode) error {
	if mode == Add {
		_, err := from.State(ctx)
		return err
	}
	return refuseLeftBehind(ctx, from)
}

// isBlank reports whether a target is missing or empty. It refuses one that takes no writes.
func isBlank(ctx context.Context, store *storage.Store) (bool, error) {
	exists, err := store.Driver.Exists(ctx)
	if err != nil || !exists {
		return true, err
	}
	if err := refuseLeftBehind(ctx, store); err != nil {
		return false, err
	}
	return Empty(ctx, store)
}

func addEverything(ctx context.Context, from *storage.Store) ([]change.Step, error) {
	n, err := blog.NewAdmin(from).CountPosts(ctx)
	note := fmt.Sprintf("the target is empty; posts: %d", n)
	return []change.Step{{Action: change.Add, Kind: "blog", Key: from.Name, Note: note}}, err
}

func (c *copying) planDiffs(
	ctx context.Context, plan change.Plan[Copied], report storage.Report,
) (change.Plan[Copied], error) {
	found, err := findDiffs(ctx, c.from, c.to, report)
	if err != nil {
		return plan, err
	}
	same, err := sameBlog(ctx, c.from, c.to, found)
	if err != nil {
		return plan, err
	}
	if c.mode != Add {
		if err := refuseWrongSource(c.from, c.to, found, same); err != nil {
			return plan, err
		}
	}
	if c.mode == Mirror {
		if err := refuseEvicting(ctx, c.from); err != nil {
			return plan, err
		}
	}
	chosen := choose(found, c.mode)
	plan.Steps = chosen.steps
	plan.Posts = len(found.secondIDs)
	plan.Work = func(ctx context.Context, bin change.Bin, report storage.Report) (Copied, error) {
		c.progress.report = report
		err := c.copyChosen(ctx, found, chosen, same, bin)
		return c.result, err
	}
	return plan, nil
}
