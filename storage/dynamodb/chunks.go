package dynamodb

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"billet/model"
	"billet/storage/internal/remote"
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
		next["chunks_id"], next["chunks"] = text(model.NewID()), number(int64(len(content)+chunkBytes-1)/chunkBytes)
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
	unused, applied, err := d.put(ctx, next, c)
	if err != nil {
		return false, err // the item may be there, so its chunks stay
	} else if !applied {
		unused = next
	}
	d.dropChunks(ctx, unused)
	return applied, nil
}

// dropChunks reports no failure: the write is decided, and what stays only takes room.
func (d *driver) dropChunks(ctx context.Context, it item) { _ = d.deleteAll(ctx, d.chunkKeys(it)) }

var errChunkMissing = errors.New("a part of a long text is missing")

// whole returns what read finds, each item with its content. If a writer has
// meanwhile replaced one and deleted its chunks, it reads again.
func (d *driver) whole(ctx context.Context, read func() ([]item, error)) (found []item, err error) {
	err = remote.Repeat(ctx, func() (bool, error) {
		if found, err = read(); err == nil {
			err = d.join(ctx, found)
		}
		return errors.Is(err, errChunkMissing), err
	})
	return found, err
}

func (d *driver) join(ctx context.Context, found []item) error {
	var keys []item
	for _, it := range found {
		keys = append(keys, d.chunkKeys(it)...)
	}
	chunks, err := d.getAll(ctx, keys)
	if err != nil {
		return err
	} else if len(chunks) < len(keys) {
		return errChunkMissing
	}
	parts := map[[2]string]string{}
	for _, chunk := range chunks {
		parts[chunk.name()] = chunk.text("content")
	}
	for _, it := range found {
		var content strings.Builder
		content.WriteString(it.text("content"))
		for _, key := range d.chunkKeys(it) {
			content.WriteString(parts[key.name()])
		}
		it["content"] = text(content.String())
	}
	return nil
}

func (d *driver) getWhole(ctx context.Context, keys []item) ([]item, error) {
	return d.whole(ctx, func() ([]item, error) { return d.getAll(ctx, keys) })
}
