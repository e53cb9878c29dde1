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
	// step is what repair does. Both are zero if the problem can't be repaired.
	step   change.Step
	repair repair
}

type repair func(context.Context, change.Bin) error

// Check compares the lists, their sizes and the rows with the posts. writing
// has the ids of posts that aren't saved yet, and may have images already.
func (ad Admin) Check(ctx context.Context, writing map[string]bool, report storage.Report) ([]Problem, error) {
	return ad.store.findLastingProblems(ctx, report, func(ck *checker) error {
		if err := ck.checkLists(ctx); err != nil {
			return err
		}
		report.At("Checking rows", 0, 0)
		return ck.checkRows(ctx, writing)
	})
}

// RepairLists repairs the lists alone, which removes nothing. It is for a store
// whose posts and rows are still arriving.
func (ad Admin) RepairLists(ctx context.Context, report storage.Report) error {
	problems, err := ad.store.findLastingProblems(ctx, report, func(ck *checker) error { return ck.checkLists(ctx) })
	if err != nil {
		return err
	}
	_, err = repairAll(ctx, problems, change.NoTrash.NewBin(ad.store.Store, "repair"), report)
	return err
}

// PlanRepair plans to repair those of Check's problems that can be repaired.
// The result is all the problems, with Repaired set on those.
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

// checker is one pass over a store in search of problems.
type checker struct {
	*blogStore
	report   storage.Report
	problems []Problem
	// expected has, for each list, the cursor and revision of each post that belongs on it.
	expected map[model.List]map[model.Cursor]model.Revision
	// posts has the posts with each id. There should be only one.
	posts map[string][]postSeen
	// working has the ids of the working copies.
	working []string
	// slugs tell where each post is as the repair begins. They are read when first needed.
	slugs map[string]string
}

func (ck *checker) addProblem(step change.Step, repair repair, format string, args ...any) {
	ck.problems = append(ck.problems, Problem{What: fmt.Sprintf(format, args...), step: step, repair: repair})
}

// findLastingProblems looks twice, and returns the problems that it finds both
// times. A write that is under way looks like damage, but only once.
func (s *blogStore) findLastingProblems(
	ctx context.Context, report storage.Report, check func(*checker) error,
) ([]Problem, error) {
	first, err := s.findProblems(ctx, report, check)
	if len(first) == 0 || err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, p := range first {
		seen[p.What] = true
	}
	second, err := s.findProblems(ctx, report, check)
	return slices.DeleteFunc(second, func(p Problem) bool { return !seen[p.What] }), err
}

func (s *blogStore) findProblems(
	ctx context.Context, report storage.Report, check func(*checker) error,
) ([]Problem, error) {
	ck := &checker{
		blogStore: s,
		report:    report,
		expected:  map[model.List]map[model.Cursor]model.Revision{},
		posts:     map[string][]postSeen{},
	}
	if err := s.Recover(storage.NoWait(ctx)); err != nil {
		return nil, err
	}
	if err := s.walkPosts(ctx, ck.recordPost); err != nil {
		return nil, err
	}
	if err := check(ck); err != nil {
		return nil, err
	}
	return ck.problems, nil
}

func (ck *checker) recordPost(post model.Post) {
	for _, list := range post.Lists() {
		if ck.expected[list] == nil {
			ck.expected[list] = map[model.Cursor]model.Revision{}
		}
		ck.expected[list][post.Cursor()] = post.Rev
	}
	sameSlug := func(p postSeen) bool { return p.slug == post.Slug } // a scan may return a key twice
	if model.IsWorkingSlug(post.Slug) {
		ck.working = append(ck.working, post.ID)
	} else if !slices.ContainsFunc(ck.posts[post.ID], sameSlug) {
		ck.posts[post.ID] = append(ck.posts[post.ID], postSeen{post.Slug, post.Rev, post.Draft()})
	}
	ck.report.At("Reading posts", len(ck.posts), 0)
}

// walkPosts visits every stored post, in no order.
func (s *blogStore) walkPosts(ctx context.Context, visit func(model.Post)) error {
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
