package ui

import (
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage/storagetest"
	"billet/ui/keys"
	"billet/ui/screen"
)

var post = storagetest.Post

func TestWritingTaggingAndPublishing(t *testing.T) {
	m := newMachine(t, post("old", 0, "teapots"))
	v := m.open(screen.ToFeed{}).
		sees("On old").
		presses("n").
		types("Tea 🍵").
		presses("enter").
		types("tea").
		sees("tab teapots")
	v.presses("tab").
		types(`"a,b"`).
		presses("enter").
		send(tea.PasteMsg{Content: "one\r\nq\r\ntwo"}).
		presses("ctrl+s").
		sees("Saved as a draft")
	if !m.post("tea").Draft() {
		t.Fatal("saving published it")
	}
	v.presses("ctrl+p y").sees("Published", "Tea 🍵", "#teapots #a,b", "2 posts")
	if got := m.post("tea").Body; got != "one\nq\ntwo" {
		t.Errorf("got %q", got)
	}
	v.presses("x").sees("will be removed").presses("y").sees("Deleted").seesNo("Tea 🍵")
	v.presses("H").
		sees("deleted").
		presses("enter").
		sees("This version").
		presses("enter").
		sees("unsaved").
		presses("ctrl+p y").
		sees("Published")
	if got := m.post("tea").Body; got != "one\nq\ntwo" {
		t.Errorf("restored %q", got)
	}
}

func TestOpeningAndSavingKeepsEveryByte(t *testing.T) {
	original := post("a", 0, "x,y", `q"`)
	original.Title, original.Body, original.Extra = "A\ttab", "```\r\n\tcode \r\n```\n\x1b[2J\rend", "weight: 3\n"
	m := newMachine(t, original)
	v := m.open(screen.ToEditor{Slug: "a"}).types("x") // before the post has loaded
	v.sees("␛[2J").presses("ctrl+p y").ends()
	original.Body = "x" + original.Body
	if !m.post("a").SameText(original) {
		t.Errorf("got %+v", m.post("a"))
	}
}

func TestChangesToAPublishedPostWait(t *testing.T) {
	m := newMachine(t, post("a", 0))
	v := m.open(screen.ToFeed{}).
		sees("On a").
		presses("e").
		types("Secret ").
		sees("Secret Text").
		presses("esc").
		sees("Unsaved text").
		presses("s").
		sees("changes waiting", "Latest")
	if m.post("a").Body != "Text of a" {
		t.Fatal("the change is public")
	}
	v.presses("p y").sees("Published").seesNo("changes waiting").presses("enter").sees("Secret Text")
}

func TestAFailedSaveKeepsTheTextForTheNextStart(t *testing.T) {
	m := newMachine(t)
	v := m.open(screen.ToEditor{}).presses("enter enter").types("keep me")
	m.down.Store(true)
	v.presses("ctrl+s").sees("connection refused", "keep me")
	// It is on disk without the program ending in good order.
	v.until(
		"the autosave",
		func() bool { return holds(filepath.Join(m.folders.Data, "history", "owner", "unsaved"), "keep me") },
	)
	m.open(screen.ToFeed{}).sees("connection refused").presses("U").sees("No text was left").end()
	v.end()

	again := m.open(screen.ToFeed{}).sees("Unsaved text", "keep me").presses("r")
	m.down.Store(false)
	again.presses("ctrl+s").sees("Saved as a draft").end()
	m.open(screen.ToFeed{}).presses("U").sees("No text was left")
}

func TestTheSecondOfTwoEditorsChooses(t *testing.T) {
	for key, want := range map[string]string{"m": "second ", "t": "first ", "a": "first "} {
		m := newMachine(t, post("a", 0))
		first, second := m.open(screen.ToEditor{Slug: "a"}).
			sees("Text of a"),
			m.open(screen.ToEditor{Slug: "a"}).
				sees("Text of a")
		first.types("first ").presses("ctrl+p y").ends()
		second.types("second ").presses("ctrl+p y").sees("first Text", "second Text").presses(key)
		second.until("the choice", func() bool {
			return second.quit || strings.Contains(second.shown(), "stays in the history") ||
				strings.Contains(second.shown(), "the draft a-2")
		})
		if got := m.post("a").Body; got != want+"Text of a" || !holds(m.folders.Data+"/history", "second Text") {
			t.Errorf("%s: got %q", key, got)
		}
		if key == "a" && m.post("a-2").Body != "second Text of a" {
			t.Error("the second text is lost")
		}
	}
}

func TestATakenSlugAndABadDateAreMended(t *testing.T) {
	m := newMachine(t, post("soup", 0))
	v := m.open(screen.ToEditor{}).
		types("Soup").
		presses("ctrl+d down").
		types("01/02/2024").
		presses("ctrl+s").
		sees("which is the day")
	v.presses("ctrl+a").
		types("2999-01-02").
		presses("ctrl+p").
		sees("stays private").
		presses("y").
		sees("use\u00a0soup-2").
		presses("y").
		ends()
	if got := m.post("soup-2"); got.Status != model.Scheduled || got.Date.Year() != 2999 {
		t.Errorf("got %+v", got.Head)
	}
}

func TestFindingAndReplacing(t *testing.T) {
	p := post("a", 0)
	p.Body = "Tea, tea and TEA"
	v := newMachine(
		t,
		p,
	).open(screen.ToEditor{Slug: "a"}).
		sees("TEA").
		presses("ctrl+r").
		types("tea").
		sees("match 1 of 3")
	v.presses("enter tab").
		types("milk").
		presses("enter").
		sees("Tea, milk and TEA").
		presses("ctrl+a").
		sees("milk, milk and milk").
		presses("ctrl+z").
		sees("Tea, milk and TEA")
	v.presses("ctrl+home ctrl+shift+right ctrl+x end ctrl+v").sees(", milk and TEATea")
}

func TestThePreviewFollowsTheCursor(t *testing.T) {
	p := post("a", 0)
	p.Body = strings.Repeat("A paragraph.\n\n", 500) + "- last"
	newMachine(
		t,
		p,
	).open(screen.ToEditor{Slug: "a"}).
		resize(140, 40).
		sees("1,001 words").
		presses("ctrl+end").
		sees("• last").
		presses("ctrl+o").
		seesNo("words").
		sees("- last")
}

func TestThePreviewStartsWithTheFirstRow(t *testing.T) {
	p := post("a", 0)
	p.Body = "**Bold** first " + strings.Repeat("word ", 30) + "\n\n- last"
	newMachine(t, p).open(screen.ToEditor{Slug: "a"}).resize(140, 40).sees("• last", "Bold first")
}

func TestAnotherEditorTakesThePostAndGivesItBack(t *testing.T) {
	m := newMachine(t, post("a", 0, "x"))
	v := m.open(screen.ToEditor{Slug: "a"}).sees("Text of a")
	v.desktop.edit = strings.NewReplacer("On a", "a: b", "Text", "Words").Replace
	v.presses("ctrl+e").sees("line 2: invalid YAML")
	v.desktop.edit = strings.NewReplacer("a: b", "Mended\nweight: 3").Replace
	v.presses("e").sees("Mended", "Words of a").presses("ctrl+p y").ends()
	if got := m.post("a"); got.Extra != "weight: 3\n" || got.Tags[0] != "x" || !got.Date.Equal(post("a", 0).Date) {
		t.Errorf("got %+v", got)
	}
}

func TestUnsavedTextCanBeSeenInTheBrowser(t *testing.T) {
	m := newMachine(t)
	v := m.open(screen.ToEditor{}).presses("enter enter").types("*Hot*").presses("f5").sees("Opened in the browser")
	if got := <-v.desktop.browsed; !strings.HasPrefix(got, "file:///") || !holds(m.folders.Data, "<em>Hot</em>") {
		t.Errorf("opened %s", got)
	}
}

func TestKeysCanBeRebound(t *testing.T) {
	bindings, err := keys.Rebind(map[string]map[string][]string{"editor": {"save": {"Ctrl+K"}}})
	must(t, err)
	m := newMachine(t)
	m.keyMap = bindings
	v := m.open(screen.ToEditor{})
	v.types("A").sees("^k save").presses("ctrl+k").sees("Saved as a draft")
}

func TestClearingADateAheadIsNotTakenForScheduling(t *testing.T) {
	p := post("a", 0)
	p.Status, p.Date = model.Draft, p.Date.AddDate(900, 0, 0)
	v := newMachine(t, p).open(screen.ToEditor{Slug: "a"}).sees("Text of a")
	v.presses("ctrl+d down ctrl+a backspace ctrl+p").sees("Everyone who can read")
}

func TestTypingOnAnswersNoConflict(t *testing.T) {
	m := newMachine(t, post("a", 0))
	v := m.open(screen.ToEditor{Slug: "a"}).sees("Text of a")
	other := m.blog(model.DefaultOwner)
	edit, err := other.Edit(t.Context(), "a")
	must(t, err)
	edit.Post.Body = "From elsewhere"
	_, err = other.SaveEdit(t.Context(), edit)
	must(t, err)

	v.types("Mine ").presses("ctrl+s").types("and ").sees("save it again to choose").types("mat ")
	v.sees("Mine and mat Text").presses("ctrl+s").sees("From elsewhere").presses("m").sees("Saved, not yet")
	if !holds(filepath.Join(m.folders.Data, "history"), "From elsewhere") {
		t.Error("the version that gave way is lost")
	}
}

func TestKeysForAQuestionAreNotTypedIntoThePost(t *testing.T) {
	v := newMachine(t, post("a", 0)).open(screen.ToEditor{Slug: "a"}).presses("ctrl+p y") // before the post has loaded
	v.sees("Everyone who can read").presses("esc").sees("Text of a").seesNo("yText")
}

func TestASaveLeavesTheFailureOfAPublishOnScreen(t *testing.T) {
	m := newMachine(t)
	v := m.open(screen.ToEditor{}).types("Tea")
	m.down.Store(true)
	v.presses("ctrl+p y").sees("connection refused")
	m.down.Store(false)
	v.presses("ctrl+s").sees("Saved as a draft", "connection refused")
}

func TestAWriteThatFailsAfterTheTerminalHasGoneIsShownAtTheNextStart(t *testing.T) {
	m := newMachine(t, post("a", 0))
	v := m.open(screen.ToFeed{}).sees("On a")
	m.down.Store(true)
	v.presses("u y").end()
	m.down.Store(false)
	m.open(screen.ToFeed{}).sees("billet couldn't unpublish “On a”").end()
	m.open(screen.ToFeed{}).sees("On a").seesNo("unpublish “")
}
