// Package picture shows an image, with kitty graphics where the terminal has
// them and with half blocks elsewhere.
package picture

import (
	"context"
	"image"

	tea "charm.land/bubbletea/v2"

	"billet/model/picture"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

// Frame is an image that fills a screen below its header, over a caption.
type Frame struct {
	image   image.Image
	failure error
	loading screen.Task
}

// Load fetches and decodes an image off the loop.
func (f *Frame) Load(s *screen.Base, fetch func(context.Context) ([]byte, error)) {
	screen.Run(s, &f.loading, func(ctx context.Context) (image.Image, error) {
		data, err := fetch(ctx)
		if err != nil {
			return nil, err
		}
		return picture.Upright(data, 1600)
	}, func(upright image.Image, err error) { f.image, f.failure = upright, err })
}

// View shows it under a header.
func (f *Frame) View(s *screen.Base, header []string, caption string) screen.View {
	height := s.Height - len(header) - 3
	switch {
	case f.failure != nil:
		return screen.View{Rows: append(header, s.Message(f.failure.Error(), keys.Back)...)}
	case f.image == nil || height < 1:
		return screen.View{Rows: append(header, s.Message("Loading…", keys.Back)...)}
	}
	caption = text.Truncate(text.Clean(caption), s.Inner())
	return screen.View{
		Rows:   append(append(header, make([]string, height+1)...), text.Spaces((s.Width-text.Width(caption))/2)+text.Italic.Paint(caption)),
		Images: []tea.Image{{Image: f.image, X: screen.Margin, Y: len(header), Width: s.Inner(), Height: height}},
	}
}

type viewer struct {
	screen.Base
	frame Frame
	title string
}

// New returns a screen with one image.
func New(env *screen.Env, to screen.ToPicture) screen.Screen {
	v := &viewer{Base: screen.NewBase(env), title: to.Title}
	v.frame.Load(&v.Base, to.Fetch)
	return v
}

func (v *viewer) Scope() keys.Scope { return keys.Scope{Hints: []*keys.Action{keys.Back}} }
func (v *viewer) View() screen.View { return v.frame.View(&v.Base, v.Header(v.title, ""), "") }
