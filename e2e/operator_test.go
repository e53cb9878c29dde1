//go:build unix

package e2e

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"billet/internal/history"
	"billet/internal/trash"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
	"billet/storage/storagetest"
)

var firstSeed = flag.Uint64("seed", 1, "draws other sequences of the operator's commands")

// TestNoSequenceOfCommandsLosesOrLeaks runs the program with random commands,
// right and wrong, and looks at every store after each.
func TestNoSequenceOfCommandsLosesOrLeaks(t *testing.T) {
	var runs sync.WaitGroup // most of the time goes to the pauses of moves
	for i, server := range []string{"sqlite", "sqlite", "redis", "mysql", "cassandra"} {
		runs.Go(func() {
			seed := *firstSeed + uint64(i)
			t.Run(fmt.Sprint(server, "-", seed), func(t *testing.T) {
				o := newOperator(t, server, seed)
				for range storagetest.Sized(120, 1000) {
					o.step()
				}
			})
		})
	}
	runs.Wait()
}

// operator has three stores, and a fourth with another blog.
type operator struct {
	*user
	random *rand.Rand
	stores map[string]*storage.Store
	seen   map[string]contents
	// written has every text that was acknowledged.
	written []string
	log     []string
}

var storeNames = []string{"local", "backup", "far"}

func newOperator(t *testing.T, server string, seed uint64) *operator {
	o := &operator{user: newUser(t), random: rand.New(rand.NewPCG(seed, 14)), seen: map[string]contents{}}
	o.stores = map[string]*storage.Store{
		"local":  connect(t, "local", "sqlite:"+o.database()),
		"backup": fresh(t, "sqlite"),
		"far":    fresh(t, server),
		"other":  fresh(t, "sqlite"),
	}
	settings := "[stores]\n"
	for name, store := range o.stores {
		settings += fmt.Sprintf("%s = %q\n", name, store.Address.URL())
	}
	o.writes(o.folders().File(), settings)
	fill(t, o.stores["other"], 3)
	o.runs("copy", "other", "sqlite:elsewhere.db") // gives it an identity
	for name, store := range o.stores {
		o.seen[name] = read(t, store)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(strings.Join(o.log, "\n"))
		}
	})
	return o
}

// contents is what a store holds.
type contents struct {
	posts map[string]model.Post // by id
	// texts has the bodies, the comments and the sums of the images.
	texts map[string]bool
	moved bool
}

func read(t *testing.T, store *storage.Store) contents {
	ctx, c := t.Context(), contents{posts: map[string]model.Post{}, texts: map[string]bool{}}
	must(t, storage.Walk(ctx, store.Driver.ScanPosts, func(versions []storage.Version[string]) error {
		posts, err := store.Driver.GetPosts(ctx, storage.Keys(versions))
		for _, post := range posts {
			if twin, ok := c.posts[post.ID]; ok {
				t.Fatalf("%s: %s and %s share an id", store.Name, twin.Slug, post.Slug)
			}
			c.posts[post.ID], c.texts[post.Body] = post, true
		}
		return err
	}))
	must(t, storage.Walk(ctx, store.Driver.ScanRows, func(versions []storage.Version[storage.RowKey]) error {
		rows, err := store.Driver.GetRows(ctx, storage.Keys(versions))
		for _, row := range rows {
			c.texts[textOf(row)] = true
		}
		return err
	}))
	delete(c.texts, "")
	state, err := store.State(ctx)
	must(t, err)
	c.moved = state.Value.Phase == storage.Moved
	return c
}

// textOf names a comment or a chunk by its content, and is "" for any other row.
func textOf(row storage.Row) string {
	if blog.FileIDOf(row.RowKey) != "" || row.Family == "comment" {
		return string(row.Family) + " " + model.SHA256(row.Value)
	}
	return ""
}

func (c contents) same(d contents) bool {
	sameVersion := func(a, b model.Post) bool { return a.Rev == b.Rev && a.Slug == b.Slug }
	return maps.EqualFunc(c.posts, d.posts, sameVersion) && maps.Equal(c.texts, d.texts)
}

func (c contents) public(id string) bool { return c.posts[id].Status == model.Published }

// order is a command, and what it is allowed to do.
type order struct {
	args []string
	// text is the body that it writes, if any.
	text string
	// wrong commands must fail.
	wrong bool
	// publishes tells whether it may make a post public in a store.
	publishes func(store, id string) bool
}

func pick[T any](o *operator, choices ...T) T { return choices[o.random.IntN(len(choices))] }

// someStore is mostly the store that the blog lives in.
func (o *operator) someStore() string {
	if i := slices.IndexFunc(storeNames, func(name string) bool { return !o.seen[name].moved }); o.random.IntN(5) > 0 {
		return storeNames[i]
	}
	return pick(o, storeNames...)
}

// someSlug draws from so few that posts keep meeting each other's.
func (o *operator) someSlug() string { return pick(o, "a", "b", "c", "d", "e", "f") }

func (o *operator) draw() order {
	store, slug := o.someStore(), o.someSlug()
	on := func(args ...string) []string { return append([]string{"--store", store}, args...) }
	here := func(name, _ string) bool { return name == store }
	text := fmt.Sprintf("Version %d. ![](pic.png)\n", len(o.log))
	o.writes("pic.png", string(storagetest.Picture(1000+len(o.log))))
	switch n := o.random.IntN(100); {
	case n < 16:
		args := on("new", "--slug", slug, "--tag", pick(o, "x", "y"), o.writes("post.md", text))
		return order{args: args, text: text, publishes: here}
	case n < 24:
		return order{args: on("edit", slug, o.writes("post.md", text)), text: text}
	case n < 34:
		return order{args: on("edit", slug, o.writes("post.md", "---\nslug: "+o.someSlug()+"\n---\n"+text)), text: text}
	case n < 41:
		return order{args: on("unpublish", slug)}
	case n < 44:
		return order{args: on("publish", slug), publishes: here}
	case n < 50:
		return order{args: on("comment", "add", slug, o.writes("note.md", text))}
	case n < 58:
		return order{args: on("rm", slug, "--yes")}
	case n < 60:
		return order{args: on("tags", "rename", pick(o, "x", "y"), pick(o, "x", "y"))}
	case n < 62:
		return order{args: on(pick(o, []string{"check", "--repair"}, []string{"trash", "list"})...)}
	case n < 72:
		return o.drawRestore()
	case n < 80:
		return o.drawMistake()
	}
	return o.drawTransfer()
}

func (o *operator) drawTransfer() order {
	from, to := pick(o, storeNames...), pick(o, storeNames...)
	how := pick(o, "", "", "--overwrite", "--overwrite", "--mirror", "--mirror", "--mirror", "move")
	publishes := func(store, id string) bool {
		_, had := o.seen[to].posts[id]
		return store == to && o.seen[from].public(id) && (how != "" || !had)
	}
	args := append([]string{"copy", from, to}, strings.Fields(how)...)
	if how == "move" {
		args = []string{"move", from, to, "--yes"}
	}
	if o.random.IntN(8) == 0 {
		args = append(args, "--dry-run")
	}
	return order{args: args, wrong: from == to, publishes: publishes}
}

func (o *operator) drawMistake() order {
	to := pick(o, storeNames...)
	typo := o.stores["far"].Address
	typo.Blog = "typo"
	source := pick(o, "sqlite:bakup.db", typo.URL(), "other")
	if source == "other" && len(o.seen[to].posts) == 0 {
		source = "sqlite:bakup.db"
	}
	args := pick(o,
		[]string{"copy", source, to, "--mirror", "--yes"},
		[]string{"copy", source, to, "--overwrite"},
		[]string{"move", source, to, "--yes"})
	return order{args: args, wrong: true}
}

func (o *operator) trashed() []trash.Item {
	items, err := history.OpenAsOperator(o.folders().Data, model.DefaultOwner).Trash.List()
	must(o, err)
	return items
}

func (o *operator) drawRestore() order {
	items := o.trashed()
	if len(items) == 0 {
		return order{args: []string{"trash", "restore", "a"}, wrong: true}
	}
	item := pick(o, items[:min(len(items), 6)]...)
	name := pick(o, item.ID, item.Slug())
	// A post is public again only if it was when it went, and nothing has happened to it since.
	publishes := func(store, id string) bool {
		return slices.ContainsFunc(items, func(it trash.Item) bool {
			return slices.ContainsFunc(it.Things, func(t change.Trashed) bool {
				return t.Post != nil && t.PostID == id && !t.Post.Draft() && t.By == o.seen[store].posts[id].Rev
			})
		})
	}
	return order{args: []string{"trash", "restore", name, "--yes"}, publishes: publishes}
}

func (o *operator) step() {
	c := o.draw()
	_, stderr, err := o.tries(c.args...)
	o.log = append(o.log, fmt.Sprintf("billet %s: %v: %s", strings.Join(c.args, " "), err, strings.TrimSpace(stderr)))
	if c.wrong && err == nil {
		o.Fatal("a wrong command succeeded")
	}
	if c.text != "" && err == nil {
		o.written = append(o.written, c.text)
	}
	if _, err := os.Stat(filepath.Join(o.home, "bakup.db")); !errors.Is(err, os.ErrNotExist) {
		o.Fatal("a mistyped file was created")
	}
	now := map[string]contents{}
	for name, store := range o.stores {
		now[name] = read(o.T, store)
	}
	inTrash := o.textsInTrash()
	for name, after := range now {
		o.holdStore(c, name, after, inTrash)
	}
	o.holdWritten(now, inTrash)
	if err == nil && slices.Contains(c.args, "--mirror") && !slices.Contains(c.args, "--dry-run") {
		if found := differences(o, o.stores[c.args[1]], o.stores[c.args[2]]); found != nil {
			o.Fatalf("a mirror left %q", found)
		}
	}
	o.seen = now
}

func (o *operator) textsInTrash() map[string]bool {
	texts := map[string]bool{}
	for _, item := range o.trashed() {
		for _, thing := range item.Things {
			if thing.Post != nil {
				texts[thing.Post.Body] = true
				continue
			}
			row := *thing.Row
			if blog.FileIDOf(row.RowKey) != "" {
				var err error
				row.Value, err = item.Chunk(row.RowKey)
				must(o, err)
			}
			texts[textOf(row)] = true
		}
	}
	return texts
}

func (o *operator) holdStore(c order, name string, after contents, inTrash map[string]bool) {
	before := o.seen[name]
	if before.same(after) {
		return
	}
	if c.wrong || slices.Contains(c.args, "--dry-run") {
		o.Fatalf("%s has changed", name)
	}
	for text := range before.texts {
		// What an edit replaces is the history's to keep.
		edited := c.text != "" && strings.HasPrefix(text, "Version")
		if !after.texts[text] && !inTrash[text] && !edited {
			o.Fatalf("%q has left %s, and isn't in the trash", text, name)
		}
	}
	for id, post := range after.posts {
		if after.public(id) && !before.public(id) && (c.publishes == nil || !c.publishes(name, id)) {
			o.Fatalf("%s has become public in %s", post.Slug, name)
		}
	}
	problems, err := blog.NewAdmin(o.stores[name]).Check(o.Context(), nil, nil)
	must(o, err)
	for _, p := range problems {
		// Comments that are restored without their post wait for it.
		if !strings.Contains(p.What, "is gone or was never saved") {
			o.Fatalf("%s: %s", name, p.What)
		}
	}
}

// holdWritten finds every acknowledged text in a store, the trash or the history.
func (o *operator) holdWritten(now map[string]contents, inTrash map[string]bool) {
	kept := maps.Clone(inTrash)
	for _, c := range now {
		maps.Copy(kept, c.texts)
	}
	h := history.Open(o.folders().Data, model.DefaultOwner)
	latest, err := h.Latest()
	must(o, err)
	for _, last := range latest {
		versions, err := h.Versions(last.Post.ID)
		must(o, err)
		for _, v := range versions {
			kept[v.Post.Body] = true
		}
	}
	for _, text := range o.written {
		if !kept[text] {
			o.Fatalf("%q is lost", text)
		}
	}
}
