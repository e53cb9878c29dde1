// Package comparison has the screens that hold stores against each other: the
// setup and results of a measurement, and two stores side by side.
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

const memory = "memory:"

// setup lists the stores, and then the parts of the workload.
type setup struct {
	*screen.Env
	stores   []string
	ticked   map[string]bool
	workload compare.Workload
	// ownPosts takes the texts from the blog in use.
	ownPosts bool
	cursor   list.Cursor
}

// New returns the screen on which a comparison is set up.
func New(env *screen.Env) screen.Screen {
	s := &setup{Env: env, stores: env.Operator.Names(), ticked: map[string]bool{}, workload: compare.Default}
	if !slices.Contains(s.stores, memory) {
		s.stores = append(s.stores, memory)
	}
	// No server is written to unless it is ticked, or in use anyway.
	for _, name := range s.stores {
		s.ticked[name] = name == s.Blog.Name() || s.addressOf(name).InFile() || name == memory && len(s.stores) <= 2
	}
	return s
}

func (s *setup) addressOf(name string) storage.Address {
	address, _ := s.Operator.Engines.Parse(s.Operator.URL(name)) // a bad one is refused at the start
	return address
}

// setting is one part of the workload. turn goes to its next value, or the one before.
type setting struct {
	label, value string
	turn         func(by int)
}

func oneOf[T comparable](label string, field *T, shown string, values ...T) setting {
	turn := func(by int) { *field = values[(slices.Index(values, *field)+by+len(values))%len(values)] }
	return setting{label, shown, turn}
}

func (s *setup) settings() []setting {
	w := &s.workload
	texts := "made up"
	if s.ownPosts {
		texts = "your published posts"
	}
	rate := "as many as each store takes"
	if w.Rate > 0 {
		rate = text.Number(w.Rate) + " operations a second"
	}
	durations := []time.Duration{2 * time.Second, 8 * time.Second, 30 * time.Second, time.Minute, 5 * time.Minute}
	return []setting{
		oneOf("Workload", &w.Mix, w.Mix, compare.Mixes...),
		oneOf("Texts", &s.ownPosts, texts, false, true),
		oneOf("Posts", &w.Posts, text.Number(w.Posts), 100, 300, 1000, 3000, 10_000, 100_000),
		oneOf("Clients", &w.Clients, fmt.Sprint(w.Clients), 1, 2, 4, 8, 16, 32, 64),
		oneOf("Duration", &w.Duration, w.Duration.String(), durations...),
		oneOf("Rate", &w.Rate, rate, 0, 50, 100, 200, 500, 1000, 5000),
	}
}

func (s *setup) Init() screen.Cmd {
	rows := len(s.stores) + len(s.settings())
	s.cursor.Fit(rows, rows)
	return nil
}

func (s *setup) Update(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case *keys.Action:
		return s.act(msg)
	case tea.MouseMsg:
		s.cursor.To(s.cursor.Index + list.Wheel(msg))
	}
	return nil
}

func (s *setup) act(a *keys.Action) screen.Cmd {
	switch a {
	case keys.Back:
		return screen.Close{}
	case keys.Start:
		return s.start()
	case keys.Change:
		s.change(1)
	case keys.ChangeBack:
		s.change(-1)
	default:
		s.cursor.Move(a)
	}
	return nil
}

func (s *setup) change(by int) {
	row := s.cursor.Index
	if row < len(s.stores) {
		s.ticked[s.stores[row]] = !s.ticked[s.stores[row]]
	} else {
		s.settings()[row-len(s.stores)].turn(by)
	}
}

func (s *setup) start() screen.Cmd {
	var stores []*storage.Store
	for _, name := range s.stores {
		if !s.ticked[name] {
			continue
		}
		store, err := s.Operator.Dial(name)
		if err != nil {
			return screen.Fail{Err: err}
		}
		stores = append(stores, store)
	}
	if len(stores) == 0 {
		return screen.Notify("Tick a store first")
	}
	workload := s.workload
	if s.ownPosts {
		workload.Own = s.Blog
	}
	return screen.Push{Screen: &results{Env: s.Env, stores: stores, workload: workload}}
}

func (s *setup) Keys() keys.Scope {
	return keys.Scope{
		Groups: []*keys.Group{keys.Setup, keys.Moving},
		Hints:  []*keys.Action{keys.Start, keys.Change, keys.Back},
	}
}

func (s *setup) View() screen.View {
	_, width := s.Column()
	row := func(i int, label, rest string) string {
		chosen := i == s.cursor.Index
		return s.Bar(chosen) + text.Truncate(s.Label(chosen).Paint(label)+rest, width-2)
	}
	var rows []string
	for i, name := range s.stores {
		box := "[ ] "
		if s.ticked[name] {
			box = "[x] "
		}
		address := s.Theme.Faint.Paint(text.Clean(s.addressOf(name).String()))
		rows = append(rows, row(i, box+text.Clean(name), "  "+address))
	}
	rows = append(rows, "")
	for i, setting := range s.settings() {
		rows = append(rows, row(len(s.stores)+i, text.Fit(setting.label, 11), setting.value))
	}
	note := s.workload.Creates()
	if len(s.stores) <= 2 {
		note += " To compare Redis, Cassandra or another server, add it in Settings first."
	}
	rows = append(rows, "")
	rows = append(rows, text.Indent(text.Plain(note, s.Theme.Faint).Wrap(width-2), 2)...)

	scrolled := max(0, s.cursor.Index+3-(s.Height-screen.HeaderRows))
	rows = text.Indent(rows[min(len(rows), scrolled):], screen.Margin)
	return screen.View{Rows: append(s.Header("Compare stores", ""), s.Clipped(rows)...)}
}
