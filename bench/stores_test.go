//go:build linux

package bench

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/gocql/gocql"
	goredis "github.com/redis/go-redis/v9"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/driver/cassandra"
	"billet/storage/driver/couchdb"
	"billet/storage/driver/dynamodb"
	"billet/storage/driver/mongodb"
	"billet/storage/driver/mysql"
	"billet/storage/driver/neo4j"
	"billet/storage/driver/redis"
	"billet/storage/driver/sqlite"
	"billet/storage/storagetest"
)

var engines = map[string]storage.Engine{
	"sqlite": sqlite.Engine, "redis": redis.Engine, "cassandra": cassandra.Engine, "mysql": mysql.Engine,
	"dynamodb": dynamodb.Engine, "mongodb": mongodb.Engine, "couchdb": couchdb.Engine, "neo4j": neo4j.Engine,
}

func source(b *testing.B, posts int) *storage.Store {
	store, err := storage.Engines{sqlite.Engine}.Open(b.Context(), "", blogURL(b, posts, 0), blog.Recover)
	must(b, err)
	b.Cleanup(func() { _ = store.Close() })
	return store
}

func empty(b *testing.B, server string) *storage.Store {
	if server == "sqlite" {
		return storagetest.Open(b, sqlite.Engine, "sqlite:"+b.TempDir()+"/blog.db")
	}
	return storagetest.Open(b, engines[server], storagetest.Server(b, server))
}

// eachBatch visits the made-up posts.
func eachBatch(b *testing.B, posts int, visit func([]model.Post)) {
	from := blog.New(source(b, posts), model.DefaultOwner, nil)
	for heads, err := range from.Pages(b.Context(), blog.Filter{}, 500) {
		must(b, err)
		batch, err := from.GetAll(b.Context(), model.Slugs(heads))
		must(b, err)
		visit(slices.Collect(maps.Values(batch)))
	}
}

func filled(b *testing.B, server string, posts int) *blog.Blog {
	author := blog.New(empty(b, server), model.DefaultOwner, nil)
	eachBatch(b, posts, func(batch []model.Post) {
		_, err := author.AddAll(b.Context(), batch)
		must(b, err)
	})
	return author
}

// quick times a hundred calls at once, so that the clock doesn't count.
func quick(name string, do func()) side {
	hundred := timing(name, func() {
		for range 100 {
			do()
		}
	})
	return side{name, func() time.Duration { return hundred.time() / 100 }}
}

func page(b *testing.B, name string, author *blog.Blog, filter blog.Filter, after model.Cursor) side {
	return quick(name, func() {
		if heads, err := author.Page(b.Context(), filter, after, 20); err != nil || len(heads) != 20 {
			b.Fatal(len(heads), err)
		}
	})
}

func BenchmarkStores(b *testing.B) {
	for _, server := range slices.Sorted(maps.Keys(engines)) {
		b.Run(server, func(b *testing.B) {
			eachSize(b, func(b *testing.B, posts int) {
				if posts > peersUpTo && os.Getenv("BILLET_BENCH_ALL") == "" {
					b.Skip(
						"BenchmarkGrowth has SQLite and Redis; BILLET_BENCH_ALL=1 fills every store, which takes long",
					)
				}
				ctx, author := b.Context(), filled(b, server, posts)
				post, err := author.Get(ctx, fmt.Sprint("entry-", posts-21))
				must(b, err)
				race(
					b,
					21,
					page(b, "first", author, blog.Filter{}, model.Cursor{}),
					page(b, "last", author, blog.Filter{}, post.Cursor()),
				)
				race(b, 5, quick("open", func() { _, err = author.Get(ctx, "entry-7") }))
				post, err = author.Get(ctx, "entry-7")
				race(b, 101, timing("save", func() { post, err = author.Save(ctx, post) }))
				must(b, err)
				race(b, 5, timing("tags", func() { _, err = author.Tags(ctx) }))
				must(b, err)
			})
		})
	}
}

func redisClient(b *testing.B) (client *goredis.Client, prefix string) {
	options, err := goredis.ParseURL(storagetest.Server(b, "redis"))
	must(b, err)
	client, prefix = goredis.NewClient(options), "bench-"+model.NewID()+":"
	b.Cleanup(func() {
		for batch := range slices.Chunk(client.Keys(context.Background(), prefix+"*").Val(), 1000) {
			client.Del(context.Background(), batch...)
		}
		_ = client.Close()
	})
	return client, prefix
}

// BenchmarkTextbookRedis is against LRANGE, then HGETALL and LRANGE for each post.
func BenchmarkTextbookRedis(b *testing.B) {
	ctx, author := b.Context(), filled(b, "redis", 10_000)
	client, prefix := redisClient(b)
	eachBatch(b, 10_000, func(posts []model.Post) {
		pipe := client.Pipeline()
		for _, p := range posts {
			pipe.HSet(ctx, prefix+p.Slug, "title", p.Title, "date", model.FormatDate(p.Date), "body", p.Body)
			pipe.RPush(ctx, prefix+"tags:"+p.Slug, p.Tags)
			pipe.RPush(ctx, prefix+"all", p.Slug)
		}
		_, err := pipe.Exec(ctx)
		must(b, err)
	})
	race(b, 21, page(b, "billet", author, blog.Filter{}, model.Cursor{}), quick("textbook", func() {
		for _, slug := range client.LRange(ctx, prefix+"all", 0, 19).Val() {
			must(b, client.HGetAll(ctx, prefix+slug).Err())
			must(b, client.LRange(ctx, prefix+"tags:"+slug, 0, -1).Err())
		}
	}))
}

// BenchmarkTextbookCassandra is against a slice and then one read for each post, in billet's own tables.
func BenchmarkTextbookCassandra(b *testing.B) {
	store := empty(b, "cassandra")
	author := blog.New(store, model.DefaultOwner, nil)
	eachBatch(b, 10_000, func(batch []model.Post) {
		_, err := author.AddAll(b.Context(), batch)
		must(b, err)
	})
	cluster := gocql.NewCluster(store.Address.Hosts...)
	cluster.Keyspace = store.Address.Path
	cluster.Consistency = gocql.LocalQuorum
	cluster.WriteCoalesceWaitTime = 0
	session, err := cluster.CreateSession()
	must(b, err)
	defer session.Close()
	race(b, 21, page(b, "billet", author, blog.Filter{}, model.Cursor{}), quick("textbook", func() {
		var slug, title, date, tags, body string
		const selectPage = "SELECT slug FROM tagged_posts WHERE blog = ? AND list = 'all' LIMIT 20"
		const selectPost = "SELECT title, date, tags, body FROM blog_entries WHERE blog = ? AND slug = ?"
		slice := session.Query(selectPage, store.Address.Blog).Iter()
		for slice.Scan(&slug) {
			must(b, session.Query(selectPost, store.Address.Blog, slug).Scan(&title, &date, &tags, &body))
		}
		must(b, slice.Close())
	}))
}

func BenchmarkPeople(b *testing.B) {
	for _, server := range []string{"sqlite", "redis", "cassandra"} {
		b.Run(server, func(b *testing.B) {
			ctx, store := b.Context(), empty(b, server)
			me, random := blog.New(store, model.DefaultOwner, nil), rand.New(rand.NewPCG(seed, 0))
			var friends []string
			for i := range 1000 {
				friends = append(friends, fmt.Sprint("friend", i))
				must(b, blog.NewAdmin(store).AddAuthor(ctx, model.Author{Handle: friends[i]}))
				_, err := blog.New(store, friends[i], nil).People().Request(ctx, me.Me())
				must(b, err)
				_, err = me.People().Accept(ctx, friends[i])
				must(b, err)
			}
			eachBatch(b, 10_000, func(batch []model.Post) {
				for own := range slices.Chunk(batch, 2) {
					own[0].Owner, own[1].Owner = "", ""
					_, err := blog.New(store, friends[random.IntN(200)], nil).AddAll(ctx, own)
					must(b, err)
				}
			})
			race(
				b,
				21,
				page(b, "page", me, blog.Filter{}, model.Cursor{}),
				page(b, "friends", me, blog.Filter{Owners: friends[:200]}, model.Cursor{}),
			)
			race(b, 11, timing("publish-to-1000", func() {
				_, err := me.Save(ctx, storagetest.Post(model.NewID(), 0))
				must(b, err)
			}))
			var ids []string
			for range 2000 {
				note, err := me.Comments().Add(ctx, blog.WallOf(me.Me()), storagetest.Note("Hello"))
				must(b, err)
				ids = append(ids, note.ID)
			}
			wall := func(name, after string) side {
				return quick(name, func() {
					_, err := blog.New(store, friends[0], nil).Comments().Page(ctx, blog.WallOf(me.Me()), after, 20)
					must(b, err)
				})
			}
			race(b, 11, wall("wall-first", ""), wall("wall-last", ids[20]))
		})
	}
}
