package e2e

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"billet/internal/config"
	"billet/internal/history"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/storagetest"
)

// Each folder of testdata/formats has what one version of billet stored, and is
// never changed again.
var newFormats = flag.String("formats", "", "write what this version stores to testdata/formats/`NAME`")

// eachFixture runs a test on every version's file or folder of a name. With
// -formats it first has write make this version's, unless that exists.
func eachFixture(t *testing.T, name string, write, test func(t *testing.T, path string)) {
	if *newFormats != "" {
		path := filepath.Join("testdata", "formats", *newFormats, name)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			must(t, os.MkdirAll(filepath.Dir(path), 0o755))
			write(t, path)
		}
	}
	paths, _ := filepath.Glob(filepath.Join("testdata", "formats", "*", name))
	if len(paths) == 0 {
		t.Fatalf("there is no fixture %s", name)
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) { test(t, path) })
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// only returns the one item that a read must give.
func only[T any](items []T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil || len(items) != 1 {
			t.Fatalf("got %v, %v; want one", items, err)
		}
		return items[0]
	}
}

// hasOneOfEach finds all that addOneOfEach stored, and then changes it.
func hasOneOfEach(t *testing.T, store *storage.Store) {
	ctx, ann := t.Context(), blog.New(store, "ann", nil)
	post, err := ann.Get(ctx, "tea")
	must(t, err)
	date := model.FormatDate(post.Date)
	wantDate := model.FormatDate(storagetest.Post("tea", 0).Date)
	same(t, []string{post.Slug, post.Title, post.Body, post.Extra, post.Lang, post.Owner, date, fmt.Sprint(post.Tags)},
		[]string{"日本語", "On tea", oddBody, "weight: 3\n", "ja", "ann", wantDate, "[Tea 🍵 F#]"})
	same(t, only(ann.Page(ctx, blog.Filter{Tags: []string{"f#"}}, model.Cursor{}, 9))(t).ID, post.ID)
	same(t, only(ann.Page(ctx, blog.Filter{Drafts: true}, model.Cursor{}, 9))(t).Slug, "draft")
	same(t, only(ann.Origins().Provenance(ctx, []model.Head{post.Head}))(t).Address, "/old/")
	var hits []blog.Hit
	err = ann.Search(ctx, model.ParseQuery("code"), model.Cursor{}, 9, func(hit blog.Hit) { hits = append(hits, hit) })
	same(t, only(hits, err)(t).ID, post.ID)

	same(t, blog.NewAdmin(store).HasPassword(ctx, "ann", "open sesame"), true)
	same(t, only(ann.People().Friends(ctx, "ann"))(t), "bob")
	same(t, only(ann.Inbox().Replies(ctx))(t).By, "bob")
	for _, thread := range []blog.Thread{blog.CommentsOn(post.Head), blog.WallOf("ann")} {
		note := only(ann.Comments().Page(ctx, thread, "", 9))(t)
		same(t, note.By+": "+note.Text, "bob: Yes 🍵")
	}
	unread, err := ann.Inbox().Unread(ctx)
	must(t, err)
	counts := map[model.Counter]int64{}
	for _, counter := range unread {
		counts[counter.Name] = counter.Count
	}
	same(t, [2]int64{counts[model.NewComments], counts[model.NewOnWall]}, [2]int64{1, 1})
	album := only(ann.Albums().List(ctx, "ann"))(t)
	photo, data, err := ann.Albums().Photo(ctx, album, only(ann.Albums().Photos(ctx, album))(t).ID)
	must(t, err)
	same(t, []string{album.Name, photo.Caption, string(data[1:4])}, []string{"Sea", "A wave", "PNG"})
	same(t, onlyImage(t, ann, post), data)
	sound(t, store)

	post, err = ann.Publish(ctx, post.Slug)
	must(t, err)
	same(t, post.Title, "Waiting")
	sound(t, store)
}

func TestOldSQLiteFilesOpen(t *testing.T) {
	eachFixture(t, "blog.db", func(t *testing.T, path string) {
		store := connect(t, "fixture", "sqlite:"+path)
		addOneOfEach(t, store, storagetest.Picture(100))
		must(t, store.Close())
	}, func(t *testing.T, path string) {
		data, err := os.ReadFile(path)
		must(t, err)
		path = filepath.Join(t.TempDir(), "blog.db")
		must(t, os.WriteFile(path, data, 0o600))
		hasOneOfEach(t, connect(t, "fixture", "sqlite:"+path))
	})
}

func TestOldServersOpen(t *testing.T) {
	// The blog, and its keyspace, database or table, have this name in a dump.
	const placeholder = "billet_fixture"
	for _, server := range servers {
		t.Run(server, func(t *testing.T) {
			unused := func(t *testing.T) (native, storage.Address) {
				address, err := engines.Parse(storagetest.Server(t, server))
				must(t, err)
				address.Blog = "fixture_" + model.NewID()
				return natives[server](t, &address), address
			}
			open := func(t *testing.T, address storage.Address) *storage.Store {
				return dropLater(t, connect(t, server, address.URL()))
			}
			eachFixture(t, server+".dump", func(t *testing.T, path string) {
				client, address := unused(t)
				addOneOfEach(t, open(t, address), storagetest.Picture(100))
				dump := strings.Join(client.dump(), statementEnd) + statementEnd
				must(t, os.WriteFile(path, []byte(strings.ReplaceAll(dump, address.Blog, placeholder)), 0o644))
			}, func(t *testing.T, path string) {
				dump, err := os.ReadFile(path)
				must(t, err)
				client, address := unused(t)
				statements := strings.Split(strings.ReplaceAll(string(dump), placeholder, address.Blog), statementEnd)
				for _, statement := range statements[:len(statements)-1] {
					if err := client.run(statement); err != nil {
						t.Fatalf("%.200s: %v", statement, err)
					}
				}
				hasOneOfEach(t, open(t, address))
			})
		})
	}
}

func TestOldSettingsOpen(t *testing.T) {
	settings := config.Config{
		Store:    "far",
		Author:   "ann",
		Theme:    "light",
		Editor:   "external",
		Spelling: "off",
		Stores: map[string]string{
			config.Local: "sqlite:~/blog.db",
			"far":        "redis://localhost?password_env=BLOG_PASSWORD",
		},
		Site: config.Site{
			Title:       "Tea 🍵",
			Description: `A "blog"`,
			Language:    "ja",
			BaseURL:     "https://example.org/",
			Theme:       "~/theme",
		},
		Keys: map[string]map[string][]string{"editor": {"save": {"ctrl+k"}}},
	}
	eachFixture(t, "config.toml", func(t *testing.T, path string) {
		_, err := config.Folders{Config: filepath.Dir(path)}.Change(func(c *config.Config) { *c = settings })
		must(t, err)
	}, func(t *testing.T, path string) {
		got, err := config.Folders{Config: filepath.Dir(path)}.Load()
		must(t, err)
		same(t, got, settings)
	})
}

func TestOldHistoriesOpen(t *testing.T) {
	post := storagetest.Post("tea", 0, "Tea 🍵")
	post.ID, post.Rev, post.Body, post.Extra = "tea", "first", oddBody, "weight: 3\n"
	events := []blog.Event{blog.Found, blog.Saved, blog.Deleted, history.Discarded}
	unsaved := []history.Unsaved{
		{Store: "far", Edit: blog.Edit{Post: post, Slug: "before", Working: "second"}, Date: "2024-0"},
		{Store: "far", Edit: blog.Edit{Post: post}, Thread: new(blog.CommentsOn(post.Head))},
	}
	eachFixture(t, "history", func(t *testing.T, path string) {
		h := history.Open(filepath.Dir(path), "ann")
		for _, event := range events {
			must(t, h.Keep("far", event, post))
		}
		for _, text := range unsaved {
			slot := h.NewSlot()
			must(t, slot.Write(1, &text))
			slot.Close()
		}
	}, func(t *testing.T, path string) {
		data := t.TempDir()
		must(t, os.CopyFS(filepath.Join(data, "history"), os.DirFS(path)))
		h := history.Open(data, "ann")
		versions, err := h.Versions(post.ID)
		left, leftErr := h.Left()
		if err := errors.Join(err, leftErr); err != nil || len(versions) != len(events) || len(left) != len(unsaved) {
			t.Fatalf("got %v and %v, %v", versions, left, err)
		}
		// Both come newest first.
		for i, v := range versions {
			event := events[len(events)-1-i]
			same(t, v, history.Version{Format: v.Format, At: v.At, Store: "far", Event: event, Post: post})
		}
		for i, text := range left {
			want := unsaved[len(unsaved)-1-i]
			want.Format, want.At = text.Format, text.At
			same(t, text.Unsaved, want)
			text.Slot.Close()
		}
	})
}
