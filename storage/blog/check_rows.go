package blog

import (
	"context"
	"maps"
	"slices"
	"strings"

	"billet/model"
	"billet/storage"
	"billet/storage/change"
)

// rowCensus is the keys of a store's rows, sorted by what they are checked for.
type rowCensus struct {
	// naming are the rows that name a file, and chunks those of each file.
	naming []storage.RowKey
	chunks map[string][]storage.RowKey
	// parts counts each post's comments and images, by its id.
	parts  map[string]*change.Tally
	albums []storage.RowKey
	pairs  map[pairing]bool
}

func (c *rowCensus) addPart(postID, kind string) {
	if c.parts[postID] == nil {
		c.parts[postID] = &change.Tally{}
	}
	c.parts[postID].Add(kind)
}

func (c *rowCensus) add(key storage.RowKey) {
	switch key.Family {
	case chunks:
		c.chunks[key.Owner] = append(c.chunks[key.Owner], key)
	case storage.Family(attachments):
		c.naming = append(c.naming, key)
		c.addPart(key.Owner, rowKinds[key.Family])
	case storage.Family(photos):
		c.naming = append(c.naming, key)
	case storage.Family(albums):
		c.albums = append(c.albums, key)
	case storage.Family(comments):
		c.addPart(key.Owner, rowKinds[key.Family])
	case storage.Family(relations):
		c.pairs[pairOf(key.Owner, key.Key)] = true
	case storage.Family(pairs):
		a, b, _ := strings.Cut(key.Owner, " ")
		c.pairs[pairOf(a, b)] = true
	}
}

func (in *inspection) checkRows(ctx context.Context, writing map[string]bool) error {
	c := &rowCensus{chunks: map[string][]storage.RowKey{}, parts: map[string]*change.Tally{}, pairs: map[pairing]bool{}}
	err := storage.Walk(ctx, in.Driver.ScanRows, func(versions []storage.Version[storage.RowKey]) error {
		for _, v := range versions {
			c.add(v.Key)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, id := range in.working {
		c.addPart(id, "working copy")
	}
	for _, id := range slices.Sorted(maps.Keys(c.parts)) {
		if in.posts[id] == nil && !writing[id] {
			step := change.Step{Action: change.Remove, Kind: "leftover", Key: id}
			in.found(step, in.removeParts(id), "the post %s is gone or was never saved, but has %s", id, c.parts[id])
		}
	}
	if err := in.checkPairs(ctx, c); err != nil {
		return err
	}
	if err := in.checkAlbums(ctx, c); err != nil {
		return err
	}
	return in.checkFiles(ctx, c)
}

func (in *inspection) removeParts(postID string) repair {
	return func(ctx context.Context, bin change.Bin) error {
		// It may have been saved while the operator read the plan.
		if in.slugs == nil {
			slugs, err := in.slugsByID(ctx)
			if err != nil {
				return err
			}
			in.slugs = slugs
		}
		if in.slugs[postID] != "" {
			return nil
		}
		return in.purgeInto(ctx, bin, postID)
	}
}

func (in *inspection) checkPairs(ctx context.Context, c *rowCensus) error {
	for p := range c.pairs {
		writes, err := in.pairWrites(ctx, p)
		if err != nil {
			return err
		}
		if writes != nil {
			step := change.Step{Action: change.Replace, Kind: "friendship", Key: p.owner()}
			relist := func(ctx context.Context, _ change.Bin) error { return in.listPair(ctx, p) }
			in.found(step, relist, "%s and %s are listed otherwise than they stand", p.Handles[0], p.Handles[1])
		}
	}
	return nil
}

// checkAlbums finds photos that are in no album.
func (in *inspection) checkAlbums(ctx context.Context, c *rowCensus) error {
	rows, err := in.Driver.GetRows(ctx, c.albums)
	if err != nil {
		return err
	}
	accounted := map[string]bool{}
	for _, row := range rows {
		album, err := albums.Decode(row)
		if err != nil { // any photo may be in this one
			in.found(change.Step{}, nil, "%v", err)
			return nil
		}
		accounted[album.Value.ID] = true
	}
	for _, key := range c.naming {
		if id := key.Owner; key.Family == storage.Family(photos) && !accounted[id] {
			accounted[id] = true
			step := change.Step{Action: change.Remove, Kind: "leftover", Key: id}
			in.found(step, in.removePhotos(id), "the album %s is gone, but has photos", id)
		}
	}
	return nil
}

func (in *inspection) removePhotos(albumID string) repair {
	return func(ctx context.Context, bin change.Bin) error {
		rows, err := in.rowsOf(ctx, storage.Family(photos), albumID)
		if err != nil {
			return err
		}
		if err := in.keepRows(ctx, bin, "", rows); err != nil {
			return err
		}
		return removeFiles(ctx, in.core, photos, albumID, func(p model.Photo) model.File { return p.File })
	}
}

// checkFiles finds files that lack chunks, and chunks that nothing names.
func (in *inspection) checkFiles(ctx context.Context, c *rowCensus) error {
	// A file is named by its intent from before its first chunk until after its row.
	pending, err := intents.All(ctx, in.Driver, "")
	if err != nil {
		return err
	}
	rows, err := in.Driver.GetRows(ctx, c.naming)
	if err != nil {
		return err
	}
	strays := maps.Clone(c.chunks)
	for key, row := range rows {
		file := FileOf(row)
		delete(strays, file.ID)
		if file.ID == "" {
			in.found(change.Step{}, nil, "the %s %s of %s is damaged", key.Family, key.Key, key.Owner)
		} else if len(c.chunks[file.ID]) != len(chunkKeys(file)) {
			in.found(change.Step{}, nil, "the %s %s of %s lacks some of its bytes", key.Family, key.Key, key.Owner)
		}
	}
	for _, item := range pending {
		if filing := item.Value.File; filing != nil {
			for _, file := range filing.Files {
				delete(strays, file.ID)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(strays)) {
		step := change.Step{Action: change.Remove, Kind: "leftover", Key: id}
		in.found(step, in.removeChunks(strays[id]), "the stray file %s belongs to no post or album", id)
	}
	return nil
}

func (in *inspection) removeChunks(keys []storage.RowKey) repair {
	return func(ctx context.Context, bin change.Bin) error {
		if err := in.keepChunks(ctx, bin, "", keys); err != nil {
			return err
		}
		writes := make([]storage.RowWrite, len(keys))
		for i, key := range keys {
			writes[i] = storage.RowWrite{Row: storage.Row{RowKey: key}, Old: model.Revision(FileIDOf(key))}
		}
		_, err := in.Driver.PutRows(ctx, writes)
		return err
	}
}
