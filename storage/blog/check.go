package blog

import (
	"context"
	"fmt"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/change"
)

// Problem is something that disagrees with the posts or with other rows.
type Problem struct {
	What     string `json:"problem"`
	Repaired bool   `json:"repaired"`
	// step is what repair does. Both are zero if there is no way.
	step   change.Step
	repair repair
}

type repair func(context.Context, change.Bin) error

// Check holds the lists, their sizes and the rows against the posts. writing
// has the ids of posts that aren't saved yet, and may have images already.
func (ad Admin) Check(ctx context.Context, writing map[string]bool, report storage.Report) ([]Problem, error) {
	return ad.store.inspectTwice(ctx, report, func(in *inspection) error {
		if err := in.checkLists(ctx); err != nil {
			return err
		}
		report.At("Checking rows", 0, 0)
		if err := in.checkPosts(ctx); err != nil {
			return err
		}
		return in.checkRows(ctx, writing)
	})
}

// RepairLists repairs the lists alone, which removes nothing. It is for a store
// whose posts and rows are still arriving.
func (ad Admin) RepairLists(ctx context.Context, report storage.Report) error {
	problems, err := ad.store.inspectTwice(ctx, report, func(in *inspection) error { return in.checkLists(ctx) })
	if err == nil {
		_, err = repairAll(ctx, problems, change.NoTrash.NewBin(ad.store.Store, "repair"), report)
	}
	return err
}

// PlanRepair plans to mend what can be of the problems that Check has found.
// The result is those problems, with the mended ones marked.
func (ad Admin) PlanRepair(ctx context.Context, problems []Problem) (plan change.Plan[[]Problem], err error) {
	plan.Changes = change.Changes{Store: ad.store.Store, Cause: "repair"}
	for _, p := range problems {
		if p.repair != nil {
			p.step.Note = p.What
			plan.Steps = append(plan.Steps, p.step)
		}
	}
	plan.Work = func(ctx context.Context, bin change.Bin, report storage.Report) ([]Problem, error) {
		return repairAll(ctx, problems, bin, report)
	}
	if plan.Removals() > 0 {
		plan.Posts, err = ad.CountPosts(ctx)
	}
	return plan, err
}

func repairAll(ctx context.Context, problems []Problem, bin change.Bin, report storage.Report) ([]Problem, error) {
	problems = slices.Clone(problems)
	for i, p := range problems {
		report.At("Repairing", i, len(problems))
		if p.repair == nil {
			continue
		}
		if err := p.repair(ctx, bin); err != nil {
			return problems, err
		}
		problems[i].Repaired = true
	}
	return problems, nil
}

// inspection is one look at a store.
type inspection struct {
	*core
	report   storage.Report
	problems []Problem
	// due has, for each list, the revision of each place that it should have.
	due map[model.List]map[model.Cursor]model.Revision
	// posts has those with each id, which should be one. working has the ids of the working copies.
	posts   map[string][]model.Head
	working []string
	// slugs tell where each post is as the repair begins. They are read when first needed.
	slugs map[string]string
}

func (in *inspection) found(step change.Step, repair repair, format string, args ...any) {
	in.problems = append(in.problems, Problem{What: fmt.Sprintf(format, args...), step: step, repair: repair})
}

// inspectTwice returns the problems that last: a write that was under way looks like damage, but not twice.
func (s *core) inspectTwice(ctx context.Context, report storage.Report, check func(*inspection) error) ([]Problem, error) {
	first, err := s.inspect(ctx, report, check)
	if len(first) == 0 || err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, p := range first {
		seen[p.What] = true
	}
	second, err := s.inspect(ctx, report, check)
	return slices.DeleteFunc(second, func(p Problem) bool { return !seen[p.What] }), err
}

func (s *core) inspect(ctx context.Context, report storage.Report, check func(*inspection) error) ([]Problem, error) {
	in := &inspection{
		core:   s,
		report: report,
		due:    map[model.List]map[model.Cursor]model.Revision{},
		posts:  map[string][]model.Head{},
	}
	if err := s.Recover(storage.NoWait(ctx)); err != nil {
		return nil, err
	}
	if err := s.walkPosts(ctx, in.note); err != nil {
		return nil, err
	}
	if err := check(in); err != nil {
		return nil, err
	}
	return in.problems, nil
}

func (in *inspection) note(post model.Post) {
	for _, list := range post.Lists() {
		if in.due[list] == nil {
			in.due[list] = map[model.Cursor]model.Revision{}
		}
		in.due[list][post.Cursor()] = post.Rev
	}
	sameSlug := func(h model.Head) bool { return h.Slug == post.Slug } // a scan may return a key twice
	if model.IsWorkingSlug(post.Slug) {
		in.working = append(in.working, post.ID)
	} else if !slices.ContainsFunc(in.posts[post.ID], sameSlug) {
		in.posts[post.ID] = append(in.posts[post.ID], post.Head)
	}
	in.report.At("Reading posts", len(in.posts), 0)
}

// walkPosts visits every stored post, in no order.
func (s *core) walkPosts(ctx context.Context, visit func(model.Post)) error {
	return storage.Walk(ctx, s.Driver.ScanPosts, func(versions []storage.Version[string]) error {
		for batch := range slices.Chunk(storage.Keys(versions), 100) {
			posts, err := s.Driver.GetPosts(ctx, batch)
			if err != nil {
				return err
			}
			for _, post := range posts {
				visit(post)
			}
		}
		return nil
	})
}
