// Package e2e tests what needs several drivers, or the program itself, on real servers.
package e2e

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
	"billet/storage/compare"
	"billet/storage/driver/cassandra"
	"billet/storage/driver/couchdb"
	"billet/storage/driver/dynamodb"
	"billet/storage/driver/memory"
	"billet/storage/driver/mongodb"
	"billet/storage/driver/mysql"
	"billet/storage/driver/neo4j"
	"billet/storage/driver/redis"
	"billet/storage/driver/sqlite"
	"billet/storage/migrate"
	"billet/storage/storagetest"
)

var (
	must    = storagetest.Must
	engines = storage.Engines{
		sqlite.Engine, redis.Engine, cassandra.Engine, mysql.Engine, dynamodb.Engine,
		mongodb.Engine, couchdb.Engine, neo4j.Engine, memory.Engine,
	}
	// servers are those of the network stores.
	servers = []string{"redis", "cassandra", "mysql", "dynamodb", "mongodb", "couchdb", "neo4j"}
)

// scratch is a folder that outlasts any one test.
var scratch string

func TestMain(m *testing.M) {
	_ = os.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	var err error
	scratch, err = os.MkdirTemp("", "billet-e2e")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// fresh returns a new blog on a server, or in an SQLite file.
func fresh(tb testing.TB, server string) *storage.Store {
	tb.Helper()
	url := "sqlite:" + filepath.Join(tb.TempDir(), "blog.db")
	if server == "memory" {
		url = "memory:"
	} else if server != "sqlite" {
		url = storagetest.FreshBlog(tb, storagetest.Server(tb, server))
	}
	return dropLater(tb, connect(tb, server, url))
}

func dropLater(tb testing.TB, store *storage.Store) *storage.Store {
	tb.Cleanup(func() { must(tb, store.Driver.Drop(context.Background())) })
	return store
}

func connect(tb testing.TB, name, url string) *storage.Store {
	tb.Helper()
	store, err := engines.Open(tb.Context(), name, url, blog.Recover)
	must(tb, err)
	tb.Cleanup(func() { _ = store.Close() })
	return store
}

func fill(tb testing.TB, store *storage.Store, n int) {
	random := rand.New(rand.NewPCG(4, 4))
	for from := 0; from < n; from += 500 {
		var posts []model.Post
		for i := from; i < min(n, from+500); i++ {
			posts = append(posts, compare.SamplePost(random, i))
		}
		_, err := blog.New(store, "ann", nil).AddAll(tb.Context(), posts)
		must(tb, err)
	}
}

// fillWithEverything stores many posts, and one of each other kind of thing.
func fillWithEverything(tb testing.TB, store *storage.Store) {
	fill(tb, store, 120)
	addOneOfEach(tb, store, storagetest.Picture(600_000))
}

// oddBody has the bytes that a store is most likely to change.
const oddBody = "\tcode\r\n\x00🍵"

func addOneOfEach(tb testing.TB, store *storage.Store, picture []byte) {
	ctx, ann, bob := tb.Context(), blog.New(store, "ann", nil), blog.New(store, "bob", nil)
	done := func(err error) { tb.Helper(); must(tb, err) }
	done(blog.NewAdmin(store).AddAuthor(ctx, model.Author{Handle: "ann", Born: 1990}))
	done(blog.NewAdmin(store).AddAuthor(ctx, model.Author{Handle: "bob"}))
	done(ann.People().SetPassword(ctx, "open sesame"))
	_, err := bob.People().Request(ctx, "ann")
	done(err)
	_, err = ann.People().Accept(ctx, "bob")
	done(err)
	post := storagetest.Post("tea", 0, "Tea 🍵", "F#")
	post.Body, post.Extra, post.Lang = oddBody, "weight: 3\n", "ja"
	post, err = ann.Save(ctx, post)
	done(err)
	post.Slug = "日本語"
	post, err = ann.Replace(ctx, "tea", post)
	done(err)
	post.Title = "Waiting"
	_, err = ann.SaveEdit(ctx, blog.Edit{Post: post, Slug: post.Slug})
	done(err)
	_, err = ann.Save(ctx, storagetest.Post("draft", 1))
	done(err)
	_, err = ann.Unpublish(ctx, "draft")
	done(err)
	for _, thread := range []blog.Thread{blog.CommentsOn(post.Head), blog.WallOf("ann")} {
		_, err = bob.Comments().Add(ctx, thread, storagetest.Note("Yes 🍵"))
		done(err)
	}
	photo, err := ann.Albums().AddPhoto(ctx, "Sea", "A wave", picture)
	done(err)
	_, err = ann.Albums().CopyToPost(ctx, post.Head, "Sea", photo.ID)
	done(err)
	origin := blog.Origin{PostID: post.ID, Address: "/old/"}
	done(ann.Origins().Put(ctx, []storage.RowWrite{ann.Origins().At(post.ID, "").Put(origin)}))
}

// onlyImage returns the bytes of the one image that a post must have.
func onlyImage(t *testing.T, b *blog.Blog, post model.Post) []byte {
	t.Helper()
	images, err := b.Images().List(t.Context(), post.Head)
	if err != nil || len(images) != 1 {
		t.Fatalf("%s has the images %v, %v", post.Slug, images, err)
	}
	data, err := b.Images().Read(t.Context(), post, images[0])
	must(t, err)
	return data
}

func differences(tb testing.TB, a, b *storage.Store) (all []string) {
	tb.Helper()
	collect := func(d migrate.Difference) { all = append(all, d.Describe("a", "b")) }
	must(tb, migrate.Diff(tb.Context(), a, b, nil, collect))
	return all
}

func sound(tb testing.TB, store *storage.Store) {
	tb.Helper()
	if problems, err := blog.NewAdmin(store).Check(tb.Context(), nil, nil); err != nil || len(problems) > 0 {
		tb.Fatalf("%s: %v, %v", store.Name, problems, err)
	}
}

func tryCopy(
	ctx context.Context, from, to *storage.Store, mode migrate.Mode, report storage.Report,
) (migrate.Copied, error) {
	plan, err := migrate.PlanCopy(ctx, from, to, mode, nil)
	if err != nil {
		return migrate.Copied{}, err
	}
	return plan.Run(ctx, change.NoTrash, report)
}

func copyTo(tb testing.TB, from, to *storage.Store, mode migrate.Mode) migrate.Copied {
	tb.Helper()
	copied, err := tryCopy(tb.Context(), from, to, mode, nil)
	must(tb, err)
	return copied
}

func tryMove(ctx context.Context, from, to *storage.Store, onlyCounters bool) (migrate.Moved, error) {
	plan, err := migrate.PlanMove(ctx, from, to, onlyCounters, nil)
	if err != nil {
		return migrate.Moved{}, err
	}
	return plan.Run(ctx, change.NoTrash, nil)
}

// repair mends a store, and returns what was wrong with it.
func repair(tb testing.TB, store *storage.Store, trash change.Trash) []blog.Problem {
	tb.Helper()
	problems, err := blog.NewAdmin(store).Check(tb.Context(), nil, nil)
	must(tb, err)
	plan, err := blog.NewAdmin(store).PlanRepair(tb.Context(), problems)
	must(tb, err)
	problems, err = plan.Run(tb.Context(), trash, nil)
	must(tb, err)
	return problems
}

func TestABlogSurvivesARingOfAllStores(t *testing.T) {
	first := fresh(t, "sqlite")
	fillWithEverything(t, first)
	last := first
	for _, server := range append(servers, "sqlite") {
		next := fresh(t, server)
		copyTo(t, last, next, migrate.Add)
		sound(t, next)
		last = next
	}
	if found := differences(t, first, last); found != nil {
		t.Error(found)
	}
}

func TestACopyChangesOnlyWhatItIsTold(t *testing.T) {
	from, to := fresh(t, "sqlite"), fresh(t, "memory")
	fillWithEverything(t, from)
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := tryCopy(ctx, from, to, migrate.Add, func(p storage.Progress) {
		if p.Done > 0 {
			cancel()
		}
	}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	copyTo(t, from, to, migrate.Add)
	there := blog.New(to, "ann", nil)
	_, err := there.Unpublish(t.Context(), "entry-1")
	must(t, err)
	_, err = there.AddAll(t.Context(), []model.Post{storagetest.Post("extra", 0)})
	must(t, errors.Join(err, there.Inbox().Add(t.Context(), model.NewOnWall, 5, "ann")))
	for mode, want := range []string{
		"[post entry-1 differs post extra is only in b counter ann/wall differs]", "[post extra is only in b]", "[]",
	} {
		copyTo(t, from, to, migrate.Mode(mode))
		if fmt.Sprint(differences(t, from, to)) != want {
			t.Errorf("mode %d leaves %q", mode, differences(t, from, to))
		}
	}
}

func TestAPostThatIsSavedDuringACopyArrivesWithItsImage(t *testing.T) {
	from, to := fresh(t, "sqlite"), fresh(t, "memory")
	fill(t, from, 1000)
	ctx, ann := t.Context(), blog.New(from, "ann", nil)
	last, err := ann.Get(ctx, "entry-999")
	must(t, err)
	_, err = tryCopy(ctx, from, to, migrate.Add, func(p storage.Progress) {
		if p.Done > 0 && !strings.Contains(last.Body, "sea.png") {
			last.Body = "![](sea.png)"
			attached := ann.Images().Attach(ctx, last.Head, model.Attachment{Ref: "sea.png"}, storagetest.Picture(1000))
			if _, err := ann.Save(ctx, last); errors.Join(attached, err) != nil {
				t.Error(attached, err)
			}
		}
	})
	must(t, err)
	copied, err := blog.New(to, "ann", nil).Get(ctx, last.Slug)
	must(t, err)
	if copied.Body != last.Body || len(onlyImage(t, blog.New(to, "ann", nil), copied)) == 0 {
		t.Errorf("got %.40q", copied.Body)
	}
}

func TestAllStoresAnswerAlike(t *testing.T) {
	stores := []*storage.Store{fresh(t, "sqlite")}
	for _, server := range servers {
		stores = append(stores, fresh(t, server))
	}
	workload := compare.Workload{Mix: "mixed", Posts: 50, Clients: 2, Duration: 1, Seed: 3}
	result, err := compare.Run(t.Context(), engines, stores, workload, nil)
	if err != nil || len(result.Differences) > 0 || result.Checked == 0 {
		t.Error(result.Verdict(), err)
	}
}

// TestCheckRepairsLists damages them as a write would that names the wrong old version.
func TestCheckRepairsLists(t *testing.T) {
	for _, server := range []string{"sqlite", "redis", "cassandra", "mysql", "dynamodb"} {
		t.Run(server, func(t *testing.T) {
			store := fresh(t, server)
			fill(t, store, 20)
			posts, err := store.Driver.GetPosts(t.Context(), []string{"entry-1", "entry-2"})
			must(t, err)
			gone, moved, misnamed := posts["entry-1"], posts["entry-2"], posts["entry-2"].Head
			gone.Status, moved.Tags, misnamed.Tags = model.Draft, []string{"new"}, nil
			writes := []storage.PostWrite{{Old: &gone.Head}, {Old: &misnamed, New: &moved}}
			_, err = store.Driver.PutPosts(t.Context(), writes)
			must(t, err)
			if problems := repair(t, store, change.NoTrash); len(problems) < 3 {
				t.Fatalf("got %v", problems)
			}
			sound(t, store)
		})
	}
}
