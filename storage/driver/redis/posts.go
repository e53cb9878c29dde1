package redis

import (
	"context"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/kit"
)

// A list is a sorted set in which all scores are 0, so it sorts by its members'
// bytes: exactly, where scores are doubles. A member is the post's place, a
// space and its whole head, which makes a page one command.

// separator parts the fields of an entry. UTF-8 text never holds this byte.
const separator = "\xff"

func entry(place model.Cursor, post kit.Fields) string {
	return kit.SortKey(place) + " " + separator + strings.Join(post[:len(kit.HeadColumns)], separator)
}

func (d *driver) postKey(slug string) string     { return d.prefix + "post:" + slug }
func (d *driver) listKey(list model.List) string { return d.prefix + "tagpost:" + string(list) }

func (d *driver) GetPosts(ctx context.Context, slugs []string) (map[string]model.Post, error) {
	replies := make([]*redis.StringSliceCmd, len(slugs))
	err := d.exec(ctx, func(pipe redis.Pipeliner) {
		for i, slug := range slugs {
			replies[i] = redis.NewStringSliceCmd(ctx, "HGETALL", d.postKey(slug))
			_ = pipe.Process(ctx, replies[i]) // it only queues
		}
	})
	posts := make(map[string]model.Post, len(slugs))
	fields := make(kit.Fields, len(kit.PostColumns))
	for i := 0; i < len(slugs) && err == nil; i++ {
		clear(fields)
		for pair := range slices.Chunk(replies[i].Val(), 2) {
			if f := slices.Index(kit.PostColumns, pair[0]); f >= 0 {
				fields[f] = pair[1]
			}
		}
		if fields[0] = slugs[i]; len(replies[i].Val()) > 0 {
			posts[slugs[i]], err = fields.Post()
		}
	}
	return posts, err
}

func (d *driver) Page(ctx context.Context, r storage.Range) ([]model.Head, error) {
	start := kit.StartSortKey(r)
	if !r.Newer {
		start += "!" // past the space that follows the place
	}
	entries, err := d.merged(ctx, r, start)
	heads := make([]model.Head, len(entries))
	fields := make(kit.Fields, 0, len(kit.HeadColumns)+1)
	for i := 0; i < len(entries) && err == nil; i++ {
		fields = fields[:0]
		for field := range strings.SplitSeq(entries[i], separator) {
			fields = append(fields, field)
		}
		heads[i], err = fields[min(1, len(fields)-1):].Head()
	}
	return heads, err
}

//go:embed merge.lua
var merge string

// merged returns the entries of a range. Several lists are merged on the server,
// so that only the page crosses the network.
func (d *driver) merged(ctx context.Context, r storage.Range, start string) ([]string, error) {
	keys := make([]string, len(r.Lists))
	for i, list := range r.Lists {
		keys[i] = d.listKey(list)
	}
	if len(keys) > 1 {
		return d.eval(ctx, d.exec, merge, keys, start, strconv.FormatBool(r.Newer), strconv.Itoa(r.Limit)).StringSlice()
	}
	return d.lexRange(ctx, keys[0], start, r.Newer, r.Limit)
}

const mend = `
for i = 2, #ARGV do redis.call('ZREMRANGEBYLEX', KEYS[1], '[' .. ARGV[i] .. ' ', '(' .. ARGV[i] .. '!') end
local size = redis.call('ZCARD', KEYS[1])
if size > 0 then redis.call('HSET', KEYS[2], ARGV[1], size) else redis.call('HDEL', KEYS[2], ARGV[1]) end
return 1`

// RepairList implements storage.ListRepairer.
func (d *driver) RepairList(ctx context.Context, list model.List, strays []model.Head) error {
	args := []string{string(list)}
	for _, stray := range strays {
		args = append(args, kit.SortKey(stray.Cursor()))
	}
	return d.eval(ctx, d.write, mend, []string{d.listKey(list), d.prefix + "sizes"}, args...).Err()
}

func (d *driver) Sizes(ctx context.Context, prefix string) (map[model.List]int, error) {
	all, err := d.client.HGetAll(ctx, d.prefix+"sizes").Result()
	sizes := map[model.List]int{}
	for list, size := range all {
		if strings.HasPrefix(list, prefix) {
			sizes[model.List(list)], _ = strconv.Atoi(size) // HINCRBY wrote it
		}
	}
	return sizes, explain(err)
}

func (d *driver) ScanPosts(ctx context.Context, token string) ([]storage.Version[string], string, error) {
	if token == "" {
		slugs, trusted, err := d.survey(ctx, "slugs", "post:")
		if err != nil {
			return nil, "", err
		}
		if !trusted {
			versions, err := d.postVersions(ctx, slugs)
			return versions, "", err
		}
	}
	return scanVersions(ctx, d, "slugs", " ", token, func(slug string) string { return slug })
}
