package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"billet/internal/config"
	"billet/internal/history"
	"billet/model"
	"billet/storage/blog"
	"billet/ui/screen"
)

// window is an editor in a window of its own, which saves whenever it likes.
type window struct {
	*desktop
	t testing.TB
	// waits makes its command never return.
	waits bool
	path  string
}

func (w *window) Edit(path string, done func(error) tea.Msg) tea.Cmd {
	w.path = path
	return func() tea.Msg {
		if w.waits {
			return nil
		}
		return done(nil)
	}
}

func (w *window) saves(old, next string) {
	data, err := os.ReadFile(w.path)
	must(w.t, err)
	must(w.t, os.WriteFile(w.path, []byte(strings.Replace(string(data), old, next, 1)), 0o600))
}

func (v *visit) opensWindow(waits bool) *window {
	w := &window{desktop: v.desktop, t: v.TB, waits: waits}
	v.env.Operator.Desktop = w
	v.presses("ctrl+e").until("the editor", func() bool { return w.path != "" })
	return w
}

func (m *machine) hasNothingUnsaved() {
	m.Helper()
	m.open(screen.ToFeed{}).presses("U").sees("No text was left").end()
}

func TestWhatAnotherEditorSavedIsOfferedAsAnEditOfItsPost(t *testing.T) {
	m := newMachine(t, post("a", 0, "x"))
	v := m.open(screen.ToEditor{Slug: "a"}).sees("Text of a").types("Older ")
	v.opensWindow(true).saves("Older", "Newest")
	m.hasNothingUnsaved() // it is still being edited
	v.end()

	m.open(screen.ToFeed{}).sees("Newest Text").seesNo("more").presses("esc").end()
	m.open(screen.ToFeed{}).sees("Newest Text").seesNo("more").presses("r ctrl+p y").sees("Published").end()
	if got := m.post("a"); got.Body != "Newest Text of a" || got.Tags[0] != "x" || !got.Date.Equal(post("a", 0).Date) {
		t.Errorf("got %+v", got)
	}
	m.hasNothingUnsaved()
}

func TestABrokenFileIsOfferedWhole(t *testing.T) {
	m := newMachine(t, post("a", 0))
	v := m.open(screen.ToEditor{Slug: "a"}).sees("Text of a")
	v.opensWindow(true).saves("On a", "Tea: notes")
	v.end()
	m.open(screen.ToFeed{}).sees("YAML").presses("r").sees("On a", "title: Tea: notes", "Text of a")
}

func TestAFileWithOnlyANameFindsItsPost(t *testing.T) {
	for slug, want := range map[string]string{"a": "1 post", "b": "2 posts"} {
		m := newMachine(t, post("a", 0))
		dir := filepath.Join(m.folders.Data, "history", "owner", "editing", "abcdefgh")
		must(t, os.MkdirAll(dir, 0o700))
		must(
			t,
			os.WriteFile(filepath.Join(dir, slug+".md"), []byte("---\ntitle: T\nslug: "+slug+"\n---\nFound."), 0o600),
		)
		v := m.open(screen.ToFeed{}).sees("Found.").presses("r").sees("unsaved")
		v.presses("ctrl+p y").sees("Published", want).end()
		if got := m.post(slug).Body; got != "Found." {
			t.Errorf("%s: got %q", slug, got)
		}
		m.hasNothingUnsaved()
	}
}

func TestAnEditorThatReturnsAtOnceIsFollowed(t *testing.T) {
	m := newMachine(t, post("a", 0))
	v := m.open(screen.ToEditor{Slug: "a"}).sees("Text of a")
	w := v.opensWindow(false)
	v.sees("--wait")
	w.saves("On a", "a: b")
	v.sees("invalid YAML")
	w.saves("a: b", "Mended")
	v.sees("Mended").presses("ctrl+p y").ends().end()
	m.hasNothingUnsaved()

	w.saves("Text", "Later words")
	m.open(screen.ToFeed{}).sees("Later words").presses("r ctrl+p y").sees("Published")
	if got := m.post("a"); got.Title != "Mended" || got.Body != "Later words of a" {
		t.Errorf("got %+v", got)
	}
}

func TestTextFromBothEditorsIsKept(t *testing.T) {
	for key, want := range map[string]string{
		"m": "Here Text of a", "t": "There of a", "a": "Here Text of a\n\nThere of a",
	} {
		m := newMachine(t, post("a", 0))
		v := m.open(screen.ToEditor{Slug: "a"}).sees("Text of a")
		w := v.opensWindow(false)
		v.sees("--wait").types("Here ")
		w.saves("Text", "There")
		v.sees("Typed here").presses(key + " ctrl+p y").ends().end()
		versions := filepath.Join(m.folders.Data, "history", "owner", "posts")
		if got := m.post("a").Body; got != want || !holds(versions, "Here Text") || !holds(versions, "There of") {
			t.Errorf("%s: got %q", key, got)
		}
		m.hasNothingUnsaved()
	}
}

func TestAnEmptiedFileBlanksNothing(t *testing.T) {
	v := newMachine(t, post("a", 0)).open(screen.ToEditor{Slug: "a"}).sees("Text of a")
	v.desktop.edit = func(string) string { return "" }
	v.presses("ctrl+e").sees("The file is empty", "Text of a")
}

// uses makes a store the one in use, as the only one in the settings.
func (m *machine) uses(name, url string) {
	_, err := m.folders.Change(func(c *config.Config) { c.Store, c.Stores = name, map[string]string{name: url} })
	must(m, err)
}

func TestUnsavedTextGoesToItsOwnStore(t *testing.T) {
	m := newMachine(t, post("a", 0))
	m.open(screen.ToEditor{Slug: "a"}).sees("Text of a").types("Mine ").end()
	m.uses("other", "sqlite:"+filepath.Join(t.TempDir(), "other.db"))
	other := m.blog(model.DefaultOwner)

	v := m.open(screen.ToFeed{}).sees("written for local", "switch").presses("r").sees("Now on local")
	v.presses("ctrl+p y").sees("Published").end()
	if _, err := other.Get(t.Context(), "a"); err == nil || m.post("a").Body != "Mine Text of a" {
		t.Errorf("got %q, and in the other store %v", m.post("a").Body, err)
	}
}

func TestUnsavedTextCanBeBroughtToAnotherStore(t *testing.T) {
	m := newMachine(t, post("a", 0))
	m.open(screen.ToEditor{Slug: "a"}).sees("Text of a").types("Mine ").end()
	m.uses("other", "sqlite:"+filepath.Join(t.TempDir(), "other.db"))
	m.open(screen.ToFeed{}).sees("switch").presses("h").sees("unsaved").presses("ctrl+s").sees("Saved as a draft")
	if got := m.post("a"); got.Body != "Mine Text of a" || !got.Draft() {
		t.Errorf("got %+v", got)
	}
}

func TestAnUnsentCommentKnowsItsStoreByAnyName(t *testing.T) {
	m, dir := newMachine(t), t.TempDir()
	t.Chdir(dir)
	m.uses("old", "sqlite:b.db")
	v := m.open(screen.ToThread{Thread: blog.WallOf(model.DefaultOwner)}).sees("Nobody has")
	v.presses("c").types("Unsent").sees("Unsent").end()

	t.Chdir(t.TempDir())
	m.open(screen.ToFeed{}).sees("Unsent", "switch").presses("esc").end()
	m.uses("new", "sqlite:"+filepath.Join(dir, "b.db"))
	m.open(screen.ToFeed{}).sees("written for new").seesNo("switch").presses("r").sees("wall", "Unsent")
}

func TestUnsavedTextWithOnlyAStoresName(t *testing.T) {
	for store, want := range map[string]string{"local": "Now on local", "gone": "no store is called"} {
		m := newMachine(t, post("a", 0))
		slot := history.Open(m.folders.Data, "owner").NewSlot()
		must(t, slot.Write(1, &history.Unsaved{Store: store, Edit: blog.Edit{Post: model.NewPost()}}))
		slot.Close()
		m.uses("other", "memory:")
		m.open(screen.ToFeed{}).sees("written for " + store).presses("r").sees(want)
	}
}

func TestUnsavedTextKeepsNoPassword(t *testing.T) {
	m := newMachine(t)
	m.uses("far", "silent://me:s3cret@localhost")
	m.open(screen.ToEditor{}).types("Tea").end()
	if !holds(m.folders.Data, "silent://me@localhost") || holds(m.folders.Data, "s3cret") {
		t.Error("the URL is missing, or has its password")
	}
}

func TestAnOfferThatIsCutOffIsMadeAgain(t *testing.T) {
	m := newMachine(t)
	m.open(screen.ToEditor{}).types("Tea").end()
	m.open(screen.ToFeed{}).sees("Unsaved text").end()
	v := m.open(screen.ToFeed{})
	v.until("the offer", func() bool {
		return strings.Contains(v.presses("U").shown(), "Unsaved text")
	})
}
