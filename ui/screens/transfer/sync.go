package transfer

import (
	"context"

	"billet/internal/folder"
	"billet/ui/screen"
)

// settling puts a sync's conflicts before the operator, one after another.
type settling struct {
	screen.Base
	left []folder.Conflict
	// shown is set while the first of them is on the screen above.
	shown  bool
	saving screen.Task
}

// Settle returns the screen that goes through a sync's conflicts, and then closes.
func Settle(env *screen.Env, conflicts []folder.Conflict) screen.Screen {
	return &settling{Base: screen.NewBase(env), left: conflicts}
}

func (s *settling) Show() {
	if s.shown { // its screen has closed, with or without a choice, which comes next
		s.shown, s.left = false, s.left[1:]
		s.After(&s.saving, 0, s.Show)
		return
	}
	if len(s.left) == 0 {
		s.Leave()
		return
	}
	c := s.left[0]
	s.shown = true
	s.Go(screen.ToConflict{Mine: c.Post, Theirs: &c.File, MineName: "In billet", TheirsName: c.Name, Keep: func(post, file bool) {
		screen.Run(&s.Base, &s.saving, func(ctx context.Context) (bool, error) { return true, c.Resolve(ctx, s.Blog, post, file) }, func(_ bool, err error) {
			if err != nil {
				s.Abort(&s.Base, err)
			} else {
				s.Show()
			}
		})
	}})
}

func (s *settling) View() screen.View { return screen.View{Rows: s.Message("Saving…")} }
