package transfer

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"billet/internal/folder"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/posts"
)

// settling puts a sync's conflicts before the operator, one after another, and saves each choice before the next.
type settling struct {
	*screen.Env
	// conflicts have yet to be shown.
	conflicts []folder.Conflict
}

type (
	conflictSkipped struct{}
	resolveEnded    struct{ err error }
)

// NewSync returns the screen that goes through a sync's conflicts, and then closes.
func NewSync(env *screen.Env, to screen.ToSync) screen.Screen {
	return &settling{Env: env, conflicts: to.Conflicts}
}

func (s *settling) Init() screen.Cmd { return s.showNext() }

func (s *settling) Update(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case resolve:
		return screen.Enqueue{Write: msg}
	case resolveEnded:
		if msg.err != nil {
			return screen.Abort{Err: msg.err}
		}
		return s.showNext()
	case conflictSkipped:
		return s.showNext()
	case *keys.Action:
		if msg == keys.Back {
			return screen.Close{}
		}
	}
	return nil
}

func (s *settling) showNext() screen.Cmd {
	if len(s.conflicts) == 0 {
		return screen.Close{}
	}
	c := s.conflicts[0]
	s.conflicts = s.conflicts[1:]
	return screen.Open{To: screen.ToConflict{
		Mine: c.Post, MineName: "In billet",
		Theirs: &c.File, TheirsName: c.Name,
		Answers: &screen.ConflictAnswers{
			Mine:   resolve{Conflict: c, KeepPost: true},
			Theirs: resolve{Conflict: c, KeepFile: true},
			Both:   resolve{Conflict: c, KeepPost: true, KeepFile: true},
			None:   conflictSkipped{},
		},
	}}
}

func (s *settling) Keys() keys.Scope { return keys.Scope{} }

func (s *settling) View() screen.View { return screen.View{Rows: s.Message("Saving…")} }

// resolve is the operator's choice, and the write that carries it out.
type resolve struct {
	Conflict           folder.Conflict
	KeepPost, KeepFile bool
}

func (w resolve) Describe() string { return "settle " + posts.Quoted(w.Conflict.Post.Head) }

func (w resolve) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	err := w.Conflict.Resolve(ctx, b, w.KeepPost, w.KeepFile)
	return screen.Outcome{Err: err, Handled: true, Reply: resolveEnded{err}}
}
