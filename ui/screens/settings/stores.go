package settings

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"billet/internal/config"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/migrate"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/form"
)

// test is what a store answered.
type test struct {
	screen.Task
	answer  string
	failure error
}

func (s *settings) describe(name string, width int) []string {
	t := s.Theme
	address, err := s.operator.Engines.Parse(s.operator.URL(name))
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
	case keys.SideBySide, keys.CopyTo, keys.DiffWith, keys.MoveTo:
		s.between(a, name)
	default:
		return false
	}
	return true
}

func (s *settings) test(name string) {
	engines, url, result := s.operator.Engines, s.operator.URL(name), &test{}
	s.tests[name] = result
	screen.Run(&s.Base, &result.Task, func(ctx context.Context) (string, error) {
		info, latency, err := engines.Probe(ctx, name, url)
		return fmt.Sprintf("%s answered in %s. A save is %s.", strings.TrimSpace(info.Engine+" "+info.Version), text.Duration(latency), info.Durability), err
	}, func(answer string, err error) { result.answer, result.failure = answer, err })
}

// between does something with the store in use and another.
func (s *settings) between(a *keys.Action, name string) {
	switch {
	case name == s.Blog.Name():
		s.Notify("Choose a store other than the one in use")
	case a == keys.SideBySide:
		s.Go(screen.ToSideBySide{Other: name})
	case a == keys.CopyTo:
		s.Go(screen.ToTransfer{Kind: screen.Copy, Other: name})
	case a == keys.DiffWith:
		s.Go(screen.ToTransfer{Kind: screen.Diff, Other: name})
	default:
		s.Go(screen.ToTransfer{Kind: screen.Move, Other: name, Then: func() { s.switchTo(name) }})
	}
}

// switchTo leaves the store in use as it is until the other has answered.
func (s *settings) switchTo(name string) {
	here, me, result := s.operator.Store.Current(), s.Blog.Me(), &test{}
	store, err := s.operator.Dial(name)
	if err == nil && name == here.Name && store.Address.URL() == here.Address.URL() && !s.Blog.Down() {
		s.Notify(name + " is in use")
		return
	}
	// A switch that this one replaces has nothing more to say.
	maps.DeleteFunc(s.tests, func(_ string, t *test) bool { return t.answer == "" && t.failure == nil && !t.Busy() })
	if s.tests[name], result.failure = result, err; err != nil {
		return
	}
	s.dialled = append(s.dialled, store)
	type found struct {
		author    string
		worthCopy bool
	}
	screen.Run(&s.Base, &s.switching, func(ctx context.Context) (found, error) {
		empty, err := migrate.Empty(ctx, store)
		f := found{author: me}
		if err == nil && empty && !store.Address.InMemory() && !s.Blog.Down() {
			hereEmpty, err := migrate.Empty(ctx, here)
			f.worthCopy = !hereEmpty && err == nil
		}
		if err == nil && errors.Is(blog.New(store, me, nil).CheckAuthor(ctx), storage.ErrNotFound) {
			f.author = model.DefaultOwner
		}
		return f, err
	}, func(f found, err error) {
		enter := func(author string) func() {
			return func() { s.Go(screen.ToStore{Store: store, Author: author}) }
		}
		switch result.failure = err; {
		case err != nil:
		case !f.worthCopy:
			enter(f.author)()
		default:
			delete(s.tests, name)
			dialog.Ask(s.Env, name+" is empty", "Your posts are in "+here.Name+", and stay there either way.",
				dialog.Choice{Key: "c", Label: "copy them and switch", Do: func() { s.Go(screen.ToTransfer{Kind: screen.Copy, Other: name, Then: enter(me)}) }},
				dialog.Choice{Key: "s", Label: "just switch", Do: enter(f.author)})
		}
	})
}

// Close ends the connections that didn't come into use.
func (s *settings) Close() {
	for _, store := range s.dialled {
		if store != s.operator.Store.Current() {
			s.Finally(func() { _ = store.Close() })
		}
	}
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
		if url.Reset(s.operator.URL(old)); config.CheckName(old) == nil {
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
		url = address.AbsoluteURL()
		s.change(func(c *config.Config) {
			delete(c.Stores, old)
			if c.Stores[name] = url; c.Store == old && old != "" {
				c.Store = name
			}
		}, func() {
			s.Layout()
			s.cursor.To(slices.Index(s.operator.Names(), name))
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
