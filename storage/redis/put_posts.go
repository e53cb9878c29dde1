package redis

import (
	"context"
	_ "embed"
	"strconv"

	"github.com/redis/go-redis/v9"

	"billet/model"
	"billet/storage"
)

//go:embed put_posts.lua
var putPostsSource string

var putPosts = newScript(putPostsSource)

// PutPosts stages each new post under a key of its own, in the transaction in
// which the script renames it: Lua would hash and copy every byte that it is given.
func (d *driver) PutPosts(ctx context.Context, writes []storage.PostWrite) ([]bool, error) {
	b := postBatch{d: d, stage: d.prefix + "staged:" + model.NewID(), numbers: map[model.List]int{}}
	b.call = call{[]string{d.prefix + "slugs", d.prefix + "sizes"}, []any{len(d.listKey(""))}}
	for _, w := range writes {
		b.add(w)
	}
	if b.staging == nil { // a server that is out of memory refuses any transaction, but still deletes
		replies, err := d.eval(ctx, putPosts, []call{b.call})
		if err != nil {
			return nil, err
		}
		return replies[0].BoolSlice()
	}
	replies, err := d.transact(ctx, append(b.staging, b.command(putPosts), append([]any{"DEL"}, b.staged...)))
	if err != nil {
		return nil, err
	}
	return redis.NewCmdResult(replies[len(b.staging)], nil).BoolSlice()
}

// postBatch lays writes out as put_posts.lua reads them.
type postBatch struct {
	call
	d       *driver
	numbers map[model.List]int
	// stage starts the staged keys, and staging are the commands that fill them.
	stage   string
	staged  []any
	staging [][]any
}

func (b *postBatch) add(w storage.PostWrite) {
	b.args = append(b.args, b.key(b.d.postKey(w.Slug())), w.Slug(), string(w.OldRev()))
	if w.Old != nil {
		b.args = append(b.args, storage.SortKey(w.Old.Cursor()))
		b.addLists(w.Old.Lists())
	}
	if w.New == nil {
		b.args = append(b.args, "")
		return
	}
	fields, staged := storage.PostFields(*w.New), b.stage+strconv.Itoa(len(b.staged))
	b.staged, b.staging = append(b.staged, staged), append(b.staging, hset(staged, fields))
	b.args = append(b.args, string(w.New.Rev), b.key(staged), entry(w.New.Cursor(), fields))
	b.addLists(w.New.Lists())
}

func (b *postBatch) addLists(lists []model.List) {
	b.args = append(b.args, len(lists))
	for _, list := range lists {
		if b.numbers[list] == 0 {
			b.numbers[list] = b.key(b.d.listKey(list))
		}
		b.args = append(b.args, b.numbers[list])
	}
}

// hset is the command that stores those of a post's fields that aren't empty.
func hset(key string, post storage.Fields) []any {
	command := append(make([]any, 0, 2+2*len(post)), "HSET", key)
	for f := range post {
		if post[f] != "" {
			command = append(command, &storage.PostColumns[f], &post[f])
		}
	}
	return command
}
