package redis

import (
	"context"
	_ "embed"
	"strconv"

	"github.com/redis/go-redis/v9"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/kit"
)

//go:embed put_posts.lua
var putPosts string

// PutPosts stages each new post under a key of its own, in the transaction in
// which the script renames it: Lua would hash and copy every byte that it is given.
func (d *driver) PutPosts(ctx context.Context, writes []storage.PostWrite) ([]bool, error) {
	keys := append(make([]string, 0, 4*len(writes)), d.prefix+"slugs", d.prefix+"sizes")
	args := append(make([]string, 0, 8*len(writes)), strconv.Itoa(len(writes)))
	stagePrefix := d.prefix + "staged:" + model.NewID()
	cleanup := []any{"DEL"}
	var staging [][]any
	lists := make(map[model.List]listChanges, len(writes))
	for i, w := range writes {
		staged := stagePrefix + strconv.Itoa(i)
		number := byte(i + 1)
		var oldSortKey, newRev, newEntry string
		if w.Old != nil {
			oldSortKey = kit.SortKey(w.Old.Cursor())
			for _, list := range w.Old.Lists() {
				t := lists[list]
				lists[list] = listChanges{append(t.leaving, number), t.joining}
			}
		}
		if w.New != nil {
			fields := kit.PostFields(*w.New)
			staging = append(staging, hset(staged, fields))
			cleanup = append(cleanup, staged)
			newRev = string(w.New.Rev)
			newEntry = entry(w.New.Cursor(), fields)
			for _, list := range w.New.Lists() {
				t := lists[list]
				lists[list] = listChanges{t.leaving, append(t.joining, number)}
			}
		}
		keys = append(keys, d.postKey(w.Slug()), staged)
		args = append(args, w.Slug(), string(w.OldRev()), oldSortKey, newRev, newEntry)
	}
	for list, t := range lists {
		keys = append(keys, d.listKey(list))
		args = append(args, string(list), string(t.leaving), string(t.joining))
	}
	if staging == nil { // a server that is out of memory refuses any transaction, but still deletes
		return d.eval(ctx, d.write, putPosts, keys, args...).BoolSlice()
	}
	replies, err := d.transact(ctx, append(staging, evalCommand(putPosts, keys, args), cleanup))
	if err != nil {
		return nil, err
	}
	return redis.NewCmdResult(replies[len(staging)], nil).BoolSlice()
}

// listChanges has the numbers of the writes in a batch that leave a list, and of those that join it.
type listChanges struct{ leaving, joining []byte }

// hset is the command that stores a post, less its empty fields and the slug, which its key has.
func hset(key string, post kit.Fields) []any {
	command := append(make([]any, 0, 2*len(post)), "HSET", key)
	for f := 1; f < len(post); f++ {
		if post[f] != "" {
			command = append(command, &kit.PostColumns[f], &post[f])
		}
	}
	return command
}
