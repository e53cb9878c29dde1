package ui

import (
	"errors"
	"path/filepath"
	"testing"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
	"billet/storage/migrate"
	"billet/storage/storagetest"
	"billet/ui/screen"
)

func TestTheHistoryBringsAPostBackWhole(t *testing.T) {
	for keys, public := range map[string]bool{"r y": true, "enter enter": false} {
		m := newMachine(t, post("a", 0))
		b := m.blog(model.DefaultOwner)
		thread := blog.CommentsOn(m.post("a").Head)
		_, err := b.Comments().Add(t.Context(), thread, storagetest.Note("Yes"))
		must(t, err)
		v := m.open(screen.ToFeed{}).sees("On a").presses("x y").sees("Deleted").presses("H").sees("in the trash")
		if public {
			v.presses(keys).sees("Brought back, and public")
		} else {
			v.presses("enter").sees("This version").presses("enter").sees("unsaved")
		}
		notes, err := b.Comments().Page(t.Context(), thread, "", 10)
		if m.post("a").Draft() == public || len(notes) != 1 || err != nil {
			t.Errorf("%s: got %+v with %v, %v", keys, m.post("a").Head, notes, err)
		}
	}
}

func TestDiscardingANewPostRemovesItsPhoto(t *testing.T) {
	m := newMachine(t)
	_, err := m.blog(model.DefaultOwner).Albums().AddPhoto(t.Context(), "Sea", "", storagetest.Picture(1000))
	must(t, err)
	v := m.open(screen.ToFeed{}).
		presses("n").
		types("Trip").
		presses("enter enter f6").
		sees("Sea").
		presses("enter").
		sees("1/1")
	v.presses("enter").sees("](photo-").presses("esc d").sees("Nothing has been").end()
	store, _ := m.store()
	if problems, err := blog.NewAdmin(store).Check(t.Context(), nil, nil); len(problems) > 0 || err != nil {
		t.Errorf("got %v, %v", problems, err)
	}
	m.open(screen.ToFeed{}).presses("H").sees("image photo-", "in the trash")
}

func TestAnAuthorWithoutAnAccountPublishesNothing(t *testing.T) {
	m := newMachine(t)
	v := m.open(screen.ToFeed{}).sees("Nothing has been")
	v.switchStore(screen.SwitchStore{Store: v.env.Operator.Store, Author: "typo"})
	v.presses("n").types("Tea").presses("ctrl+p y").sees(`no author "typo"`, "unsaved")
	if _, err := m.blog("typo").Get(t.Context(), "tea"); !errors.Is(err, storage.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestAnOpenEditorFollowsAMove(t *testing.T) {
	m := newMachine(t, post("a", 0))
	v := m.open(screen.ToEditor{Slug: "a"}).sees("Text of a").types("Later ")
	from, _ := m.store()
	to, err := m.engines.Dial("", "sqlite:"+filepath.Join(t.TempDir(), "b.db"), blog.Recover)
	must(t, err)
	defer to.Close()
	plan, err := migrate.PlanMove(t.Context(), from, to, false, nil)
	must(t, err)
	_, err = plan.Run(t.Context(), change.NoTrash, nil)
	must(t, err)
	v.until("the settings to follow", func() bool { return v.env.Operator.Config.Store == "sqlite" })
	v.presses("ctrl+p y").ends()
	if got, err := blog.New(to, "", nil).Get(t.Context(), "a"); got.Body != "Later Text of a" || err != nil {
		t.Errorf("got %q, %v", got.Body, err)
	}
}

func TestALargeRenameIsOneRowOfTheHistoryAndCanBeUndone(t *testing.T) {
	m := newMachine(t, manyPosts(20)...)
	v := m.open(screen.ToFeed{}).presses("t").sees("5 tags").types("two0").presses("ctrl+r").types("new")
	v.presses("enter").sees("replace 10 posts").presses("y").sees("Renamed on 10 posts").presses("esc")
	v.sees("On p000").presses("u y").sees("Now a draft")
	v.presses("H").sees("10 posts: rename of").presses("down enter").sees("On p000", "On p018").presses("esc")
	v.sees("10 posts: rename of").presses("r y").sees("On p000: it has changed since")
	if !m.post("p002").HasTag("two0") || !m.post("p000").Draft() {
		t.Errorf("got %+v and %+v", m.post("p002").Head, m.post("p000").Head)
	}
}
