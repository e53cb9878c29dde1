package migrate

import (
	"cmp"
	"context"
	"fmt"

	"billet/model"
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
	text := fmt.Sprintf("Copied and verified. Posts: %d. Items in all: %d written, %d there already", c.Posts, c.Written, c.Same)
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
	tally    tally
	result   Copied
}

// PlanCopy plans to copy a blog with its ids, dates and revisions, and to read
// back all that is written. What differs and stays is among the steps.
func PlanCopy(ctx context.Context, from, to *storage.Store, mode Mode, report storage.Report) (plan change.Plan[Copied], _ error) {
	if err := refuseSameStore(from, to); err != nil {
		return plan, err
	}
	if _, err := from.State(ctx); err != nil {
		return plan, err
	}
	if mode != Add {
		if err := refuseLeftBehind(ctx, from); err != nil {
			return plan, err
		}
	}
	_ = from.Recover(ctx) // a source that is locked or read-only has nothing to finish
	plan.Store, plan.Cause = to, [...]string{"copy", "overwrite", "mirror"}[mode]+" from "+from.Name
	c := &copying{from: from, to: to, mode: mode}
	blank, err := isBlank(ctx, to)
	if err != nil {
		return plan, err
	}
	if !blank {
		return c.planGaps(ctx, plan, report)
	}
	plan.Steps, err = addEverything(ctx, from)
	plan.Work = c.everything
	return plan, err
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

func (c *copying) planGaps(ctx context.Context, plan change.Plan[Copied], report storage.Report) (change.Plan[Copied], error) {
	g, err := findGaps(ctx, c.from, c.to, report)
	if err != nil {
		return plan, err
	}
	same, err := sameBlog(ctx, c.from, c.to, g)
	if err == nil && c.mode != Add {
		err = refuseUnfit(c.from, c.to, g, same)
	}
	if err == nil && c.mode == Mirror {
		err = refuseEvicting(ctx, c.from)
	}
	if err != nil {
		return plan, err
	}
	chosen := choose(g, c.mode)
	plan.Steps, plan.Posts = chosen.steps, len(g.secondIDs)
	plan.Work = func(ctx context.Context, bin change.Bin, report storage.Report) (Copied, error) {
		c.tally.report = report
		c.result = Copied{Posts: len(g.firstIDs), Same: g.same, Kept: chosen.kept, Extra: chosen.extra}
		c.result.AnotherBlog = !same && len(g.firstIDs) > 0 && len(g.secondIDs) > 0
		if same || c.result.AnotherBlog {
			if err := c.shareIdentity(ctx, same); err != nil {
				return c.result, err
			}
		}
		outdated, err := c.apply(ctx, chosen, g.files, bin)
		if outdated && err == nil {
			err = c.topUp(ctx)
		}
		return c.result, err
	}
	return plan, nil
}

// shareIdentity lets the two be known for one blog when they share no post any more,
// or for two although they do.
func (c *copying) shareIdentity(ctx context.Context, same bool) error {
	identity, err := c.from.EnsureIdentity(ctx)
	if err != nil { // the source may only be read
		return ctx.Err()
	}
	if !same {
		return c.to.NoteJoined(ctx, identity.ID)
	}
	return c.to.SetIdentity(ctx, storage.Identity{ID: identity.ID})
}

// topUp adds the images of what was saved after the plan was made.
func (c *copying) topUp(ctx context.Context) error {
	g, err := findGaps(ctx, c.from, c.to, c.tally.report)
	if err == nil {
		_, err = c.apply(ctx, &choice{rows: choose(g, Add).rows}, nil, nil)
	}
	return err
}

// apply makes the chosen changes, and reports whether the source had moved on from any.
func (c *copying) apply(ctx context.Context, chosen *choice, files fileOwners, bin change.Bin) (outdated bool, _ error) {
	if c.mode == Add {
		bin = nil
	}
	c.tally.start("Copying", len(chosen.posts)+len(chosen.rows))
	if err := c.vacate(ctx, chosen, bin); err != nil {
		return false, err
	}
	arrivals, outdatedPosts, err := c.applyPosts(ctx, chosen, bin)
	if err != nil {
		return false, err
	}
	outdatedRows, err := c.applyRows(ctx, chosen, files, bin)
	if err != nil {
		return false, err
	}
	// A mirror has the source's own trail of slugs, and no other.
	if c.mode != Mirror {
		if err := blog.NewAdmin(c.to).RecordSlugs(ctx, arrivals); err != nil {
			return false, err
		}
	}
	return outdatedPosts || outdatedRows, c.closeCounters(ctx, chosen.counters)
}

// vacate removes the posts that go and those that change their slugs, so that
// no id is ever under two slugs, and two posts can swap theirs.
func (c *copying) vacate(ctx context.Context, chosen *choice, bin change.Bin) error {
	to := target[string]{Store: c.to, bin: bin, planned: map[string]plannedFor{}}
	var slugs []string
	for _, gap := range chosen.posts {
		switch {
		case gap.first == nil:
			c.result.Removed++
			to.planned[gap.second.Slug] = plannedFor{old: gap.second.Rev}
		case gap.renamed():
			to.planned[gap.second.Slug] = plannedFor{old: gap.second.Rev, by: gap.first.Rev}
		default:
			continue
		}
		slugs = append(slugs, gap.second.Slug)
	}
	for some := range posts.split(slugs) {
		if _, err := posts.sync(ctx, batch[string, model.Post]{keys: some}, to); err != nil {
			return err
		}
	}
	return nil
}

func (c *copying) applyPosts(ctx context.Context, chosen *choice, bin change.Bin) (arrivals []blog.SlugChange, outdated bool, _ error) {
	to := target[string]{Store: c.to, bin: bin, planned: map[string]plannedFor{}}
	wanted := map[string]postGap{}
	var slugs []string
	for _, gap := range chosen.posts {
		if gap.first == nil {
			continue
		}
		slugs, wanted[gap.first.Slug] = append(slugs, gap.first.Slug), gap
		if gap.second != nil && !gap.renamed() {
			to.planned[gap.first.Slug] = plannedFor{old: gap.second.Rev}
		}
	}
	err := posts.inBatches(ctx, c.from, feedOf(slugs), func(ctx context.Context, b batch[string, model.Post]) error {
		// One that has left its slug since is for the next copy.
		still := batch[string, model.Post]{found: b.found}
		for _, slug := range b.keys {
			if post := posts.lookUp(b.found, slug); post != nil && post.ID == wanted[slug].first.ID {
				still.keys = append(still.keys, slug)
			}
		}
		r, err := posts.sync(ctx, still, to)
		c.tally.add(len(b.keys), func() {
			c.result.Written += r.written
			for _, held := range r.held {
				gap := wanted[held.Key]
				outdated = outdated || held.Rev != gap.first.Rev
				if !model.IsWorkingSlug(held.Key) {
					arrivals = append(arrivals, blog.SlugChange{ID: gap.first.ID, Slug: held.Key, From: cmp.Or(gap.second, gap.first).Slug})
				}
			}
		})
		return err
	})
	return arrivals, outdated, err
}

func (c *copying) applyRows(ctx context.Context, chosen *choice, files fileOwners, bin change.Bin) (outdated bool, _ error) {
	to := target[storage.RowKey]{Store: c.to, bin: bin, files: files}
	keys := make([]storage.RowKey, len(chosen.rows))
	naming := map[storage.RowKey]model.Revision{}
	for i, gap := range chosen.rows {
		keys[i] = gap.row().RowKey
		if gap.first != nil && blog.FileOf(*gap.first).ID != "" {
			naming[keys[i]] = gap.first.Rev
		}
	}
	err := rows.inBatches(ctx, c.from, feedOf(keys), func(ctx context.Context, b batch[storage.RowKey, storage.Row]) error {
		r, err := rows.sync(ctx, b, to)
		c.tally.add(len(b.keys), func() {
			c.result.Written += r.written
			c.result.Removed += r.removed
			for _, held := range r.held {
				rev, namesFile := naming[held.Key]
				outdated = outdated || namesFile && held.Rev != rev
			}
		})
		return err
	})
	return outdated, err
}

// closeCounters reads the counters again, since an add can't be made on a condition.
func (c *copying) closeCounters(ctx context.Context, wanted func(counterGap) bool) error {
	if wanted == nil {
		return nil
	}
	all, _, err := counterGaps(ctx, c.from.Driver, c.to.Driver)
	if err != nil {
		return err
	}
	var gaps []counterGap
	for _, gap := range all {
		if !wanted(gap) {
			continue
		}
		gaps = append(gaps, gap)
		if gap.How == OnlyInSecond {
			c.result.Removed++
		} else {
			c.result.Written++
		}
	}
	return closeGaps(ctx, c.to.Driver, gaps)
}

// everything copies to a blank target as it reads, in flat memory.
func (c *copying) everything(ctx context.Context, _ change.Bin, report storage.Report) (Copied, error) {
	c.tally.report = report
	if err := c.shareIdentity(ctx, true); err != nil {
		return c.result, err
	}
	c.tally.start("Copying", 0)
	stopCounting := c.tally.expect(ctx, func(ctx context.Context) (int, error) {
		allPosts, postsErr := posts.count(ctx, c.from)
		allRows, rowsErr := rows.count(ctx, c.from)
		return allPosts + allRows, cmp.Or(postsErr, rowsErr)
	})
	defer stopCounting()
	// Posts first, so that one that is saved meanwhile never arrives without its images.
	err := posts.stream(ctx, c, func(post model.Post) {
		if !model.IsWorkingSlug(post.Slug) {
			c.result.Posts++
		}
	})
	if err == nil {
		err = rows.stream(ctx, c, func(storage.Row) {})
	}
	if err == nil {
		err = c.closeCounters(ctx, func(gap counterGap) bool { return gap.How == OnlyInFirst })
	}
	return c.result, err
}

func (s shape[K, V]) stream(ctx context.Context, c *copying, copied func(V)) error {
	to := target[K]{Store: c.to, blank: true}
	return s.inBatches(ctx, c.from, s.all(c.from), func(ctx context.Context, b batch[K, V]) error {
		r, err := s.sync(ctx, b, to)
		c.tally.add(len(b.keys), func() {
			c.result.Written += r.written
			for _, held := range r.held {
				copied(b.found[held.Key])
			}
		})
		return err
	})
}
