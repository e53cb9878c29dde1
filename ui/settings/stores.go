package settings

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"billet/internal/config"
	"billet/model"
	"billet/storage"
	"billet/ui/dialog"
	"billet/ui/form"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

// test is what a store answered.
type test struct {
	screen.Task
	answer  string
	failure error
}

// stores names those in the settings, and the one in use if --store gave its URL.
func (s *settings) stores() []string {
	names := s.operator.Config.Names()
	if !slices.Contains(names, s.Blog.Name()) {
		names = append(names, s.Blog.Name())
	}
	return names
}

func (s *settings) url(name string) string {
	if url, ok := s.operator.Config.Stores[name]; ok {
		return url
	}
	return s.operator.Store.Address.URL()
}

func (s *settings) describe(name string, width int) []string {
	t := s.Theme
	address, err := storage.ParseAddress(s.url(name))
	rows := []string{t.Faint.Paint(text.Clean(address.String()))}
	switch result := s.tests[name]; {
	case err != nil:
		return text.Plain(err.Error(), t.Bad).Wrap(width)
	case result == nil:
	case result.failure != nil:
		rows = append(rows, text.Plain(text.Clean(strings.TrimPrefix(result.failure.Error(), name+": ")), t.Bad).Wrap(width)...)
	case result.answer == "":
		rows = append(rows, "Connecting…")
	default:
		rows = append(rows, text.Plain(text.Clean(result.answer), t.Good).Wrap(width)...)
	}
	return rows
}

func (s *settings) storeAct(a *keys.Action, name string) bool {
	switch a {
	case keys.Open:
		s.switchTo(name)
	case keys.TestStore:
		s.test(name)
	case keys.EditStore:
		s.editStore(name)
	case keys.RemoveStore:
		s.removeStore(name)
	default:
		return false
	}
	return true
}

func (s *settings) test(name string) {
	engines, url, result := s.operator.Engines, s.url(name), &test{}
	s.tests[name] = result
	screen.Run(&s.Base, &result.Task, func(ctx context.Context) (string, error) {
		info, latency, err := engines.Probe(ctx, name, url)
		return fmt.Sprintf("%s answered in %s. A save is %s.", strings.TrimSpace(info.Engine+" "+info.Version), text.Duration(latency), info.Durability), err
	}, func(answer string, err error) { result.answer, result.failure = answer, err })
}

// switchTo leaves the store in use as it is until the other has answered.
func (s *settings) switchTo(name string) {
	engines, url, result := s.operator.Engines, s.url(name), &test{}
	if address, _ := storage.ParseAddress(url); name == s.Blog.Name() && address.URL() == s.operator.Store.Address.URL() && !s.Blog.Down() {
		s.Notify(name + " is in use")
		return
	}
	for other, t := range s.tests {
		if t.answer == "" && t.failure == nil && !t.Busy() { // a switch that this one replaces
			delete(s.tests, other)
		}
	}
	s.tests[name] = result
	screen.Run(&s.Base, &s.switching, func(ctx context.Context) (*storage.Store, error) { return engines.Open(ctx, name, url) }, func(store *storage.Store, err error) {
		if result.failure = err; err == nil {
			s.Go(screen.ToStore{Store: store, Author: s.Blog.Me()})
		}
	})
}

// passwordIn finds the password in a URL, also in one that is only half typed.
func passwordIn(url string) model.Span {
	_, rest, _ := strings.Cut(url, "://")
	colon, at := strings.IndexByte(rest, ':'), strings.LastIndexByte(rest, '@')
	if at < 0 && colon >= 0 && (colon == 0 || !strings.ContainsAny(rest[colon+1:][:min(1, len(rest)-colon-1)], "0123456789:")) {
		at = len(rest) // what follows the colon is no port
	}
	if colon < 0 || at < colon {
		return model.Span{}
	}
	return model.Span{Start: len(url) - len(rest) + colon + 1, End: len(url) - len(rest) + at}
}

func (s *settings) editStore(old string) {
	title, name, url := "Add a store", form.NewField(s.Env, "Name", "", "what to call it"), form.NewField(s.Env, "URL", "", "")
	if url.Hide = passwordIn; old != "" {
		title = "Edit " + old
		if url.Reset(s.url(old)); config.CheckName(old) == nil {
			name.Reset(old)
		}
	}
	var note []string
	for _, engine := range s.operator.Engines {
		note = append(note, engine.Example)
	}
	note = append(note, "", "Add ?password_env=NAME to keep a password out of the settings.")
	dialog.Fill(s.Env, title, strings.Join(note, "\n"), func() error {
		name, url := strings.TrimSpace(name.String()), strings.TrimSpace(url.String())
		_, address, err := s.operator.Engines.Check(url)
		if _, taken := s.operator.Config.Stores[name]; taken && name != old {
			return fmt.Errorf("a store is called %q already", name)
		} else if err = errors.Join(config.CheckName(name), err); err != nil {
			return err
		}
		url = address.Anywhere()
		s.change(func(c *config.Config) {
			delete(c.Stores, old)
			if c.Stores[name] = url; c.Store == old && old != "" {
				c.Store = name
			}
		}, func() {
			s.Layout()
			s.cursor.To(slices.Index(s.stores(), name))
			if old == s.Blog.Name() {
				s.switchTo(name)
			} else {
				s.test(name)
			}
		})
		return nil
	}, name, url)
}

func (s *settings) removeStore(name string) {
	switch name {
	case s.Blog.Name():
		s.Notify("Switch to another store first")
	case config.Local:
		s.Notify("The local store is always there")
	default:
		dialog.Confirm(s.Env, "Forget a store", fmt.Sprintf("billet will forget how to reach %s. What is stored there stays.", name), "forget it", func() {
			s.change(func(c *config.Config) {
				if delete(c.Stores, name); c.Store == name {
					c.Store = ""
				}
			}, s.Layout)
		})
	}
}
