package ui

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/internal/config"
	"billet/model"
	"billet/storage/blog"
	"billet/storage/storagetest"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

// confined are the actions that could reach beyond the test's folders, or take long.
var confined = map[*keys.Action]bool{keys.AddPhoto: true, keys.SavePhoto: true, keys.SaveResult: true, keys.Import: true, keys.AddStore: true, keys.EditStore: true}

var seed = flag.Uint64("seed", 9, "what the random input is drawn from")

func TestRandomInputBreaksNothing(t *testing.T) {
	steps := storagetest.Sized(6000, 100_000)
	t.Chdir(t.TempDir())
	m := newMachine(t, manyPosts(60)...)
	must(t, storeWithPeople(m))
	random := rand.New(rand.NewPCG(*seed, 9))
	pastes := []string{"山川\r\n\t🍵", "\x1b[2J", "👨‍👩‍👧e\u0301", strings.Repeat("long", 100), "| a | b |\n|-|-|\n| 1 | 2 |\n\n- x[^1]\n\n[^1]: y", "\xff", "two"}
	seen := map[*keys.Action]bool{}
	v := m.open(screen.ToFeed{})
	for step := range steps {
		if v.quit || step%400 == 0 {
			v.end()
			v = m.open(screen.ToFeed{})
		}
		at := tea.Mouse{X: random.IntN(v.width + 1), Y: random.IntN(v.height + 1), Button: tea.MouseLeft}
		switch n := random.IntN(100); {
		case n < 3:
			v.resize(1+random.IntN([]int{5, 40, 160}[n]), 1+random.IntN([]int{4, 20, 50}[random.IntN(3)]))
		case n < 7:
			v.send(tea.PasteMsg{Content: pastes[random.IntN(len(pastes))]})
		case n < 11:
			v.send([]tea.Msg{tea.MouseClickMsg(at), tea.MouseMotionMsg(at), tea.MouseReleaseMsg(at), tea.MouseWheelMsg{Button: tea.MouseWheelDown}}[n-7])
		case n < 25:
			if key := keyNamed(string("yyysdkrotx é"[random.IntN(11)])); !confined[v.env.Keys.Match(key, v.scope(), keys.Operator)] {
				v.send(key)
			}
		default:
			bindings := v.env.Keys.Bindings(v.scope(), keys.Operator)
			if b := bindings[random.IntN(len(bindings))]; !confined[b.Action] && (b.Action != keys.Quit && b.Action != keys.Help || n == 99) {
				seen[b.Action] = true
				if v.presses(b.Keys[random.IntN(len(b.Keys))]); b.Action == keys.Help {
					v.presses("esc") // it could run a confined action
				}
			}
		}
		for waiting := random.IntN(3) > 0; waiting; {
			select {
			case msg := <-v.replies:
				v.send(msg)
			case <-time.After(300 * time.Microsecond):
				waiting = false
			}
		}
		rows := strings.Split(v.View().Content, "\n")
		for _, row := range rows {
			if text.Width(row) > v.width || len(rows) > v.height {
				t.Fatalf("step %d: %T overflows %dx%d with %q", step, v.front(), v.width, v.height, row)
			}
		}
	}
	if t.Logf("%d actions were tried", len(seen)); len(seen) < 80 {
		t.Errorf("only %d actions were tried", len(seen))
	}
}

func storeWithPeople(m *machine) error {
	ctx := m.Context()
	store, _ := m.store()
	must(m, blog.NewAdmin(store).AddAuthor(ctx, model.Author{Handle: "ann", Name: "山川 🍵", Bio: strings.Repeat("Long. ", 50)}))
	for _, b := range []struct{ me, other string }{{"ann", model.DefaultOwner}, {model.DefaultOwner, "ann"}} {
		_, err := m.blog(b.me).People().Request(ctx, b.other)
		must(m, err)
		_, err = m.blog(b.me).Albums().AddPhoto(ctx, "Sea", "A wave", storagetest.Picture(1000))
		must(m, err)
	}
	_, err := m.folders.Change(func(c *config.Config) { c.Stores["other"] = "memory:" })
	return err
}
