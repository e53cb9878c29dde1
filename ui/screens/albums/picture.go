package albums

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/internal/refs"
	"billet/model"
	"billet/model/picture"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

// frame is an image that fills a screen below its header, over a caption. It is
// drawn with kitty graphics where the terminal has them, and with half blocks elsewhere.
type frame struct {
	loaded  imageLoaded
	loading screen.Task
}

type imageLoaded struct {
	image image.Image
	err   error
}

// load fetches and decodes an image off the loop.
func (f *frame) load(fetch func(context.Context) ([]byte, error)) screen.Cmd {
	return f.loading.Read(func(ctx context.Context) tea.Msg {
		data, err := fetch(ctx)
		if err != nil {
			return imageLoaded{err: err}
		}
		upright, err := picture.Upright(data, 1600)
		return imageLoaded{upright, err}
	})
}

func (f *frame) view(env *screen.Env, header []string, caption string) screen.View {
	height := env.Height - len(header) - 3
	switch {
	case f.loaded.err != nil:
		return screen.View{Rows: append(header, env.Message(f.loaded.err.Error(), keys.Back)...)}
	case f.loaded.image == nil || height < 1:
		return screen.View{Rows: append(header, env.Message("Loading…", keys.Back)...)}
	}
	caption = text.Truncate(text.Clean(caption), env.Inner())
	centred := text.Spaces((env.Width-text.Width(caption))/2) + text.Italic.Paint(caption)
	return screen.View{
		Rows: slices.Concat(header, make([]string, height+1), []string{centred}),
		Images: []tea.Image{
			{Image: f.loaded.image, X: screen.Margin, Y: len(header), Width: env.Inner(), Height: height},
		},
	}
}

type postImage struct {
	*screen.Env
	route screen.ToPicture
	frame frame
}

// NewPicture returns the screen that shows one of a post's images.
func NewPicture(env *screen.Env, to screen.ToPicture) screen.Screen {
	return &postImage{Env: env, route: to}
}

func (p *postImage) Init() screen.Cmd {
	images, post := p.Blog.Images(), p.route.Post
	ref, _ := refs.Of(p.route.Link)
	return p.frame.load(func(ctx context.Context) ([]byte, error) {
		stored, err := images.List(ctx, post.Head)
		i := slices.IndexFunc(stored, func(a model.Attachment) bool { return a.Ref == ref })
		if i < 0 {
			return nil, cmp.Or(err, errors.New("this image isn't stored with the post"))
		}
		return images.Read(ctx, post, stored[i])
	})
}

func (p *postImage) Update(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case imageLoaded:
		p.frame.loaded = msg
	case *keys.Action:
		if msg == keys.Back {
			return screen.Close{}
		}
	}
	return nil
}

func (p *postImage) Keys() keys.Scope { return keys.Scope{Hints: []*keys.Action{keys.Back}} }

func (p *postImage) View() screen.View { return p.frame.view(p.Env, p.Header(p.route.Link, ""), "") }
