package ui

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"billet/internal/config"
	"billet/model"
	"billet/storage/blog"
	"billet/storage/storagetest"
	"billet/ui/screen"
	"billet/ui/text"
)

var update = flag.Bool("update", false, "record the golden screens again")

// The recordings show times in the reader's zone.
func init() { time.Local = time.UTC }

// recorder collects what a visit shows. It runs on the clock of testing/synctest,
// where the date is fixed and a store answers in no time.
type recorder struct {
	*machine
	*visit
	width, height int
	// step is how long the program runs after each key.
	step      time.Duration
	recording strings.Builder
}

func (r *recorder) start(handle string, route screen.Route) *visit {
	if r.visit != nil {
		r.end()
	}
	r.visit = r.openAs(handle, route).resize(r.width, r.height)
	r.wait()
	return r.visit
}

// wait lets the program do all that it does in one step.
func (r *recorder) wait() { r.runsFor(r.step + time.Microsecond) }

// press waits after each key.
func (r *recorder) press(names string) {
	for name := range strings.FieldsSeq(names) {
		r.presses(name)
		r.wait()
	}
}

var (
	// The name of a temporary folder has a random length, which moves the rule after it.
	temporaryFolder = regexp.MustCompile(`/[^ ]*TestGoldenScreens[^╮\n]*`)
	editingFolder   = regexp.MustCompile(`editing/\w{8}`)
	version         = regexp.MustCompile(`SQLite [0-9.]+`)
)

// shot presses keys and records the screen, with ⎋ for the start of a style.
func (r *recorder) shot(name, keys string) {
	r.presses(keys)
	r.wait()
	view := r.View()
	fmt.Fprintf(&r.recording, "=== %s", name)
	if view.Cursor != nil {
		fmt.Fprintf(&r.recording, ", cursor at %d,%d", view.Cursor.X, view.Cursor.Y)
	}
	for _, image := range view.Images {
		fmt.Fprintf(&r.recording, ", image at %d,%d of %dx%d", image.X, image.Y, image.Width, image.Height)
	}
	content := temporaryFolder.ReplaceAllString(canonical(view.Content), "FOLDER")
	content = editingFolder.ReplaceAllString(content, "editing/xxxxxxxx")
	content = version.ReplaceAllString(content, "SQLite N")
	content = strings.NewReplacer("\x1b", "⎋", "\a", "␇").Replace(content)
	fmt.Fprintf(&r.recording, "\n%s\n", content)
}

// canonical writes rows that look the same in the same way.
func canonical(content string) string {
	rows := strings.Split(content, "\n")
	for i, row := range rows {
		line := text.Parse(row)
		var runs []text.Run
		for _, run := range line.Runs {
			last := len(runs) - 1
			if last >= 0 && runs[last].Style == run.Style && runs[last].Link == run.Link {
				runs = runs[:last]
			}
			runs = append(runs, run)
		}
		line.Runs = runs
		rows[i] = strings.TrimRight(line.String(), " ")
	}
	return strings.Join(rows, "\n")
}

func TestGoldenScreens(t *testing.T) {
	folder, err := filepath.Abs("testdata")
	must(t, err)
	tours := map[string]func(*recorder){
		"empty": tourEmpty, "reading": tourReading, "writing": tourWriting, "history": tourHistory,
		"conflict": tourConflict, "stores": tourStores, "people": tourPeople,
	}
	for name, tour := range tours {
		for _, size := range [][2]int{{80, 24}, {140, 40}} {
			file := fmt.Sprintf("%s-%dx%d.golden", name, size[0], size[1])
			t.Run(file, func(t *testing.T) {
				t.Chdir(t.TempDir())
				synctest.Test(t, func(t *testing.T) {
					time.Sleep(time.Until(time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)))
					r := &recorder{machine: newMachine(t), width: size[0], height: size[1], step: time.Second}
					r.folders.Data = "data"
					r.configure(func(c *config.Config) { c.Stores[config.Local] = "sqlite:blog.db" })
					tour(r)
					compareWithGolden(t, filepath.Join(folder, file), r.recording.String())
				})
			})
		}
	}
}

func compareWithGolden(t *testing.T, path, got string) {
	if *update {
		must(t, os.WriteFile(path, []byte(got), 0o600))
	}
	want, err := os.ReadFile(path)
	must(t, err)
	gotShots, wantShots := strings.Split(got, "=== "), strings.Split(string(want), "=== ")
	if len(gotShots) != len(wantShots) {
		t.Fatalf("got %d screens, want %d", len(gotShots), len(wantShots))
	}
	for i := range gotShots {
		if gotShots[i] != wantShots[i] {
			t.Errorf("got %s\nwant %s\nIf that is right, run the test with -update.", gotShots[i], wantShots[i])
		}
	}
}

func (r *recorder) configure(change func(*config.Config)) {
	_, err := r.folders.Change(change)
	must(r.machine, err)
}

const owner = model.DefaultOwner

func (r *recorder) addPosts() {
	tea := post("tea", 0, "drinks", "japan")
	tea.Title, tea.Summary, tea.Lang = "Green tea 🍵", "How to brew it.", "en"
	tea.Body = "Some **bold** words, a note[^n], [a link](https://example.org/a) and ![a cup](cup.png).\n\n" +
		"## Water\n\n- soft\n- not boiling\n\n> 山川の水\n\n## Leaves\n\n" +
		strings.Repeat("Steep them for a minute, and pour. ", 90) + "\n\n[^n]: The note."
	draft := post("plans", 3)
	draft.Unpublish()
	posts := []model.Post{tea, draft}
	for i := range 14 {
		posts = append(posts, post(fmt.Sprint("day-", i), i+1, "diary", fmt.Sprint("week", i/7)))
	}
	_, err := r.blog(owner).AddAll(r.machine.Context(), posts)
	must(r.machine, err)
}

func tourEmpty(r *recorder) {
	r.start(owner, screen.ToFeed{})
	r.shot("feed", "")
	r.shot("drafts", "d")
	r.shot("tags", "q t")
	r.shot("search", "esc /")
	r.shot("history", "esc H")
	r.shot("nothing unsaved", "q U")
	r.shot("import", "I")
	r.shot("import without a path", "enter")
	must(r.machine, os.WriteFile("soup.md", []byte("---\ndate: 2020-01-02\n---\n# Soup\n\nHot."), 0o600))
	r.types("soup.md")
	r.shot("imported", "enter")
	r.down.Store(true)
	r.start(owner, screen.ToFeed{})
	r.shot("store down", "")
}

func tourReading(r *recorder) {
	r.addPosts()
	r.start(owner, screen.ToFeed{})
	r.shot("feed", "")
	r.shot("feed at its end", "G")
	r.shot("keys", "g ?")
	r.shot("keys narrowed", "d e l")
	r.shot("keys without a match", "z z")
	r.shot("languages", "esc L")
	r.shot("one language", "down enter")
	r.shot("reader", "enter")
	r.shot("outline", "o")
	r.shot("after a jump", "down enter")
	r.shot("links", "g l")
	r.shot("missing picture", "c u p enter")
	r.shot("find", "q / p o u r")
	r.shot("found", "enter n")
	r.shot("its tags", "esc t")
	r.shot("no translations", "esc L")
	r.shot("unpublish", "u")
	r.shot("delete", "esc x")
	r.shot("drop changes", "esc R")
	r.shot("publish", "esc p")
	r.shot("drafts", "esc q d")
	r.shot("tags", "q t")
	r.shot("tags marked", "tab down tab")
	r.shot("no tag matches", "z")
	r.shot("rename", "ctrl+u ctrl+r")
	r.shot("rename's plan", "l o g enter")
	r.shot("renamed", "y")
	r.shot("search", "esc / s t e e p")
	r.shot("search without a match", "x")
}

func tourWriting(r *recorder) {
	r.addPosts()
	r.start(owner, screen.ToFeed{})
	r.shot("new post", "n")
	r.shot("completing a tag", "T e a enter d")
	r.shot("details", "tab ctrl+d")
	r.shot("bad date", "down x ctrl+s")
	r.shot("publish", "esc ctrl+u ctrl+p")
	r.shot("slug taken", "y")
	r.shot("leaving", "esc esc")
	r.shot("saved", "esc ctrl+d ctrl+d 2 ctrl+s")
	r.start(owner, screen.ToEditor{Slug: "tea"})
	r.shot("a post", "")
	r.shot("preview toggled", "f2")
	r.shot("focus", "f2 f3")
	r.shot("replace", "f3 ctrl+r p o u r")
	r.shot("delete", "esc esc f8")
	r.press("esc")
	r.desktop.edit = strings.NewReplacer("How to", "a: b").Replace
	r.shot("broken file", "ctrl+e")
	r.press("esc x")
	r.down.Store(true)
	r.shot("failed save", "ctrl+s")
	r.down.Store(false)
	r.end()
	// The broken file would be offered with its time on disk, which is the real one.
	must(r.machine, os.RemoveAll(filepath.Join("data", "history", owner, "editing")))
	r.start(owner, screen.ToFeed{})
	r.shot("unsaved text", "")
	r.press("esc")
	release := r.holdWrites()
	r.shot("waiting to quit", "u y ctrl+q")
	release(nil)
}

func tourConflict(r *recorder) {
	r.addPosts()
	r.start(owner, screen.ToEditor{Slug: "tea"}).types("Mine. ")
	theirs := r.post("tea")
	theirs.Body = "Theirs. " + theirs.Body + strings.Repeat("\n\nMore.", 20)
	_, err := r.blog(owner).Save(r.machine.Context(), theirs)
	must(r.machine, err)
	r.press("ctrl+p")
	r.shot("conflict", "y")
	r.shot("conflict scrolled", "space down")
	r.shot("conflict at its end", "G")
	r.shot("theirs kept", "t")
}

func tourHistory(r *recorder) {
	r.start(owner, screen.ToFeed{}).presses("n").types("Soup").presses("enter enter").types("Hot.")
	r.press("ctrl+s")
	r.presses("enter").types(strings.Repeat("Stir it, and wait. ", 90))
	r.press("ctrl+p y x y")
	r.shot("history", "H")
	r.shot("bring back", "r")
	r.shot("brought back", "y")
	r.press("q")
	r.shot("versions", "v")
	r.shot("versions scrolled", "down space")
}

func tourStores(r *recorder) {
	r.addPosts()
	r.configure(
		func(c *config.Config) { c.Stores["other"], c.Stores["quiet"] = "sqlite:other.db", "silent://me:pw@far" },
	)
	r.start(owner, screen.ToFeed{})
	r.shot("settings", "s")
	r.shot("tested", "t")
	r.shot("add a store", "a")
	r.shot("refused", "enter enter")
	r.shot("edit a store", "esc down down e")
	r.shot("forget", "esc x")
	r.shot("progress", "esc d")
	r.shot("empty store", "esc up enter")
	r.shot("move", "esc M")
	r.shot("copy", "esc c")
	r.shot("copied", "y")
	r.press("esc q x y s down")
	r.shot("diff", "d")
	r.shot("side by side", "esc v")
	r.shot("two versions", "down enter")
	r.shot("tags side by side", "q t")
	r.shot("authors", "q G enter")
	r.shot("add an author", "down enter")
	r.shot("compare", "esc C")
	r.shot("compare changed", "space down down down down down right")
	r.presses("g space down down down down down down left left down left left left down left down right enter")
	r.shot("measuring", "")
	r.shot("results", "esc")
	r.shot("plot", "p")
	r.shot("about the stores", "i")
	r.shot("save the result", "esc s")
}

func tourPeople(r *recorder) {
	r.step = 5 * time.Second // the unread count is read every few seconds
	r.addPosts()
	m, ctx := r.machine, r.machine.Context()
	store, _ := r.store()
	for _, author := range []model.Author{{Handle: "ann", Name: "Ann", Bio: "Walks.", Born: 2000}, {Handle: "bob"}} {
		must(m, blog.NewAdmin(store).AddAuthor(ctx, author))
	}
	_, err := r.blog("bob").People().Request(ctx, "ann")
	must(m, err)
	_, err = r.blog("ann").Save(ctx, post("walk", -1))
	must(m, err)
	must(m, os.WriteFile("wave.png", storagetest.Picture(5000), 0o600))
	must(m, os.Chtimes("wave.png", time.Now(), time.Now()))

	r.start("bob", screen.ToThread{Thread: blog.CommentsOn(r.post("walk").Head)})
	r.shot("no comments", "")
	r.shot("composing", "c * H i *")
	r.shot("sent", "ctrl+s")
	r.shot("delete a comment", "x")

	r.start("ann", screen.ToFeed{})
	r.shot("feed", "")
	r.shot("inbox", "i")
	r.shot("new comments", "enter")
	r.shot("people", "q q P")
	r.shot("accepted", "a")
	r.shot("remove a friend", "down x")
	r.shot("friends' posts", "esc q f")
	r.shot("comments under a post", "q enter")
	r.shot("profile", "q m")
	r.shot("edit the profile", "e")
	r.shot("password", "esc w a b")
	r.shot("key", "esc K")
	r.shot("no albums", "esc G enter")
	r.shot("new album", "n S e a")
	r.shot("albums", "enter")
	r.shot("no photos", "enter")
	r.shot("files", "a")
	r.shot("caption", "enter W a v e")
	r.shot("photo", "enter")
	r.shot("save the photo", "s")
	r.shot("delete the photo", "esc x")
	r.press("esc q")
	r.shot("delete the album", "x")
}
