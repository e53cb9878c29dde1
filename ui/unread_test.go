package ui

import (
	"testing"
	"testing/synctest"
	"time"

	"billet/model"
	"billet/storage/blog"
	"billet/storage/storagetest"
	"billet/ui/screen"
)

// runsFor lets the program go on for some time. It is for the clock of testing/synctest.
func (v *visit) runsFor(d time.Duration) *visit {
	for over := time.After(d); ; {
		select {
		case msg := <-v.replies:
			v.send(msg)
		case <-over:
			return v
		}
	}
}

func (m *machine) addAuthors(handles ...string) {
	store, _ := m.store()
	for _, handle := range handles {
		must(m, blog.NewAdmin(store).AddAuthor(m.Context(), model.Author{Handle: handle}))
	}
}

func (m *machine) request(from, to string) {
	_, err := m.blog(from).People().Request(m.Context(), to)
	must(m, err)
}

func TestARequestStaysUnreadWhilePeopleIsCovered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMachine(t)
		m.addAuthors("ann", "bob")
		v := m.openAs("ann", screen.ToPeople{}).sees("@bob").presses("enter").sees("Albums")
		m.request("bob", "ann")
		v.runsFor(time.Minute).sees("1 new")
		v.presses("q").sees("wants to be").seesNo("1 new")
	})
}

func TestACommentStaysUnreadWhileItsThreadIsCovered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMachine(t)
		m.addAuthors("ann", "bob")
		m.request("ann", "bob")
		m.request("bob", "ann")
		write := func(words string) {
			_, err := m.blog("bob").Comments().Add(t.Context(), blog.WallOf("ann"), storagetest.Note(words))
			must(t, err)
		}
		write("First")
		v := m.openAs("ann", screen.ToThread{Thread: blog.WallOf("ann")}).sees("First").presses("a").sees("Albums")
		write("Second")
		v.resize(100, 30).runsFor(time.Minute).sees("1 new")
		v.presses("q").sees("Second").seesNo("1 new")
	})
}

func TestTheFriendsFeedEmptiesWithTheLastFriend(t *testing.T) {
	m := newMachine(t, post("strangers", 500))
	m.addAuthors("ann", "bob")
	m.request("ann", "bob")
	m.request("bob", "ann")
	_, err := m.blog("bob").AddAll(t.Context(), manyPosts(100))
	must(t, err)
	v := m.openAs("ann", screen.ToFeed{Friends: true}).sees("On p000", "@ann").presses("a").sees("Albums")
	v.presses("x y").sees("Removed").presses("q G G G").sees("No friend of yours").seesNo("On ")
}
