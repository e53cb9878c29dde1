package settings

import (
	"context"
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"billet/internal/config"
	"billet/model"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/form"
)

func (s *settings) storeAction(a *keys.Action, name string) screen.Cmd {
	switch a {
	case keys.Open:
		return s.switchTo(name)
	case keys.TestStore:
		return s.probe(name)
	case keys.EditStore:
		return s.editStore(name)
	case keys.RemoveStore:
		return s.confirmForget(name)
	case keys.SideBySide:
		return s.withOther(name, screen.ToSideBySide{Other: name})
	case keys.CopyTo:
		return s.withOther(name, screen.ToTransfer{Kind: screen.CopyBlog, Other: name})
	case keys.DiffWith:
		return s.withOther(name, screen.ToTransfer{Kind: screen.DiffBlog, Other: name})
	case keys.MoveTo:
		return s.withOther(name, screen.ToTransfer{Kind: screen.MoveBlog, Other: name, Done: switchWanted{name}})
	}
	return nil
}

// withOther opens a route that needs a second store.
func (s *settings) withOther(name string, route screen.Route) screen.Cmd {
	if name == s.Blog.Name() {
		return screen.Notify("Choose a store other than the one in use")
	}
	return screen.Open{To: route}
}

// probe is what a store has answered. While it is blank, the answer is awaited.
type probe struct {
	answer  string
	failure error
	task    screen.Task
}

type probed struct {
	name, answer string
	err          error
}

func (p *probe) isBlank() bool { return p.answer == "" && p.failure == nil }

func (p *probe) take(msg probed) {
	p.answer = msg.answer
	p.failure = msg.err
}

// resetProbe returns a store's probe, blank, and drops any answer that is on its way.
func (s *settings) resetProbe(name string) *probe {
	if old := s.probes[name]; old != nil {
		old.task.Cancel()
	}
	s.probes[name] = &probe{}
	return s.probes[name]
}

func (s *settings) probe(name string) screen.Cmd {
	engines, url := s.Operator.Engines, s.Operator.URL(name)
	return s.resetProbe(name).task.Read(func(ctx context.Context) tea.Msg {
		info, latency, err := engines.Probe(ctx, name, url)
		server := strings.TrimSpace(info.Engine + " " + info.Version)
		answer := fmt.Sprintf("%s answered in %s. A save is %s.", server, text.Duration(latency), info.Durability)
		return probed{name, answer, err}
	})
}

type (
	// storeFilled is the form's answer. oldName is empty for a new store.
	storeFilled struct{ oldName, name, url string }
	// storeSaved says that the settings have it.
	storeSaved storeFilled
)

func (msg storeFilled) apply(c *config.Config) {
	delete(c.Stores, msg.oldName)
	c.Stores[msg.name] = msg.url
	if msg.oldName != "" && c.Store == msg.oldName {
		c.Store = msg.name
	}
}

func (s *settings) editStore(oldName string) screen.Cmd {
	title := "Add a store"
	name := form.NewField(s.Env, "Name", "", "what to call it")
	url := form.NewField(s.Env, "URL", "", "")
	url.Hide = passwordIn
	if oldName != "" {
		title = "Edit " + oldName
		url.Reset(s.Operator.URL(oldName))
	}
	if config.CheckName(oldName) == nil { // a store that was given as a URL has no name yet
		name.Reset(oldName)
	}
	var note []string
	for _, engine := range s.Operator.Engines {
		note = append(note, engine.Example)
	}
	note = append(note, "", "Add ?password_env=NAME to keep a password out of the settings.")
	operator := s.Operator
	return dialog.Fill(s.Env, dialog.Form{
		Title:  title,
		Note:   strings.Join(note, "\n"),
		Fields: []*form.Field{name, url},
		Parse: func() (tea.Msg, error) {
			return parseStore(operator, oldName, strings.TrimSpace(name.String()), strings.TrimSpace(url.String()))
		},
	})
}

func parseStore(operator *screen.Operator, oldName, name, url string) (storeFilled, error) {
	if _, taken := operator.Config.Stores[name]; taken && name != oldName {
		return storeFilled{}, fmt.Errorf("a store is called %q already", name)
	}
	_, address, urlErr := operator.Engines.Check(url)
	if err := errors.Join(config.CheckName(name), urlErr); err != nil {
		return storeFilled{}, err
	}
	return storeFilled{oldName, name, address.AbsoluteURL()}, nil
}

func (s *settings) tryEditedStore(msg storeSaved) screen.Cmd {
	s.chooseStore(msg.name)
	if msg.oldName == s.Blog.Name() {
		return s.switchTo(msg.name)
	}
	return s.probe(msg.name)
}

// passwordIn finds the password in a URL, also in one that is only half typed.
func passwordIn(url string) model.Span {
	_, rest, _ := strings.Cut(url, "://")
	colon := strings.IndexByte(rest, ':')
	if colon < 0 {
		return model.Span{}
	}
	end := strings.LastIndexByte(rest, '@')
	mayBePort := colon > 0 && strings.IndexAny(rest[colon+1:], "0123456789:") == 0
	if end < 0 && !mayBePort {
		end = len(rest)
	}
	if end < colon {
		return model.Span{}
	}
	offset := len(url) - len(rest)
	return model.Span{Start: offset + colon + 1, End: offset + end}
}

type forgetConfirmed struct{ name string }

func (msg forgetConfirmed) apply(c *config.Config) {
	delete(c.Stores, msg.name)
	if c.Store == msg.name {
		c.Store = ""
	}
}

func (s *settings) confirmForget(name string) screen.Cmd {
	switch name {
	case s.Blog.Name():
		return screen.Notify("Switch to another store first")
	case config.Local:
		return screen.Notify("The local store is always there")
	}
	words := fmt.Sprintf("billet will forget how to reach %s. What is stored there stays.", name)
	return dialog.Confirm(s.Env, "Forget a store", words, "forget it", forgetConfirmed{name})
}
