package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"billet/model"
	"billet/storage/storagetest"
	"billet/ui/screen"
)

func (v *visit) addsStore(name, url string) *visit {
	return v.presses("a").types(name).presses("enter").types(url).presses("enter")
}

func TestSwitchingStores(t *testing.T) {
	m := newMachine(t, manyPosts(3)...)
	v := m.open(screen.ToFeed{}).sees("On p000").presses("s").resize(100, 40)
	v.addsStore("far", "silent://me:s3cret@far").sees("Connecting…")
	if strings.Contains(v.shown(), "s3cret") {
		t.Error("the password shows")
	}
	v.presses("enter")
	v.presses("?").sees("Add a store").presses("esc").sees("no answer within", "local  in use") // keys work meanwhile

	v.addsStore("second", "sqlite:"+filepath.Join(t.TempDir(), "b.db")).
		sees("SQLite").
		presses("enter").
		sees("second is empty").
		presses("c").
		sees("Now on second", "On p000")
	v.presses("x y").
		sees("Deleted").
		presses("s g v").
		sees("missing", "On p000").
		presses("t").
		sees("differs").
		presses("q d").
		sees("post p000 is only in local")
	v.presses("esc").
		addsStore("brief", "memory:").
		sees("memory answered").
		presses("enter").
		sees("Now on brief", "Nothing has been published").
		end()
	m.open(screen.ToFeed{}).sees(" second ", "2 posts")
}

func TestAStoreThatIsDownAtTheStartIsWaitedFor(t *testing.T) {
	m := newMachine(t, post("a", 0))
	m.down.Store(true)
	v := m.open(screen.ToFeed{}).sees("connection refused", "Settings and stores")
	m.down.Store(false)
	v.sees("On a")
}

func TestImportingAndComparing(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "soup.md"), []byte("# Soup\n\nHot."), 0o600))
	v := newMachine(
		t,
	).open(screen.ToFeed{}).
		presses("I").
		types(dir).
		presses("enter").
		sees("1 added").
		presses("enter").
		sees("Soup", "1 post")
	v.presses("C").
		sees("scratch blog", "add it in Settings").
		presses("down down down right down down down left enter").
		sees("first page", "answers that were compared are the same")
	v.presses("s ctrl+u").types(filepath.Join(dir, "result.json")).presses("enter").sees("Saved")
	if !holds(dir, `"answers_checked"`) {
		t.Error("the result wasn't saved")
	}
}

func TestFriendsShareWhatAStrangerCannotSee(t *testing.T) {
	m := newMachine(t)
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("wave.png", storagetest.Picture(5000), 0o600))
	setup := m.open(screen.ToFeed{}).sees("Nothing has been").seesNo("inbox").presses("s G enter")
	for _, handle := range []string{"ann", "bob", "cat"} {
		setup.sees("Write as").
			types("add an").
			presses("enter").
			types(handle).
			presses("enter enter").
			types("2000").
			presses("enter enter").
			sees("Added " + handle)
	}
	ann, bob, cat := m.openAs(
		"ann",
		screen.ToFeed{},
	), m.openAs(
		"bob",
		screen.ToFeed{},
	), m.openAs(
		"cat",
		screen.ToFeed{},
	)

	bob.sees("@bob").presses("P").sees("@ann").presses("f").sees("has your request")
	ann.sees("1 new").
		presses("i").
		sees("Friend requests").
		presses("down down enter").
		sees("wants to be").
		presses("a").
		sees("You are friends").
		presses("q q m").
		sees("Albums")
	ann.presses("G enter").
		sees("no albums").
		presses("n").
		types("Sea").
		presses("enter").
		sees("@ann  ·").
		presses("enter").
		sees("no photos").
		presses("a").
		sees("wave.png").
		presses("enter").
		types("A wave").
		presses("enter").
		sees("1/1", "A wave")
	ann.presses("q q q n").
		types("Trip").
		presses("enter enter f6").
		sees("Sea").
		presses("enter").
		sees("1/1").
		presses("enter").
		sees("![A wave](photo-").
		presses("ctrl+p y").
		sees("Published")

	bob.presses("q i").
		sees("2 new").
		presses("G enter").
		sees("Sea").
		presses("enter").
		until("the photo", func() bool { return len(bob.View().Images) == 1 })
	bob.presses("q q q f").
		sees("Trip").
		presses("enter").
		sees("opens the comments").
		presses("c c").
		types("**Lovely**").
		presses("ctrl+s").
		sees("Sent", "Lovely")
	bob.presses("q a").
		sees("this year", "Wall").
		presses("down enter c").
		types("Hello").
		presses("ctrl+s").
		sees("Sent").
		seesNo(" new")
	ann.sees("2 new").
		presses("i").
		sees("Comments on").
		presses("enter").
		sees("from bob").
		presses("enter").
		sees("Lovely").
		presses("q q down enter").
		sees("Hello").
		presses("x y").
		sees("Nobody has").
		seesNo(" new")

	cat.sees("@cat", "Nothing has").
		presses("r").
		sees("Trip").
		presses("a").
		sees("Only friends can see").
		seesNo("this year").
		seesNo("Wall")
	cat.presses("q enter").
		sees("Lovely").
		presses("l enter").
		until("the post's image", func() bool { return len(cat.View().Images) == 1 })
	if _, err := m.blog("cat").
		Albums().
		List(t.Context(), "ann"); err == nil ||
		m.post("trip").Owner == model.DefaultOwner {
		t.Error("a stranger got in")
	}
}
