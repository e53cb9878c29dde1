package neo4j

import (
	"cmp"
	"context"
	"strings"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/internal/document"
	"billet/storage/driver/kit"
)

// A subquery runs once for each write, and sees what the ones before it did. A post keeps its node, and
// with it the relationships and properties that others have added. Its fields lack the tags if it has none.
var putPosts = locked("Post") + `
UNWIND $writes AS write
CALL (write) {
  OPTIONAL MATCH (old:Post {key: write.key})
  WITH old WHERE coalesce(old.rev, '') = write.old
  FOREACH (entry IN [(old)-[place:ON]->(:List) | place] | DELETE entry)
  FOREACH (gone IN CASE WHEN write.next IS NULL THEN [old] ELSE [] END | DETACH DELETE gone)
  FOREACH (fields IN CASE WHEN write.next IS NULL THEN [] ELSE [write.next] END |
    MERGE (post:Post {key: write.key}) REMOVE post.tags SET post += fields
    FOREACH (entry IN write.entries |
      MERGE (list:List {key: entry.list})
      FOREACH (tag IN entry.tag | SET list:Tag, list.name = tag)
      CREATE (post)-[:ON {key: entry.key}]->(list)))
  RETURN count(*) > 0 AS applied
}
RETURN applied`

type postWrite struct {
	Key     string         `json:"key"`
	Old     model.Revision `json:"old"`
	Next    *document.Post `json:"next"`
	Entries []entry        `json:"entries"`
}

type entry struct {
	Key  string `json:"key"`
	List string `json:"list"`
	// Tag holds the name of the list's tag, if it has one.
	Tag []string `json:"tag"`
}

func (d *driver) GetPosts(ctx context.Context, slugs []string) (map[string]model.Post, error) {
	found, err := get[document.Post](ctx, d, "Post", slugs)
	posts, damage := document.Posts(found)
	return posts, cmp.Or(err, damage)
}

func (d *driver) PutPosts(ctx context.Context, writes []storage.PostWrite) ([]bool, error) {
	batch := make([]postWrite, len(writes))
	for i, w := range writes {
		batch[i] = postWrite{Key: d.key(w.Slug()), Old: w.OldRev()}
		if w.New == nil {
			continue
		}
		next := document.FromPost(*w.New)
		for _, list := range next.Lists {
			e := entry{Key: d.key(kit.JoinKey(string(list), next.SortKey)), List: d.key(string(list))}
			if tag, ok := strings.CutPrefix(string(list), model.TagLists); ok {
				e.Tag = []string{tag}
			}
			batch[i].Entries = append(batch[i].Entries, e)
		}
		next.Lists = nil // the relationships say which lists it is on
		batch[i].Next = &next
	}
	return run[bool](ctx, d, putPosts, args{"writes": batch})
}

func (d *driver) Page(ctx context.Context, r storage.Range) ([]model.Head, error) {
	low := kit.StartSortKey(r)
	high := kit.PrefixEnd("")
	order := "ASC"
	if r.Newer {
		low = ""
		high = kit.StartSortKey(r)
		order = "DESC"
	}
	ranges := make([]args, len(r.Lists))
	for i, list := range r.Lists {
		ranges[i] = d.bounds(kit.JoinKey(string(list), low), kit.JoinKey(string(list), high), r.Limit)
	}
	found, err := run[document.Head](ctx, d, locked("Post")+`
UNWIND $ranges AS range
CALL (range) {
  MATCH (post)-[entry:ON]->() USING INDEX entry:ON(key) WHERE entry.key > range.low AND entry.key < range.high
  RETURN post ORDER BY entry.key `+order+` LIMIT $limit
}
RETURN post{.`+strings.Join(kit.HeadColumns, ", .")+`}`, args{"ranges": ranges, "limit": r.Limit})
	heads, damage := document.Heads(found)
	return kit.Merge(r, heads), cmp.Or(err, damage)
}

// Sizes reads the degrees that Neo4j keeps for each node.
func (d *driver) Sizes(ctx context.Context, prefix string) (map[model.List]int, error) {
	sizes, err := run[document.Size](ctx, d, locked("Post")+`
MATCH (list:List) USING INDEX list:List(key) WHERE list.key STARTS WITH $prefix
WITH list, COUNT { (list)<-[:ON]-() } AS posts WHERE posts > 0
RETURN {list: list.key, size: posts}`, args{"prefix": d.key(prefix)})
	for i := range sizes {
		sizes[i].List = model.List(d.id(string(sizes[i].List)))
	}
	return document.Sizes(sizes), err
}

func (d *driver) ScanPosts(ctx context.Context, token string) ([]storage.Version[string], string, error) {
	return scan(ctx, d, "Post", token, document.Slug)
}
