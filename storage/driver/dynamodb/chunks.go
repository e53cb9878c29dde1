package dynamodb

import (
	"context"
	"fmt"
	"strconv"

	"billet/model"
	"billet/storage"
)

// A post's body, or a row's value, is the item's content. Beyond inlineBytes it
// goes into chunks: an item ends at 400 KB, and a query is charged for the
// whole of each item, even when it only asks for the revision.
//
// Chunks never change. They are written under a fresh name before the item
// that refers to them, and deleted once it no longer does.
const (
	inlineBytes = 2 << 10
	chunkBytes  = 350 << 10
)

// chunkKeys returns the keys of an item's chunks, in order.
func (d *driver) chunkKeys(it item) (keys []item) {
	for n := range it.number("chunks") {
		keys = append(keys, d.key("chunks#"+it.text("chunks_id"), strconv.FormatInt(n, 10)))
	}
	return keys
}

// swap stores an item with its content, on a condition.
func (d *driver) swap(ctx context.Context, next item, content string, c condition) (bool, error) {
	if len(content) > inlineBytes {
		next["chunks_id"] = text(model.NewID())
		next["chunks"] = number(int64(len(content)+chunkBytes-1) / chunkBytes)
	} else if content != "" {
		next["content"] = data(content)
	}
	chunks := d.chunkKeys(next)
	for n, chunk := range chunks {
		chunk["content"] = data(content[n*chunkBytes : min(len(content), (n+1)*chunkBytes)])
	}
	if err := d.putAll(ctx, chunks); err != nil {
		return false, err
	}
	replaced, applied, err := d.put(ctx, next, c)
	if err != nil {
		return false, err // the item may be there, so its chunks stay
	}
	if applied {
		d.dropChunks(ctx, replaced)
	} else {
		d.dropChunks(ctx, next)
	}
	return applied, nil
}

// dropChunks reports no failure: the write is decided, and what stays only takes room.
func (d *driver) dropChunks(ctx context.Context, it item) { _ = d.deleteAll(ctx, d.chunkKeys(it)) }

// withContent returns what read finds, each item with its content. If a writer has
// meanwhile replaced one and deleted its chunks, it reads again.
func (d *driver) withContent(ctx context.Context, read func() ([]item, error)) ([]item, error) {
	missed := "" // the chunks that the last read didn't find
	for {
		found, err := read()
		if err != nil {
			return nil, err
		}
		broken, err := d.join(ctx, found)
		if broken == nil {
			return found, err
		}
		if broken.text("chunks_id") == missed {
			reason := fmt.Sprintf("the item %q has lost a part of its text", broken.text("sk"))
			const next = "restore the table from a backup, or delete the item"
			return nil, &storage.Error{Kind: storage.ErrInvalid, Reason: reason, Next: next}
		}
		missed = broken.text("chunks_id")
	}
}

// join gives each item its content, or stops at one that lacks a chunk.
func (d *driver) join(ctx context.Context, found []item) (broken item, err error) {
	var keys []item
	for _, it := range found {
		keys = append(keys, d.chunkKeys(it)...)
	}
	chunks, err := d.getAll(ctx, keys)
	if err != nil {
		return nil, err
	}
	parts := map[[2]string]string{}
	for _, chunk := range chunks {
		parts[chunk.name()] = chunk.text("content")
	}
	for _, it := range found {
		content := it.text("content")
		for _, key := range d.chunkKeys(it) {
			if parts[key.name()] == "" {
				return it, nil
			}
			content += parts[key.name()]
		}
		it["content"] = text(content)
	}
	return broken, nil
}

func (d *driver) getWithContent(ctx context.Context, keys []item) ([]item, error) {
	return d.withContent(ctx, func() ([]item, error) { return d.getAll(ctx, keys) })
}
