// Package kit is what the drivers share: keys that sort, posts as text, retries, HTTP
// clients, and Stepwise for a database without transactions.
package kit

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"billet/model"
	"billet/storage"
)

// CheckFormat refuses a blog that a later billet has written.
func CheckFormat(found, known int) error {
	if found > known {
		return &storage.Error{
			Kind:   storage.ErrInvalid,
			Reason: fmt.Sprintf("the blog is stored in format %d, and this billet reads up to %d", found, known),
			Next:   "upgrade billet",
		}
	}
	return nil
}

// Merge makes the page of a range from the pages of its lists, in any order.
func Merge(r storage.Range, heads []model.Head) []model.Head {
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
func PageEach(
	ctx context.Context, r storage.Range, slice func(context.Context, model.List) ([]model.Head, error),
) ([]model.Head, error) {
	pages, err := storage.Each(ctx, r.Lists, slice)
	return Merge(r, slices.Concat(pages...)), err
}

// SortKey returns a cursor as text whose bytes sort in the order of a list. Databases store it as "place".
func SortKey(c model.Cursor) string {
	// Counting down from past the year 9999 puts the newest first.
	const end = 300_000_000_000_000
	return fmt.Sprintf("%015d %s", end-c.Millis, c.Slug)
}

// GetEach calls get for several keys at once, and returns the values of those that exist.
func GetEach[K comparable, V any](
	ctx context.Context, keys []K, get func(context.Context, K) (V, bool, error),
) (map[K]V, error) {
	var mu sync.Mutex
	found := make(map[K]V, len(keys))
	return found, storage.DoEach(ctx, keys, func(ctx context.Context, key K) error {
		value, ok, err := get(ctx, key)
		if ok && err == nil {
			mu.Lock()
			defer mu.Unlock()
			found[key] = value
		}
		return err
	})
}

// StartSortKey is the SortKey that the range starts after.
func StartSortKey(r storage.Range) string {
	if r.From.IsZero() {
		return ""
	}
	return SortKey(r.From)
}

// PrefixEnd sorts after any text with the prefix. No key has the last code point in it.
func PrefixEnd(prefix string) string { return prefix + string(unicode.MaxRune) }

// StartRowKey is the key that the range starts after, whichever way it runs.
func StartRowKey(r storage.RowRange) string {
	if r.Reverse && r.From == "" {
		return PrefixEnd("")
	}
	return r.From
}

// Partition is one name for a row's family and owner: the rows that are sliced together.
// Databases store it as "shelf".
func Partition(k storage.RowKey) string { return string(k.Family) + ":" + k.Owner }

// InPartition undoes Partition.
func InPartition(partition, key string) storage.RowKey {
	family, owner, _ := strings.Cut(partition, ":")
	return storage.RowKey{Family: storage.Family(family), Owner: owner, Key: key}
}

// JoinKey joins a group and a member into one key, whatever characters they have.
// The keys of one group sort as its members do.
func JoinKey(group, member string) string {
	return strconv.Itoa(len(group)) + ":" + group + ":" + member
}

// SplitKey undoes JoinKey. Both parts of any other text are "".
func SplitKey(key string) (group, member string) {
	length, rest, _ := strings.Cut(key, ":")
	n, err := strconv.Atoi(length)
	if err != nil || n < 0 || n >= len(rest) {
		return "", ""
	}
	return rest[:n], rest[n+1:]
}
