package blog

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"billet/model"
	"billet/model/picture"
	"billet/storage"
)

// chunks holds a file's bytes. Owner: the file's id. Key: the chunk's number.
const chunks storage.Family = "chunk"

const chunkSize = storage.MaxRowValueBytes

// IsBulky reports whether a family's rows tend to be as large as a row can be.
func IsBulky(f storage.Family) bool { return f == chunks }

// fileChange is the intent to change the one row that names a file. The chunks
// of those Files that the row doesn't name afterwards are removed.
type fileChange struct {
	Row storage.RowKey `json:"row"`
	// Old is the revision that the change replaces.
	Old   model.Revision `json:"old_revision"`
	Files []model.File   `json:"files"`
}

func (s *blogStore) newFile(data []byte) (model.File, error) {
	kind, err := picture.Check(data)
	if err != nil {
		return model.File{}, s.Invalid(err)
	}
	return model.File{ID: model.NewID(), Size: len(data), Type: kind, SHA256: model.SHA256(data)}, nil
}

func chunkKeys(file model.File) []storage.RowKey {
	size := min(file.Size, model.MaxFileBytes)
	keys := make([]storage.RowKey, (size+chunkSize-1)/chunkSize)
	for i := range keys {
		keys[i] = storage.RowKey{Family: chunks, Owner: file.ID, Key: fmt.Sprintf("%03d", i)}
	}
	return keys
}

// addChunk returns the write that stores a chunk. A chunk never changes, so its
// file's id will do as its revision.
func addChunk(key storage.RowKey, data []byte) storage.RowWrite {
	return storage.RowWrite{Row: storage.Row{RowKey: key, Rev: model.Revision(FileIDOf(key)), Value: data}}
}

func deleteChunk(key storage.RowKey) storage.RowWrite {
	return storage.RowWrite{Row: storage.Row{RowKey: key}, Old: model.Revision(FileIDOf(key))}
}

// putFileRow makes a write to a row that named the file old, and now names next,
// which holds data. Either may be the zero File. The chunks are written before
// the row, so a file that is named is whole.
func (s *blogStore) putFileRow(
	ctx context.Context, w storage.RowWrite, old, next model.File, data []byte,
) (applied bool, err error) {
	f := fileChange{Row: w.RowKey, Old: w.Old, Files: []model.File{old, next}}
	err = withIntent(ctx, s.Driver, intent{File: &f}, func() error {
		var writes []storage.RowWrite
		for i, key := range chunkKeys(next) {
			start := i * chunkSize
			end := min(start+chunkSize, len(data))
			writes = append(writes, addChunk(key, data[start:end]))
		}
		if _, err := s.Driver.PutRows(ctx, writes); err != nil {
			return err
		}
		applied, err = storage.PutRow(ctx, s.Driver, w)
		if err != nil {
			return err
		}
		return s.finishFileChange(ctx, f, true)
	})
	return applied, err
}

// deleteFileRow makes a write that deletes a row, and removes the file that the row named.
func (s *blogStore) deleteFileRow(ctx context.Context, w storage.RowWrite, file model.File) (bool, error) {
	return s.putFileRow(ctx, w, file, model.File{}, nil)
}

// finishFileChange removes the chunks of the files that the row doesn't name. While the row is
// unchanged and its writer may be alive, the row may yet come to name them, so they stay.
func (s *blogStore) finishFileChange(ctx context.Context, f fileChange, writerDone bool) error {
	rows, err := s.Driver.GetRows(ctx, []storage.RowKey{f.Row})
	if err != nil {
		return err
	}
	if rows[f.Row].Rev == f.Old && !writerDone {
		return errNotYet
	}
	var writes []storage.RowWrite
	for _, file := range f.Files {
		if !bytes.Contains(rows[f.Row].Value, []byte(`"`+file.ID+`"`)) {
			for _, key := range chunkKeys(file) {
				writes = append(writes, deleteChunk(key))
			}
		}
	}
	_, err = s.Driver.PutRows(ctx, writes)
	return err
}

func (s *blogStore) readFile(ctx context.Context, file model.File) ([]byte, error) {
	keys := chunkKeys(file)
	data := make([]byte, 0, len(keys)*min(file.Size, chunkSize))
	for batch := range slices.Chunk(keys, 16) {
		rows, err := s.Driver.GetRows(ctx, batch)
		if err != nil {
			return nil, err
		}
		for _, key := range batch {
			data = append(data, rows[key].Value...)
		}
	}
	if model.SHA256(data) != file.SHA256 {
		return nil, s.Fail(storage.ErrNotFound, "load the list again", "the image has just been removed, or is damaged")
	}
	return data, nil
}

// removeFiles deletes an owner's rows and the files that they name.
func removeFiles[T any](
	ctx context.Context, s *blogStore, table storage.Table[T], owner string, file func(T) model.File,
) error {
	items, err := table.All(ctx, s.Driver, owner)
	if err != nil {
		return err
	}
	for _, item := range items {
		if _, err := s.deleteFileRow(ctx, item.Delete(), file(item.Value)); err != nil {
			return err
		}
	}
	return nil
}
