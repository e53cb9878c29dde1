package blog

import (
	"context"
	"maps"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/change"
)

func (ck *checker) checkLists(ctx context.Context) error {
	sizes, err := ck.Driver.Sizes(ctx, "")
	if err != nil {
		return err
	}
	lists := slices.AppendSeq(slices.Collect(maps.Keys(sizes)), maps.Keys(ck.expected))
	slices.Sort(lists)
	lists = slices.Compact(lists)
	for i, list := range lists {
		ck.report.At("Checking lists", i, len(lists))
		if err := ck.checkList(ctx, list, sizes[list]); err != nil {
			return err
		}
	}
	return nil
}

func (ck *checker) checkList(ctx context.Context, list model.List, size int) error {
	missing := ck.expected[list] // until they are seen on the list
	want := len(missing)
	step := change.Step{Action: change.Replace, Kind: "list", Key: string(list)}
	err := ck.walkLists(ctx, []model.List{list}, func(head model.Head) {
		rev, belongs := missing[head.Cursor()]
		if !belongs {
			const format = "the list %s has %s, which doesn't belong there"
			ck.addProblem(step, ck.removeStrays(list, head), format, list, head.Slug)
		} else if rev != head.Rev {
			ck.addProblem(step, ck.rewrite(head.Slug), "the list %s has an old version of %s", list, head.Slug)
		}
		delete(missing, head.Cursor())
	})
	if err != nil {
		return err
	}
	for _, cursor := range slices.SortedFunc(maps.Keys(missing), model.Cursor.Compare) {
		ck.addProblem(step, ck.rewrite(cursor.Slug), "the list %s lacks %s", list, cursor.Slug)
	}
	if size != want || len(missing) > 0 {
		const format = "the list %s has %d posts and counts %d, but should have %d"
		ck.addProblem(step, ck.removeStrays(list), format, list, want-len(missing), size, want)
	}
	return nil
}

// removeStrays takes entries off a list, if any are given, and counts the list again.
func (ck *checker) removeStrays(list model.List, strays ...model.Head) repair {
	return func(ctx context.Context, bin change.Bin) error {
		if err := ck.RepairList(ctx, list, strays); err != nil {
			return err
		}
		for _, stray := range strays {
			rewrite := ck.rewrite(stray.Slug)
			if err := rewrite(ctx, bin); err != nil {
				return err
			}
		}
		return nil
	}
}

// rewrite stores a post again as it is, which puts it on its lists.
func (ck *checker) rewrite(slug string) repair {
	return func(ctx context.Context, _ change.Bin) error {
		post, err := ck.getRaw(ctx, slug)
		if err != nil || post.Rev == "" {
			return err
		}
		_, err = storage.PutPost(ctx, ck.Driver, storage.PostWrite{Old: &post.Head, New: &post})
		return err
	}
}
