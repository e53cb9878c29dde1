// Package settings is the screen on which the operator chooses a store, and the rest.
package settings

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/internal/config"
	"billet/model"
	"billet/storage"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/list"
)

// settings lists the stores, then the options, and last the author.
type settings struct {
	*screen.Env
	cursor list.Cursor
	// probes holds what each store last answered, by name.
	probes map[string]*probe
	// candidate is the connection to a store that is about to come into use, if any.
	candidate                 *storage.Store
	switching, listingAuthors screen.Task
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

func (o option) takeNextValue(c *config.Config) {
	field := o.field(c)
	*field = o.values[(slices.Index(o.values, *field)+1)%len(o.values)]
}

// New returns the settings screen.
func New(env *screen.Env) screen.Screen { return &settings{Env: env, probes: map[string]*probe{}} }

func (s *settings) Init() screen.Cmd {
	s.chooseStore(s.Blog.Name())
	return nil
}

func (s *settings) fit() {
	rows := len(s.Operator.Names()) + len(options) + 1
	s.cursor.Fit(rows, rows)
}

func (s *settings) chooseStore(name string) {
	s.fit()
	s.cursor.To(slices.Index(s.Operator.Names(), name))
}

func (s *settings) Update(msg tea.Msg) screen.Cmd {
	s.fit() // the root may have changed the settings
	switch msg := msg.(type) {
	case *keys.Action:
		return s.act(msg)
	case tea.MouseMsg:
		s.cursor.To(s.cursor.Index + list.Wheel(msg))
	case screen.Closed:
		return s.dropCandidate()

	case probed:
		s.probes[msg.name].take(msg)
	case storeFilled:
		return screen.ChangeConfig{Change: msg.apply, Reply: storeSaved(msg)}
	case storeSaved:
		return s.tryEditedStore(msg)
	case forgetConfirmed:
		return screen.ChangeConfig{Change: msg.apply}

	case switchWanted:
		return s.switchTo(msg.name)
	case candidateAnswered:
		return s.offerCandidate(msg)
	case copyFirstWanted:
		done := switchConfirmed{s.Blog.Me()}
		return screen.Open{To: screen.ToTransfer{Kind: screen.CopyBlog, Other: msg.name, Done: done}}
	case switchConfirmed:
		return s.useCandidate(msg.author)

	case authorsLoaded:
		return s.pickAuthor(msg)
	case newAuthorWanted:
		return dialog.FillAuthor(s.Env, "Add an author", model.Author{})
	case dialog.AuthorFilled:
		return screen.Enqueue{Write: addAuthor{Store: s.Operator.Store, Author: msg.Author}}
	case authorAdded:
		return s.loadAuthors()
	case authorPicked:
		return screen.ChangeConfig{Change: msg.apply, Reply: authorSaved(msg)}
	case authorSaved:
		return screen.SwitchStore{Store: s.Operator.Store, Author: msg.handle}
	}
	return nil
}

func (s *settings) act(a *keys.Action) screen.Cmd {
	stores, row := s.Operator.Names(), s.cursor.Index
	switch {
	case a == keys.Back:
		return screen.Close{}
	case a == keys.AddStore:
		return s.editStore("")
	case a == keys.CompareStores:
		return screen.Open{To: screen.ToCompare{}}
	case a != keys.Open && keys.Moving.Has(a):
		s.cursor.Move(a)
	case row < len(stores):
		return s.storeAction(a, stores[row])
	case a == keys.Open && row < len(stores)+len(options):
		return screen.ChangeConfig{Change: options[row-len(stores)].takeNextValue}
	case a == keys.Open:
		return s.loadAuthors()
	}
	return nil
}
