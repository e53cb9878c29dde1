package storage

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/sync/errgroup"

	"billet/model"
)

// What follows is shared by the drivers.

// ScanSize is about how many keys one call of a scan returns.
const ScanSize = 1000

// CheckFormat refuses a blog that a later billet has written.
func CheckFormat(found, known int) error {
	if found > known {
		return &Error{
			Kind:   ErrInvalid,
			Reason: fmt.Sprintf("the blog is stored in format %d, and this billet reads up to %d", found, known),
			Next:   "upgrade billet",
		}
	}
	return nil
}

// Merge makes the page of a range from the pages of its lists, in any order.
func (r Range) Merge(heads []model.Head) []model.Head {
	slices.SortFunc(heads, func(a, b model.Head) int {
		if r.Newer {
			a, b = b, a
		}
		return a.Cursor().Compare(b.Cursor())
	})
	heads = slices.CompactFunc(heads, func(a, b model.Head) bool { return a.Slug == b.Slug })
	return heads[:min(len(heads), r.Limit)]
}

// PageEach reads a range from a database that slices one list at a time.
func (r Range) PageEach(ctx context.Context, slice func(context.Context, model.List) ([]model.Head, error)) ([]model.Head, error) {
	pages, err := Each(ctx, r.Lists, slice)
	return r.Merge(slices.Concat(pages...)), err
}

// SortKey is text whose bytes sort as the places of a list do.
func SortKey(c model.Cursor) string {
	// Counting down from past the year 9999 puts the newest first.
	const end = 300_000_000_000_000
	return fmt.Sprintf("%015d %s", end-c.Millis, c.Slug)
}

// Each calls do on several items at once, and returns the results in their order.
func Each[T, R any](ctx context.Context, items []T, do func(context.Context, T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	if len(items) == 1 {
		var err error
		results[0], err = do(ctx, items[0])
		return results, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for i, item := range items {
		group.Go(func() (err error) {
			results[i], err = do(ctx, item)
			return err
		})
	}
	return results, group.Wait()
}

// DoEach is Each for calls without a result.
func DoEach[T any](ctx context.Context, items []T, do func(context.Context, T) error) error {
	_, err := Each(ctx, items, func(ctx context.Context, item T) (struct{}, error) { return struct{}{}, do(ctx, item) })
	return err
}

// GetEach makes a batch get of a get that reports whether its key exists.
func GetEach[K comparable, V any](ctx context.Context, keys []K, get func(context.Context, K) (V, bool, error)) (map[K]V, error) {
	var mu sync.Mutex
	found := make(map[K]V, len(keys))
	return found, DoEach(ctx, keys, func(ctx context.Context, key K) error {
		value, ok, err := get(ctx, key)
		if ok && err == nil {
			mu.Lock()
			defer mu.Unlock()
			found[key] = value
		}
		return err
	})
}

// Start is the SortKey that the range starts after.
func (r Range) Start() string {
	if r.From.IsZero() {
		return ""
	}
	return SortKey(r.From)
}

// PastPrefix sorts after any text with the prefix. No key has the last code point in it.
func PastPrefix(prefix string) string { return prefix + string(unicode.MaxRune) }

// Start is the key that the range starts after, whichever way it runs.
func (r RowRange) Start() string {
	if r.Reverse && r.From == "" {
		return PastPrefix("")
	}
	return r.From
}

// At returns the key of a row in the range's family and owner.
func (r RowRange) At(key string) RowKey { return RowKey{r.Family, r.Owner, key} }

// Shelf is one name for a row's family and owner: the rows that are sliced together.
func (k RowKey) Shelf() string { return string(k.Family) + ":" + k.Owner }

// OnShelf undoes Shelf.
func OnShelf(shelf, key string) RowKey {
	family, owner, _ := strings.Cut(shelf, ":")
	return RowKey{Family(family), owner, key}
}

// Pair is one name for a member of a group, whatever either holds. Those of a
// group sort as the members do.
func Pair(group, member string) string { return strconv.Itoa(len(group)) + ":" + group + ":" + member }

// SplitPair undoes Pair. Both parts of any other text are "".
func SplitPair(pair string) (group, member string) {
	length, rest, _ := strings.Cut(pair, ":")
	if n, err := strconv.Atoi(length); err == nil && n >= 0 && n < len(rest) {
		return rest[:n], rest[n+1:]
	}
	return "", ""
}
