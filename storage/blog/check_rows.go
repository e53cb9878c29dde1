package blog

import (
	"context"
	"maps"
	"slices"
	"strings"

	"billet/storage"
	"billet/storage/change"
)

// rowKeys is the keys of a store's rows, sorted by what they are checked for.
type rowKeys struct {
	// naming are the rows that name a file, and chunks those of each file.
	naming []storage.RowKey
	chunks map[string][]storage.RowKey
	// parts counts each post's comments and images, by its id.
	parts  map[string]*change.Tally
	albums []storage.RowKey
	pairs  map[pairing]bool
	// renamed has the ids of the posts with a row in currentSlugs.
	renamed []string
}

func (c *rowKeys) addPart(postID, kind string) {
	if c.parts[postID] == nil {
		c.parts[postID] = &change.Tally{}
	}
	c.parts[postID].Add(kind)
}

func (c *rowKeys) add(key storage.RowKey) {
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
	case storage.Family(currentSlugs):
		c.renamed = append(c.renamed, key.Owner)
	case storage.Family(relations):
		c.pairs[pairOf(key.Owner, key.Key)] = true
	case storage.Family(pairs):
		a, b, _ := strings.Cut(key.Owner, " ")
		c.pairs[pairOf(a, b)] = true
	}
}

func (ck *checker) checkRows(ctx context.Context, writing map[string]bool) error {
	c := &rowKeys{
		chunks: map[string][]storage.RowKey{},
		parts:  map[string]*change.Tally{},
		pairs:  map[pairing]bool{},
	}
	err := storage.Walk(ctx, ck.Driver.ScanRows, func(versions []storage.Version[storage.RowKey]) error {
		for _, v := range versions {
			c.add(v.Key)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := ck.checkPosts(ctx, c.renamed); err != nil {
		return err
	}
	for _, id := range ck.working {
		c.addPart(id, "working copy")
	}
	for _, id := range slices.Sorted(maps.Keys(c.parts)) {
		if ck.posts[id] == nil && !writing[id] {
			step := change.Step{Action: change.Remove, Kind: "leftover", Key: id}
			const format = "the post %s is gone or was never saved, but has %s"
			ck.addProblem(step, ck.removeParts(id), format, id, c.parts[id])
		}
	}
	if err := ck.checkPairs(ctx, c); err != nil {
		return err
	}
	if err := ck.checkAlbums(ctx, c); err != nil {
		return err
	}
	return ck.checkFiles(ctx, c)
}

func (ck *checker) removeParts(postID string) repair {
	return func(ctx context.Context, bin change.Bin) error {
		// It may have been saved while the operator read the plan.
		if ck.slugs == nil {
			slugs, err := ck.slugsByID(ctx)
			if err != nil {
				return err
			}
			ck.slugs = slugs
		}
		if ck.slugs[postID] != "" {
			return nil
		}
		return ck.purgeInto(ctx, bin, postID)
	}
}

func (ck *checker) checkPairs(ctx context.Context, c *rowKeys) error {
	for p := range c.pairs {
		writes, err := ck.relationWrites(ctx, p)
		if err != nil {
			return err
		}
		if writes != nil {
			step := change.Step{Action: change.Replace, Kind: "friendship", Key: p.owner()}
			relist := func(ctx context.Context, _ change.Bin) error { return ck.updateRelations(ctx, p) }
			ck.addProblem(step, relist, "%s and %s are listed otherwise than they stand", p.Handles[0], p.Handles[1])
		}
	}
	return nil
}

// checkAlbums finds photos that are in no album.
func (ck *checker) checkAlbums(ctx context.Context, c *rowKeys) error {
	rows, err := ck.Driver.GetRows(ctx, c.albums)
	if err != nil {
		return err
	}
	accounted := map[string]bool{}
	for _, row := range rows {
		album, err := albums.Decode(row)
		if err != nil { // any photo may be in this one
			ck.addProblem(change.Step{}, nil, "%v", err)
			return nil
		}
		accounted[album.Value.ID] = true
	}
	for _, key := range c.naming {
		id := key.Owner
		if key.Family == storage.Family(photos) && !accounted[id] {
			accounted[id] = true
			step := change.Step{Action: change.Remove, Kind: "leftover", Key: id}
			ck.addProblem(step, ck.removePhotos(id), "the album %s is gone, but has photos", id)
		}
	}
	return nil
}

func (ck *checker) removePhotos(albumID string) repair {
	return func(ctx context.Context, bin change.Bin) error {
		rows, err := ck.rowsOf(ctx, storage.Family(photos), albumID)
		if err != nil {
			return err
		}
		if err := ck.keepRows(ctx, bin, "", rows); err != nil {
			return err
		}
		return ck.deletePhotos(ctx, albumID)
	}
}

// checkFiles finds files that lack chunks, and chunks that nothing names.
func (ck *checker) checkFiles(ctx context.Context, c *rowKeys) error {
	// The intents are read first: one names a new file from before its first chunk
	// is written until after its row is.
	pending, err := intents.All(ctx, ck.Driver, "")
	if err != nil {
		return err
	}
	rows, err := ck.Driver.GetRows(ctx, c.naming)
	if err != nil {
		return err
	}
	strays := maps.Clone(c.chunks)
	for key, row := range rows {
		file := FileOf(row)
		delete(strays, file.ID)
		if file.ID == "" {
			ck.addProblem(change.Step{}, nil, "the %s %s of %s is damaged", key.Family, key.Key, key.Owner)
		} else if len(c.chunks[file.ID]) != len(chunkKeys(file)) {
			ck.addProblem(change.Step{}, nil, "the %s %s of %s lacks some of its bytes", key.Family, key.Key, key.Owner)
		}
	}
	for _, item := range pending {
		if item.Value.File != nil {
			for _, file := range item.Value.File.Files {
				delete(strays, file.ID)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(strays)) {
		step := change.Step{Action: change.Remove, Kind: "leftover", Key: id}
		ck.addProblem(step, ck.removeChunks(strays[id]), "the stray file %s belongs to no post or album", id)
	}
	return nil
}

func (ck *checker) removeChunks(keys []storage.RowKey) repair {
	return func(ctx context.Context, bin change.Bin) error {
		if err := ck.keepChunks(ctx, bin, "", keys); err != nil {
			return err
		}
		writes := make([]storage.RowWrite, len(keys))
		for i, key := range keys {
			writes[i] = deleteChunk(key)
		}
		_, err := ck.Driver.PutRows(ctx, writes)
		return err
	}
}
