package ui

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/internal/config"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/storagetest"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

// confined are the actions that could reach beyond the test's folders, or take long.
var confined = map[*keys.Action]bool{
	keys.AddPhoto: true, keys.SavePhoto: true, keys.SaveResult: true, keys.Import: true,
	keys.AddStore: true, keys.EditStore: true,
}

var seed = flag.Uint64("seed", 9, "what the random input is drawn from")

var pastes = []string{
	"山川\r\n\t🍵", "\x1b[2J", "👨‍👩‍👧e\u0301", strings.Repeat("long", 100),
	"| a | b |\n|-|-|\n| 1 | 2 |\n\n- x[^1]\n\n[^1]: y", "\xff", "two",
}

// monkey gives a visit random input.
type monkey struct {
	*rand.Rand
	tried map[*keys.Action]bool
}

func newMonkey() monkey { return monkey{rand.New(rand.NewPCG(*seed, 9)), map[*keys.Action]bool{}} }

func oneOf[T any](m monkey, values ...T) T { return values[m.IntN(len(values))] }

func (m monkey) step(v *visit) {
	at := tea.Mouse{X: m.IntN(v.width + 1), Y: m.IntN(v.height + 1), Button: tea.MouseLeft}
	switch n := m.IntN(100); {
	case n < 3:
		v.resize(1+m.IntN(oneOf(m, 5, 40, 160)), 1+m.IntN(oneOf(m, 4, 20, 50)))
	case n < 7:
		v.send(tea.PasteMsg{Content: oneOf(m, pastes...)})
	case n < 11:
		wheel := tea.MouseWheelMsg{Button: tea.MouseWheelDown}
		v.send(oneOf[tea.Msg](m, tea.MouseClickMsg(at), tea.MouseMotionMsg(at), tea.MouseReleaseMsg(at), wheel))
	case n < 25:
		key := keyNamed(string(oneOf(m, []rune("yyysdkrotx é")...)))
		if !confined[v.env.KeyMap.Match(key, v.scope(), keys.Operator)] {
			v.send(key)
		}
	default:
		a := oneOf(m, v.env.KeyMap.Available(v.scope(), keys.Operator)...)
		seldom := a.Action == keys.Quit || a.Action == keys.Help
		if confined[a.Action] || seldom && n < 99 {
			return
		}
		m.tried[a.Action] = true
		v.presses(oneOf(m, a.Keys...))
		if a.Action == keys.Help {
			v.presses("esc") // it could run a confined action
		}
	}
}

// takeReplies lets the program go on for a moment, or not, as with someone who types ahead.
func (m monkey) takeReplies(v *visit, after func()) {
	for waiting := m.IntN(3) > 0; waiting; {
		select {
		case msg := <-v.replies:
			v.send(msg)
			after()
		case <-time.After(300 * time.Microsecond):
			waiting = false
		}
	}
}

func TestRandomInputBreaksNothing(t *testing.T) {
	for _, delay := range []time.Duration{0, 20 * time.Millisecond} {
		t.Run(fmt.Sprint("writes take ", delay), func(t *testing.T) {
			t.Chdir(t.TempDir())
			m := newMachine(t, manyPosts(60)...)
			addPeople(m)
			m.onPut(func(context.Context, []storage.PostWrite) error {
				time.Sleep(delay)
				return nil
			})
			monkey := newMonkey()
			v := m.open(screen.ToFeed{})
			for step := range storagetest.Sized(5000, 100_000) {
				if v.leaving || step%250 == 0 {
					v.endsWithoutAFault()
					v = m.open(screen.ToFeed{})
				}
				monkey.step(v)
				monkey.takeReplies(v, func() {})
				v.fitsItsTerminal(step)
			}
			if len(monkey.tried) < 80 {
				t.Errorf("only %d actions were tried", len(monkey.tried))
			}
		})
	}
}

func (v *visit) endsWithoutAFault() {
	v.end()
	if v.exitErr != nil && strings.Contains(v.exitErr.Error(), "billet has a fault") {
		v.Fatal(v.exitErr)
	}
}

func (v *visit) fitsItsTerminal(step int) {
	rows := strings.Split(v.View().Content, "\n")
	for _, row := range rows {
		if text.Width(row) > v.width || len(rows) > v.height || strings.Contains(row, "has a fault") {
			v.Fatalf("step %d: %dx%d shows %q in:\n%s", step, v.width, v.height, row, v.shown())
		}
	}
}

func addPeople(m *machine) {
	ctx := m.Context()
	store, _ := m.store()
	ann := model.Author{Handle: "ann", Name: "山川 🍵", Bio: strings.Repeat("Long. ", 50)}
	must(m, blog.NewAdmin(store).AddAuthor(ctx, ann))
	for _, pair := range [][2]string{{"ann", owner}, {owner, "ann"}} {
		b := m.blog(pair[0])
		_, err := b.People().Request(ctx, pair[1])
		must(m, err)
		_, err = b.Albums().AddPhoto(ctx, "Sea", "A wave", storagetest.Picture(1000))
		must(m, err)
	}
	_, err := m.folders.Change(func(c *config.Config) { c.Stores["other"] = "memory:" })
	must(m, err)
}

var (
	question = regexp.MustCompile(`(?s)╭─ (Delete|Unpublish|Publish) .*?“On (\w+)”`)
	refusal  = regexp.MustCompile(`refused-(\w+)`)
)

// The monkey confirms at most one write for each post, so the store in the end tells whether that one happened.
func TestEachConfirmedWriteHappensOrItsFailureIsShown(t *testing.T) {
	all := manyPosts(240)
	for i := 0; i < len(all); i += 3 {
		all[i].Unpublish()
	}
	m := newMachine(t, all...)
	var mu sync.Mutex
	luck := newMonkey()
	m.onPut(func(_ context.Context, writes []storage.PostWrite) error {
		mu.Lock()
		delay, refuse := luck.IntN(15), luck.IntN(4) == 0
		mu.Unlock()
		time.Sleep(time.Duration(delay) * time.Millisecond)
		if refuse {
			return fmt.Errorf("refused-%s", writes[0].Slug())
		}
		return nil
	})

	confirmed, told := map[string]string{}, map[string]bool{}
	note := func(shown string) {
		for _, match := range refusal.FindAllStringSubmatch(shown, -1) {
			told[match[1]] = true
		}
	}
	monkey := newMonkey()
	for range storagetest.Sized(40, 200) {
		v := m.open(screen.ToFeed{}).idles()
		for step := 0; step < 150 && !v.leaving; step++ {
			asked := question.FindStringSubmatch(v.shown())
			switch {
			case asked == nil:
				v.presses(oneOf(monkey, strings.Fields("down down pgdown pgdown enter right d esc esc u x p")...))
			case confirmed[asked[2]] != "":
				v.presses("n")
			default:
				confirmed[asked[2]] = asked[1]
				v.presses("y " + oneOf(monkey, "esc", "esc", "down", "enter", "q", "d"))
			}
			note(v.shown())
			monkey.takeReplies(v, func() { note(v.shown()) })
		}
		v.end()
		note(fmt.Sprint(v.exitErr))
	}

	b := m.blog(owner)
	for slug, verb := range confirmed {
		found, err := b.GetAll(t.Context(), []string{slug})
		must(t, err)
		post, exists := found[slug]
		happened := !exists
		if verb != "Delete" {
			happened = exists && post.Draft() == (verb == "Unpublish")
		}
		if !happened && !told[slug] {
			t.Errorf("%s %s: it didn't happen, and nothing said so", verb, slug)
		}
	}
	if len(confirmed) < 50 || len(told) < 5 {
		t.Errorf("only %d writes were confirmed, and %d failed", len(confirmed), len(told))
	}
}
