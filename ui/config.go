package ui

import (
	tea "charm.land/bubbletea/v2"

	"billet/internal/config"
	"billet/internal/history"
	"billet/internal/spell"
	"billet/storage/blog"
	"billet/ui/screen"
)

const changingSettings = "change the settings"

// configChanged is put into force by the root, even if the screen that asked for it has closed.
type configChanged struct {
	config config.Config
	reply  tea.Msg
}

func (m *Model) changeConfig(from *layer, cmd screen.ChangeConfig) {
	folders := m.env.Operator.Folders
	m.writeLocal(from, screen.WriteLocal{What: changingSettings, Run: func() screen.Outcome {
		c, err := folders.Change(cmd.Change)
		return configOutcome(c, err, cmd.Reply)
	}})
}

func configOutcome(c config.Config, err error, reply tea.Msg) screen.Outcome {
	if err != nil {
		return screen.Outcome{Err: err}
	}
	return screen.Outcome{Reply: configChanged{c, reply}}
}

func (m *Model) useConfig(c config.Config) {
	m.env.Operator.Config = c
	m.env.Speller = SpellerFor(c)
	m.themeSetting = c.Theme
	m.restyle()
}

// SpellerFor returns the speller that the settings ask for, or nil.
func SpellerFor(c config.Config) screen.Speller {
	if c.Spelling == "off" {
		return nil
	}
	return spell.New(c.Site.Language)
}

// switchStore closes every screen, so that nothing of the old store is left to
// show. The old store stays open until the writes to it have ended.
func (m *Model) switchStore(to screen.SwitchStore) {
	m.closeAll()
	m.releaseUnsaved()
	operator := m.env.Operator
	if old := operator.Store; old != to.Store {
		m.carryOut(m.own, screen.CloseStore(old))
	}

	operator.Store = to.Store.Following()
	m.env.History = history.OpenAsOperator(operator.Folders.Data, to.Author)
	m.env.History.Warn = m.alerts.warn
	m.env.Blog = blog.New(operator.Store, to.Author, m.env.History)
	m.env.Blog.CheckAuthorLater()
	m.env.Shared = false
	m.news.store = to.Store.Current()
	m.news.unread = 0
	m.onFeed = true

	name := m.news.store.Name
	m.carryOut(m.own, screen.Batch(screen.Open{To: screen.ToFeed{}}, screen.Notify("Now on "+name), m.readNews()))
	if _, named := operator.Config.Stores[name]; named && !to.Store.Address.InMemory() {
		m.changeConfig(m.own, screen.ChangeConfig{Change: func(c *config.Config) {
			c.Store = name
			c.Author = to.Author
		}})
	}
}
