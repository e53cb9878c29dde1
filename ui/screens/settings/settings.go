// Package settings is the screen on which the operator chooses a store, and the rest.
package settings

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/internal/config"
	"billet/storage"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/list"
)

type settings struct {
	screen.Base
	operator *screen.Operator
	cursor   list.Cursor
	// tests holds what each store last answered, by name.
	tests     map[string]*test
	switching screen.Task
	dialled   []*storage.Store
}

// option is a setting with few values, which Enter goes through.
type option struct {
	label  string
	values []string
	field  func(*config.Config) *string
	note   string
}

var options = []option{
	{"Theme", config.Themes, func(c *config.Config) *string { return &c.Theme }, "auto asks the terminal"},
	{"Editor", config.Editors, func(c *config.Config) *string { return &c.Editor }, "external is $VISUAL or $EDITOR"},
	{"Spelling", config.Spellings, func(c *config.Config) *string { return &c.Spelling }, "needs hunspell"},
}

// New returns the settings screen.
func New(env *screen.Env, operator *screen.Operator) screen.Screen {
	s := &settings{Base: screen.NewBase(env), operator: operator, tests: map[string]*test{}}
	s.cursor.Index = max(0, slices.Index(s.operator.Names(), s.Blog.Name()))
	return s
}

func (s *settings) Layout() {
	s.cursor.Fit(len(s.operator.Names())+len(options)+1, len(s.operator.Names())+len(options)+1)
}

func (s *settings) Scope() keys.Scope {
	return keys.Scope{
		Groups: []*keys.Group{keys.Stores, keys.Moving},
		Hints:  []*keys.Action{keys.Open, keys.AddStore, keys.TestStore, keys.CopyTo, keys.CompareStores, keys.SideBySide, keys.EditStore, keys.RemoveStore, keys.Back},
	}
}

func (s *settings) Act(a *keys.Action) bool {
	switch stores := s.operator.Names(); {
	case a == keys.AddStore:
		s.editStore("")
	case a == keys.CompareStores:
		s.Go(screen.ToCompare{})
	case s.cursor.Act(a):
	case s.cursor.Index < len(stores):
		return s.storeAct(a, stores[s.cursor.Index])
	case a == keys.Open && s.cursor.Index == len(stores)+len(options):
		s.pickAuthor()
	case a == keys.Open:
		o := options[s.cursor.Index-len(stores)]
		next := o.values[(slices.Index(o.values, *o.field(&s.operator.Config))+1)%len(o.values)]
		s.change(func(c *config.Config) { *o.field(c) = next }, func() {})
	default:
		return false
	}
	return true
}

func (s *settings) Input(msg tea.Msg) { s.cursor.To(s.cursor.Index + list.Wheel(msg)) }

// change writes the settings and puts them into force.
func (s *settings) change(change func(*config.Config), then func()) {
	folders := s.operator.Folders
	screen.Load(&s.Base, new(screen.Task), func(context.Context) (config.Config, error) { return folders.Change(change) }, func(c config.Config) {
		s.Go(screen.ToConfig{Config: c})
		then()
	})
}

func (s *settings) View() screen.View {
	t, width := s.Theme, min(s.Inner(), 100)-2
	rows, chosenEnd := []string{t.Faint.Paint("  Stores"), ""}, 0
	add := func(i int, label, beside string, below ...string) {
		style := text.Bold
		if i == s.cursor.Index {
			style = t.Title
		}
		for _, row := range append([]string{style.Paint(label) + beside}, below...) {
			rows = append(rows, s.Bar(i == s.cursor.Index)+text.Truncate(row, width))
		}
		if i == s.cursor.Index {
			chosenEnd = len(rows)
		}
	}
	stores := s.operator.Names()
	for i, name := range stores {
		inUse := ""
		if name == s.Blog.Name() {
			inUse = t.Accent.Paint("  in use")
		}
		add(i, text.Clean(name), inUse, s.describe(name, width)...)
		rows = append(rows, "")
	}
	rows = append(rows, t.Faint.Paint("  Preferences"), "")
	for i, o := range options {
		add(len(stores)+i, text.Fit(o.label, 11), text.Fit(*o.field(&s.operator.Config), 11)+t.Faint.Paint(o.note))
	}
	add(len(stores)+len(options), text.Fit("Author", 11), text.Fit(s.Blog.Me(), max(11, len(s.Blog.Me())+1))+t.Faint.Paint("for a store that several people share"))
	rows = rows[min(len(rows), max(0, chosenEnd+1-s.Height+screen.HeaderRows)):]
	return screen.View{Rows: append(s.Header("Settings", ""), s.Clipped(text.Indent(rows, screen.Margin))...)}
}
