package migrate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"billet/model"
	"billet/storage"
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

// Copy copies a blog with its ids, dates and revisions, and reads all that it
// wrote back to verify it. It calls kept for what it left different.
func Copy(ctx context.Context, from, to *storage.Store, mode Mode, report storage.Report, kept func(Difference)) (c Copied, err error) {
	t := &tally{report: report, found: kept}
	_ = from.Recover(ctx) // a source that is locked or read-only has nothing to finish
	t.start("Copying", 0)
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error {
		// Posts first, so that one that is saved meanwhile never arrives without its images.
		if err := posts.copy(groupCtx, from, to, mode, t, &c); err != nil {
			return err
		}
		return rows.copy(groupCtx, from, to, mode, t, &c)
	})
	group.Go(func() error { // only the bar waits for this
		allPosts, postsErr := posts.count(groupCtx, from)
		allRows, rowsErr := rows.count(groupCtx, from)
		t.expect(allPosts + allRows)
		c.Posts = allPosts
		return cmp.Or(postsErr, rowsErr)
	})
	if err := group.Wait(); err != nil {
		return c, err
	}
	gaps, total, err := counterGaps(ctx, from, to)
	if err != nil {
		return c, err
	}
	c.Same += total
	gaps = slices.DeleteFunc(gaps, func(gap counterGap) bool {
		switch {
		case gap.How == OnlyInSecond && mode == Mirror:
			c.Removed++
		case gap.How == OnlyInSecond:
			c.Extra++
			return true
		case gap.How == Differs && mode == Add:
			c.Same, c.Kept = c.Same-1, c.Kept+1
			kept(gap.Difference)
			return true
		default:
			c.Same, c.Written = c.Same-1, c.Written+1
		}
		return false
	})
	return c, closeGaps(ctx, to, gaps)
}

func (s shape[K, V]) copy(ctx context.Context, from, to *storage.Store, mode Mode, t *tally, c *Copied) error {
	// A target with nothing in it needn't be read first: a write changes nothing that has come since.
	blank, err := s.none(ctx, to)
	if err != nil {
		return err
	}
	shared := 0
	sync := func(ctx context.Context, keys []K) error {
		r, err := s.sync(ctx, from, to, keys, mode, blank)
		t.add(len(keys), r.kept, func() {
			shared += len(r.revs)
			c.Written, c.Same, c.Removed, c.Kept = c.Written+r.written, c.Same+r.same, c.Removed+r.removed, c.Kept+len(r.kept)
		})
		return err
	}
	if err := s.all(from).inBatches(ctx, sync); err != nil || blank {
		return err
	}
	return s.extras(ctx, from, to, shared, func(ctx context.Context, keys []K) error {
		if mode == Mirror {
			return sync(ctx, keys)
		}
		t.add(0, nil, func() { c.Extra += len(keys) })
		return nil
	})
}

// synced is what sync did. revs has what the target holds now.
type synced[K comparable] struct {
	written, same, removed int
	kept                   []Difference
	revs                   map[K]model.Revision
}

// sync makes the target agree with the source on some keys, as far as the mode allows.
func (s shape[K, V]) sync(ctx context.Context, from, to *storage.Store, keys []K, mode Mode, blank bool) (r synced[K], err error) {
	both := make([]map[K]V, 2)
	if blank {
		both[0], err = s.get(from.Driver, ctx, keys)
	} else {
		both, err = s.getBoth(ctx, from, to, keys)
	}
	if err != nil {
		return r, err
	}
	r.revs = map[K]model.Revision{}
	var changes []change[K, V]
	var changed []K
	for _, key := range keys {
		c := change[K, V]{key: key}
		if source, ok := both[0][key]; ok && s.belongs(storage.Version[K]{Key: key, Rev: s.rev(source)}) {
			c.next = &source
		}
		if target, ok := both[1][key]; ok {
			c.old, r.revs[key] = &target, s.rev(target)
		}
		switch {
		case c.next == nil && (c.old == nil || mode != Mirror):
		case c.next != nil && c.old != nil && s.same(*c.old, *c.next):
			r.same++
		case c.old != nil && mode == Add:
			r.kept = append(r.kept, Difference{s.name, s.label(key), Differs})
		default:
			changes, changed = append(changes, c), append(changed, key)
		}
	}
	if _, err := s.put(ctx, to.Driver, changes); err != nil {
		return r, err
	}
	stored, err := s.get(to.Driver, ctx, changed)
	if err != nil {
		return r, err
	}
	for _, c := range changes {
		switch value, ok := stored[c.key]; {
		case c.next == nil && !ok:
			delete(r.revs, c.key)
			r.removed++
		case c.next != nil && ok && s.same(*c.next, value):
			r.revs[c.key] = s.rev(value)
			r.written++
		default:
			reason := fmt.Sprintf("the %s %s doesn't read back as it was written", s.name, s.label(c.key))
			return r, &storage.Error{Kind: storage.ErrConflict, Store: to.Name, Reason: reason, Next: "see that nothing else writes there, and run this again"}
		}
	}
	return r, nil
}
