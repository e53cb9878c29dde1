package blog

import (
	"context"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/change"
)

// restoreRows puts back the rows that nothing else has changed since.
func (r *Restorer) restoreRows(ctx context.Context, entry TrashEntry, result *Restored) error {
	var things []change.Trashed
	var keys, chunkRows []storage.RowKey
	for _, thing := range entry.Things {
		switch {
		case thing.Row == nil:
		case FileIDOf(thing.Row.RowKey) != "":
			chunkRows = append(chunkRows, thing.Row.RowKey)
		default:
			things = append(things, thing)
			keys = append(keys, thing.Row.RowKey)
		}
	}
	stored, err := r.store.Driver.GetRows(ctx, keys)
	if err != nil {
		return err
	}
	var writes []storage.RowWrite
	var replaced []storage.Row
	var left change.Tally
	unwanted := map[string]bool{}
	for _, thing := range things {
		current := stored[thing.Row.RowKey]
		switch {
		case current.Rev == thing.Row.Rev: // it is back already
		case current.Rev == thing.By:
			writes = append(writes, storage.RowWrite{Row: *thing.Row, Old: current.Rev})
			if current.Rev != "" {
				replaced = append(replaced, current)
			}
			stored[thing.Row.RowKey] = *thing.Row
		case KindOf(thing) != "":
			left.Add(KindOf(thing))
			unwanted[FileOf(*thing.Row).ID] = true
		}
	}
	if left != nil {
		result.Incomplete = true
		result.note("changed since, and left so: %s", left)
	}
	chunkRows = slices.DeleteFunc(chunkRows, func(key storage.RowKey) bool { return unwanted[FileIDOf(key)] })
	if err := r.restoreChunks(ctx, entry, chunkRows); err != nil {
		return err
	}
	return r.replaceRows(ctx, entry.PostID, writes, replaced)
}

func (r *Restorer) restoreChunks(ctx context.Context, entry TrashEntry, keys []storage.RowKey) error {
	for _, key := range keys {
		data, err := entry.Chunk(key)
		if err != nil {
			return err
		}
		if _, err := storage.PutRow(ctx, r.store.Driver, addChunk(key, data)); err != nil {
			return err
		}
	}
	return nil
}

// replaceRows makes writes, and removes the files that only the replaced rows named.
func (r *Restorer) replaceRows(
	ctx context.Context, postID string, writes []storage.RowWrite, replaced []storage.Row,
) error {
	by := map[storage.RowKey]model.Revision{}
	for _, w := range writes {
		by[w.RowKey] = w.Rev
	}
	var things []change.Trashed
	for _, row := range replaced {
		things = append(things, change.Trashed{PostID: postID, Row: &row, By: by[row.RowKey]})
		if err := r.store.keepChunks(ctx, r.bin, postID, chunkKeys(FileOf(row))); err != nil {
			return err
		}
	}
	if err := change.Keep(r.store.Store, r.bin, things); err != nil {
		return err
	}
	if _, err := r.store.Driver.PutRows(ctx, writes); err != nil {
		return err
	}
	for _, row := range replaced {
		file := FileOf(row)
		if file.ID == "" {
			continue
		}
		f := fileChange{Row: row.RowKey, Files: []model.File{file}}
		if err := r.store.finishFileChange(ctx, f, true); err != nil {
			return err
		}
	}
	return nil
}
