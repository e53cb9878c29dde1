package migrate

import (
	"cmp"
	"context"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
)

// copyChosen carries out the plan for a target that isn't blank. same says that the two hold one blog.
func (c *copying) copyChosen(ctx context.Context, found *diffs, chosen *choice, same bool, bin change.Bin) error {
	c.result = Copied{Posts: len(found.firstIDs), Same: found.same, Kept: chosen.kept, Extra: chosen.extra}
	c.result.AnotherBlog = !same && len(found.firstIDs) > 0 && len(found.secondIDs) > 0
	if same || c.result.AnotherBlog {
		if err := c.shareIdentity(ctx, same); err != nil {
			return err
		}
	}
	outdated, err := c.apply(ctx, chosen, found.files, bin)
	if err != nil || !outdated {
		return err
	}
	return c.copyLateRows(ctx)
}

// shareIdentity records whether the two stores hold the same blog. A later copy then needn't
// guess from their posts: one blog's may have none in common by then, and two blogs' many.
func (c *copying) shareIdentity(ctx context.Context, same bool) error {
	identity, err := c.from.EnsureIdentity(ctx)
	if err != nil { // a read-only source is copied all the same
		return ctx.Err()
	}
	if !same {
		return c.to.NoteJoined(ctx, identity.ID)
	}
	return c.to.SetIdentity(ctx, storage.Identity{ID: identity.ID})
}

// copyLateRows adds the rows, and so the images, of what was saved after the plan was made.
func (c *copying) copyLateRows(ctx context.Context) error {
	found, err := findDiffs(ctx, c.from, c.to, c.progress.report)
	if err != nil {
		return err
	}
	onlyRows := &choice{rows: choose(found, Add).rows}
	_, err = c.apply(ctx, onlyRows, nil, nil)
	return err
}

// apply makes the chosen changes, and reports whether the source had moved on from any.
func (c *copying) apply(
	ctx context.Context, chosen *choice, files fileOwners, bin change.Bin,
) (outdated bool, _ error) {
	if c.mode == Add {
		bin = nil
	}
	c.progress.start("Copying", len(chosen.posts)+len(chosen.rows))
	if err := c.freeSlugs(ctx, chosen, bin); err != nil {
		return false, err
	}
	slugChanges, outdatedPosts, err := c.applyPosts(ctx, chosen, bin)
	if err != nil {
		return false, err
	}
	outdatedRows, err := c.applyRows(ctx, chosen, files, bin)
	if err != nil {
		return false, err
	}
	// A mirror has the source's own redirects, and no others.
	if c.mode != Mirror {
		if err := blog.NewAdmin(c.to).RecordSlugs(ctx, slugChanges); err != nil {
			return false, err
		}
	}
	return outdatedPosts || outdatedRows, c.copyCounters(ctx, chosen.counters)
}

// freeSlugs removes the posts that go and those that change their slugs, so that
// no id is ever under two slugs, and two posts can swap theirs.
func (c *copying) freeSlugs(ctx context.Context, chosen *choice, bin change.Bin) error {
	to := target[string]{Store: c.to, bin: bin, planned: map[string]plannedFor{}}
	var slugs []string
	for _, diff := range chosen.posts {
		switch {
		case diff.first == nil:
			c.result.Removed++
			to.planned[diff.second.Slug] = plannedFor{old: diff.second.Rev}
		case diff.renamed():
			to.planned[diff.second.Slug] = plannedFor{old: diff.second.Rev, by: diff.first.Rev}
		default:
			continue
		}
		slugs = append(slugs, diff.second.Slug)
	}
	for some := range posts.split(slugs) {
		if _, err := posts.sync(ctx, batch[string, model.Post]{keys: some}, to); err != nil {
			return err
		}
	}
	return nil
}

func (c *copying) applyPosts(
	ctx context.Context, chosen *choice, bin change.Bin,
) (slugChanges []blog.SlugChange, outdated bool, _ error) {
	to := target[string]{Store: c.to, bin: bin, planned: map[string]plannedFor{}}
	wanted := map[string]postDiff{}
	var slugs []string
	for _, diff := range chosen.posts {
		if diff.first == nil {
			continue
		}
		slugs = append(slugs, diff.first.Slug)
		wanted[diff.first.Slug] = diff
		if diff.second != nil && !diff.renamed() {
			to.planned[diff.first.Slug] = plannedFor{old: diff.second.Rev}
		}
	}
	err := posts.inBatches(ctx, c.from, keysOf(slugs), func(ctx context.Context, b batch[string, model.Post]) error {
		// One that has left its slug since is for the next copy.
		still := batch[string, model.Post]{found: b.found}
		for _, slug := range b.keys {
			post := posts.lookUp(b.found, slug)
			if post != nil && post.ID == wanted[slug].first.ID {
				still.keys = append(still.keys, slug)
			}
		}
		r, err := posts.sync(ctx, still, to)
		c.progress.add(len(b.keys), func() {
			c.result.Written += r.written
			for _, held := range r.held {
				diff := wanted[held.Key]
				outdated = outdated || held.Rev != diff.first.Rev
				if !model.IsWorkingSlug(held.Key) {
					from := cmp.Or(diff.second, diff.first).Slug
					slugChanges = append(slugChanges, blog.SlugChange{ID: diff.first.ID, Slug: held.Key, From: from})
				}
			}
		})
		return err
	})
	return slugChanges, outdated, err
}

func (c *copying) applyRows(
	ctx context.Context, chosen *choice, files fileOwners, bin change.Bin,
) (outdated bool, _ error) {
	to := target[storage.RowKey]{Store: c.to, bin: bin, files: files}
	keys := make([]storage.RowKey, len(chosen.rows))
	naming := map[storage.RowKey]model.Revision{}
	for i, diff := range chosen.rows {
		keys[i] = diff.row().RowKey
		if diff.first != nil && blog.FileOf(*diff.first).ID != "" {
			naming[keys[i]] = diff.first.Rev
		}
	}
	copyBatch := func(ctx context.Context, b batch[storage.RowKey, storage.Row]) error {
		r, err := rows.sync(ctx, b, to)
		c.progress.add(len(b.keys), func() {
			c.result.Written += r.written
			c.result.Removed += r.removed
			for _, held := range r.held {
				rev, namesFile := naming[held.Key]
				if namesFile && held.Rev != rev {
					outdated = true
				}
			}
		})
		return err
	}
	err := rows.inBatches(ctx, c.from, keysOf(keys), copyBatch)
	return outdated, err
}

// copyCounters reads the counters again, since an add can't be made on a condition.
func (c *copying) copyCounters(ctx context.Context, wanted func(counterDiff) bool) error {
	if wanted == nil {
		return nil
	}
	all, _, err := counterDiffs(ctx, c.from.Driver, c.to.Driver)
	if err != nil {
		return err
	}
	var diffs []counterDiff
	for _, diff := range all {
		if !wanted(diff) {
			continue
		}
		diffs = append(diffs, diff)
		if diff.How == OnlyInSecond {
			c.result.Removed++
		} else {
			c.result.Written++
		}
	}
	return evenOutCounters(ctx, c.to.Driver, diffs)
}

// copyEverything copies to a blank target as it reads, in flat memory.
func (c *copying) copyEverything(ctx context.Context, _ change.Bin, report storage.Report) (Copied, error) {
	c.progress.report = report
	c.progress.start("Copying", 0)
	stopCounting := c.progress.countInBackground(ctx, func(ctx context.Context) (int, error) {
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
	if err != nil {
		return c.result, err
	}
	if err := rows.stream(ctx, c, func(storage.Row) {}); err != nil {
		return c.result, err
	}
	err = c.copyCounters(ctx, func(diff counterDiff) bool { return diff.How == OnlyInFirst })
	if err != nil {
		return c.result, err
	}
	// This may write to the source, so it comes last: a damaged one is left as it is.
	return c.result, c.shareIdentity(ctx, true)
}

// stream copies all of a kind to a blank target, and calls copied with each value.
func (k kind[K, V]) stream(ctx context.Context, c *copying, copied func(V)) error {
	to := target[K]{Store: c.to, blank: true}
	return k.inBatches(ctx, c.from, k.allKeys(c.from), func(ctx context.Context, b batch[K, V]) error {
		r, err := k.sync(ctx, b, to)
		c.progress.add(len(b.keys), func() {
			c.result.Written += r.written
			for _, held := range r.held {
				copied(b.found[held.Key])
			}
		})
		return err
	})
}
