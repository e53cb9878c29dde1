package migrate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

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
	stopCounting := t.expect(ctx, func(ctx context.Context) (int, error) {
		allPosts, postsErr := posts.count(ctx, from)
		allRows, rowsErr := rows.count(ctx, from)
		return allPosts + allRows, cmp.Or(postsErr, rowsErr)
	})
	// Posts first, so that one that is saved meanwhile never arrives without its images.
	if c.Posts, err = posts.copy(ctx, from, to, mode, t, &c); err == nil {
		_, err = rows.copy(ctx, from, to, mode, t, &c)
	}
	if stopCounting(); err != nil {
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

// copy adds what it did to c, and returns how many keys the source had.
func (s shape[K, V]) copy(ctx context.Context, from, to *storage.Store, mode Mode, t *tally, c *Copied) (n int, err error) {
	// A target with nothing in it needn't be read first: a write changes nothing that has come since.
	blank, err := s.none(ctx, to)
	if err != nil {
		return 0, err
	}
	shared := 0
	sync := func(ctx context.Context, b batch[K, V]) error {
		r, err := s.sync(ctx, b, to, mode, blank)
		t.add(len(b.keys), r.kept, func() {
			n, shared = n+len(b.found), shared+len(r.held)
			c.Written, c.Same, c.Removed, c.Kept = c.Written+r.written, c.Same+r.same, c.Removed+r.removed, c.Kept+len(r.kept)
		})
		return err
	}
	if err = s.inBatches(ctx, from, s.all(from), sync); err == nil && !blank {
		err = s.extras(ctx, from, to, shared, func(ctx context.Context, keys []K) error {
			if mode == Mirror {
				return sync(ctx, batch[K, V]{keys: keys})
			}
			t.add(0, nil, func() { c.Extra += len(keys) })
			return nil
		})
	}
	return n, err
}
