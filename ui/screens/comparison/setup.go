// Package comparison has the screens that set up a comparison of stores and show it.
package comparison

import (
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/storage"
	"billet/storage/compare"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/list"
)

type setup struct {
	screen.Base
	operator *screen.Operator
	stores   []string
	ticked   map[string]bool
	workload compare.Workload
	own      bool
	cursor   list.Cursor
}

// New returns the screen on which a comparison is set up.
func New(env *screen.Env, operator *screen.Operator) screen.Screen {
	s := &setup{Base: screen.NewBase(env), operator: operator, stores: operator.Names(), ticked: map[string]bool{}, workload: compare.Default}
	if !slices.Contains(s.stores, memory) {
		s.stores = append(s.stores, memory)
	}
	// No server is written to unless it is ticked, or in use anyway.
	for _, name := range s.stores {
		address, _ := operator.Engines.Parse(operator.URL(name))
		s.ticked[name] = name == s.Blog.Name() || address.InFile() || name == memory && len(s.stores) <= 2
	}
	return s
}

const memory = "memory:"

// setting is one part of the workload. turn goes to its next value, or the one before.
type setting struct {
	label, value string
	turn         func(by int)
}

func choice[T comparable](label string, field *T, shown string, values ...T) setting {
	return setting{label, shown, func(by int) { *field = values[(slices.Index(values, *field)+by+len(values))%len(values)] }}
}

func (s *setup) settings() []setting {
	w, rate := &s.workload, "as many as each store takes"
	if w.Rate > 0 {
		rate = text.Number(w.Rate) + " operations a second"
	}
	return []setting{
		choice("Workload", &w.Mix, w.Mix, compare.Mixes...),
		choice("Texts", &s.own, map[bool]string{false: "made up", true: "your published posts"}[s.own], false, true),
		choice("Posts", &w.Posts, text.Number(w.Posts), 100, 300, 1000, 3000, 10_000, 100_000),
		choice("Clients", &w.Clients, fmt.Sprint(w.Clients), 1, 2, 4, 8, 16, 32, 64),
		choice("Duration", &w.Duration, w.Duration.String(), 2*time.Second, 8*time.Second, 30*time.Second, time.Minute, 5*time.Minute),
		choice("Rate", &w.Rate, rate, 0, 50, 100, 200, 500, 1000, 5000),
	}
}

func (s *setup) Layout() {
	n := len(s.stores) + len(s.settings())
	s.cursor.Fit(n, n)
}

func (s *setup) Scope() keys.Scope {
	return keys.Scope{Groups: []*keys.Group{keys.Setup, keys.Moving}, Hints: []*keys.Action{keys.Start, keys.Change, keys.Back}}
}

func (s *setup) Act(a *keys.Action) bool {
	by := map[*keys.Action]int{keys.Change: 1, keys.ChangeBack: -1}[a]
	switch i := s.cursor.Index; {
	case a == keys.Start:
		s.start()
	case by != 0 && i < len(s.stores):
		s.ticked[s.stores[i]] = !s.ticked[s.stores[i]]
	case by != 0:
		s.settings()[i-len(s.stores)].turn(by)
	default:
		return s.cursor.Act(a)
	}
	return true
}

func (s *setup) start() {
	var stores []*storage.Store
	for _, name := range slices.DeleteFunc(slices.Clone(s.stores), func(name string) bool { return !s.ticked[name] }) {
		store, err := s.operator.Dial(name)
		if err != nil {
			s.Fail(err)
			return
		}
		stores = append(stores, store)
	}
	w := s.workload
	if s.own {
		w.Own = s.Blog
	}
	if len(stores) == 0 {
		s.Notify("Tick a store first")
	} else {
		s.Push(newResults(s.Env, s.operator.Engines, stores, w))
	}
}

func (s *setup) Input(msg tea.Msg) { s.cursor.To(s.cursor.Index + list.Wheel(msg)) }

func (s *setup) View() screen.View {
	t := s.Theme
	_, width := s.Column()
	var rows []string
	add := func(i int, label, rest string) {
		style := text.Bold
		if i == s.cursor.Index {
			style = t.Title
		}
		rows = append(rows, s.Bar(i == s.cursor.Index)+text.Truncate(style.Paint(label)+rest, width-2))
	}
	for i, name := range s.stores {
		address, _ := s.operator.Engines.Parse(s.operator.URL(name))
		add(i, map[bool]string{false: "[ ] ", true: "[x] "}[s.ticked[name]]+text.Clean(name), "  "+t.Faint.Paint(text.Clean(address.String())))
	}
	rows = append(rows, "")
	for i, setting := range s.settings() {
		add(len(s.stores)+i, text.Fit(setting.label, 11), setting.value)
	}
	note := s.workload.Creates()
	if len(s.stores) <= 2 {
		note += " To compare Redis, Cassandra or another server, add it in Settings first."
	}
	rows = append(append(rows, ""), text.Indent(text.Plain(note, t.Faint).Wrap(width-2), 2)...)
	rows = rows[max(0, min(len(rows), s.cursor.Index+3-s.Height+screen.HeaderRows)):]
	return screen.View{Rows: append(s.Header("Compare stores", ""), s.Clipped(text.Indent(rows, screen.Margin))...)}
}
