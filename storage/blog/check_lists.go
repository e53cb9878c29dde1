package blog

import (
	"context"
	"maps"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/change"
)

func (in *inspection) checkLists(ctx context.Context) error {
	sizes, err := in.Driver.Sizes(ctx, "")
	if err != nil {
		return err
	}
	lists := slices.AppendSeq(slices.Collect(maps.Keys(sizes)), maps.Keys(in.due))
	slices.Sort(lists)
	lists = slices.Compact(lists)
	for i, list := range lists {
		in.report.At("Checking lists", i, len(lists))
		if err := in.checkList(ctx, list, sizes[list]); err != nil {
			return err
		}
	}
	return nil
}

func (in *inspection) checkList(ctx context.Context, list model.List, size int) error {
	due, want := in.due[list], len(in.due[list])
	step := change.Step{Action: change.Replace, Kind: "list", Key: string(list)}
	err := in.walkLists(ctx, []model.List{list}, func(head model.Head) {
		if rev, ok := due[head.Cursor()]; !ok {
			in.found(step, in.mend(list, head), "the list %s has %s, which doesn't belong there", list, head.Slug)
		} else if rev != head.Rev {
			in.found(step, in.rewrite(head.Slug), "the list %s has an old version of %s", list, head.Slug)
		}
		delete(due, head.Cursor())
	})
	if err != nil {
		return err
	}
	for _, place := range slices.SortedFunc(maps.Keys(due), model.Cursor.Compare) {
		in.found(step, in.rewrite(place.Slug), "the list %s lacks %s", list, place.Slug)
	}
	if size != want || len(due) > 0 {
		const format = "the list %s has %d posts and counts %d, but should have %d"
		in.found(step, in.mend(list), format, list, want-len(due), size, want)
	}
	return nil
}

// mend takes places off a list, and counts it again.
func (in *inspection) mend(list model.List, strays ...model.Head) repair {
	return func(ctx context.Context, bin change.Bin) error {
		err := in.RepairList(ctx, list, strays)
		for i := 0; i < len(strays) && err == nil; i++ {
			err = in.rewrite(strays[i].Slug)(ctx, bin)
		}
		return err
	}
}

// rewrite stores a post again as it is, which puts it on its lists.
func (in *inspection) rewrite(slug string) repair {
	return func(ctx context.Context, _ change.Bin) error {
		post, err := in.stored(ctx, slug)
		if post.Rev != "" && err == nil {
			_, err = storage.PutPost(ctx, in.Driver, storage.PostWrite{Old: &post.Head, New: &post})
		}
		return err
	}
}
