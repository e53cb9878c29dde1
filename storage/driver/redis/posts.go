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
// bytes: exactly, where scores are doubles. A member is the post's sort key, a
// space and its whole head, which makes a page one command.

// separator parts the fields of an entry. UTF-8 text never holds this byte.
const separator = "\xff"

func entry(cursor model.Cursor, post kit.Fields) string {
	return kit.SortKey(cursor) + " " + separator + strings.Join(post[:len(kit.HeadColumns)], separator)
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
	if err != nil {
		return nil, err
	}
	posts := make(map[string]model.Post, len(slugs))
	for i, slug := range slugs {
		hash := replies[i].Val()
		if len(hash) == 0 {
			continue
		}
		posts[slug], err = parsePost(slug, hash)
		if err != nil {
			return nil, err
		}
	}
	return posts, nil
}

// parsePost reads the reply to HGETALL, in which names and values alternate.
func parsePost(slug string, hash []string) (model.Post, error) {
	fields := make(kit.Fields, len(kit.PostColumns))
	for pair := range slices.Chunk(hash, 2) {
		if column := slices.Index(kit.PostColumns, pair[0]); column >= 0 {
			fields[column] = pair[1]
		}
	}
	fields[0] = slug
	return fields.Post()
}

func (d *driver) Page(ctx context.Context, r storage.Range) ([]model.Head, error) {
	start := kit.StartSortKey(r)
	if !r.Newer {
		start += "!" // past the space that follows the sort key
	}
	entries, err := d.merged(ctx, r, start)
	if err != nil {
		return nil, err
	}
	heads := make([]model.Head, len(entries))
	for i, entry := range entries {
		fields := kit.Fields(strings.Split(entry, separator))
		if len(fields) > 1 { // a damaged entry may have only its sort key, which then names it in the error
			fields = fields[1:]
		}
		heads[i], err = fields.Head()
		if err != nil {
			return nil, err
		}
	}
	return heads, nil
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
		args := []string{start, strconv.FormatBool(r.Newer), strconv.Itoa(r.Limit)}
		return d.eval(ctx, d.exec, merge, keys, args...).StringSlice()
	}
	return d.lexRange(ctx, keys[0], start, r.Newer, r.Limit)
}

const repairList = `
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
	return d.eval(ctx, d.write, repairList, []string{d.listKey(list), d.prefix + "sizes"}, args...).Err()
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
		slugs, trusted, err := d.checkIndex(ctx, "slugs", "post:")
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
