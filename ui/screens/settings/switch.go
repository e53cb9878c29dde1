package settings

import (
	"context"
	"errors"
	"maps"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/migrate"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
)

// The messages of a switch of store, in their order.
type (
	switchWanted      struct{ name string }
	candidateAnswered struct {
		name string
		// author is the present one, if the store knows them.
		author string
		// worthCopying says that the store is empty, and the one in use isn't.
		worthCopying bool
		err          error
	}
	copyFirstWanted struct{ name string }
	switchConfirmed struct{ author string }
)

// switchTo leaves the store in use as it is until the other has answered.
func (s *settings) switchTo(name string) screen.Cmd {
	here, b := s.Operator.Store.Current(), s.Blog
	store, err := s.Operator.Dial(name)
	if err == nil && name == here.Name && store.Address.URL() == here.Address.URL() && !b.Down() {
		return screen.Notify(name + " is in use")
	}
	// A switch that this one replaces has nothing more to say.
	s.switching.Cancel()
	drop := s.dropCandidate()
	maps.DeleteFunc(s.probes, func(_ string, p *probe) bool { return p.isBlank() && !p.task.Busy() })
	s.resetProbe(name).failure = err
	if err != nil {
		return drop
	}
	s.candidate = store
	ask := s.switching.Read(func(ctx context.Context) tea.Msg {
		answer := askCandidate(ctx, store, here, b)
		answer.name = name
		return answer
	})
	return screen.Batch(drop, ask)
}

func askCandidate(ctx context.Context, candidate, here *storage.Store, inUse *blog.Blog) candidateAnswered {
	empty, err := migrate.Empty(ctx, candidate)
	if err != nil {
		return candidateAnswered{err: err}
	}
	answer := candidateAnswered{author: inUse.Me()}
	if empty && !candidate.Address.InMemory() && !inUse.Down() {
		hereEmpty, err := migrate.Empty(ctx, here)
		answer.worthCopying = err == nil && !hereEmpty
	}
	err = blog.New(candidate, inUse.Me(), nil).CheckAuthor(ctx)
	if errors.Is(err, storage.ErrNotFound) {
		answer.author = model.DefaultOwner
	}
	return answer
}

func (s *settings) offerCandidate(msg candidateAnswered) screen.Cmd {
	if msg.err != nil {
		s.resetProbe(msg.name).failure = msg.err
		return s.dropCandidate()
	}
	if !msg.worthCopying {
		return s.useCandidate(msg.author)
	}
	s.resetProbe(msg.name) // which drops an answer that is on its way
	delete(s.probes, msg.name)
	words := "Your posts are in " + s.Operator.Store.Current().Name + ", and stay there either way."
	return dialog.Ask(s.Env, msg.name+" is empty", words,
		dialog.Choice{Key: "c", Label: "copy them and switch", Answer: copyFirstWanted{msg.name}},
		dialog.Choice{Key: "s", Label: "just switch", Answer: switchConfirmed{msg.author}})
}

func (s *settings) useCandidate(author string) screen.Cmd {
	store := s.candidate
	if store == nil { // another switch has taken its place, and failed
		return nil
	}
	s.candidate = nil
	return screen.SwitchStore{Store: store, Author: author}
}

func (s *settings) dropCandidate() screen.Cmd {
	store := s.candidate
	if store == nil {
		return nil
	}
	s.candidate = nil
	return screen.CloseStore(store)
}
