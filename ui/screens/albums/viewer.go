package albums

import (
	"context"
	"path/filepath"

	tea "charm.land/bubbletea/v2"

	"billet/internal/disk"
	"billet/internal/refs"
	"billet/model"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/screens/picture"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/form"
	"billet/ui/widgets/list"
)

// viewer shows an album's photos one at a time.
type viewer struct {
	screen.Base
	album  model.Album
	choose func(model.Album, model.Photo)
	photos []model.Photo
	cursor list.Cursor
	frame  picture.Frame
	// showing is the id of the photo in the frame, and lastDir where the last one came from.
	showing, lastDir string
	loading          screen.Task
}

func newViewer(env *screen.Env, album model.Album, choose func(model.Album, model.Photo)) *viewer {
	v := &viewer{Base: screen.NewBase(env), album: album, choose: choose, lastDir: "."}
	v.load(0)
	return v
}

func (v *viewer) load(index int) {
	screen.Load(&v.Base, &v.loading, func(ctx context.Context) ([]model.Photo, error) { return v.Blog.Albums().Photos(ctx, v.album) }, func(photos []model.Photo) {
		v.photos, v.cursor.Index = photos, index
		v.Layout()
	})
}

func (v *viewer) Layout() {
	if v.cursor.Fit(len(v.photos), 1); len(v.photos) > 0 && v.showing != v.photos[v.cursor.Index].ID {
		v.showing = v.photos[v.cursor.Index].ID
		v.frame.Load(&v.Base, v.fetch(v.showing))
	}
}

func (v *viewer) fetch(id string) func(context.Context) ([]byte, error) {
	return func(ctx context.Context) ([]byte, error) {
		_, data, err := v.Blog.Albums().Photo(ctx, v.album, id)
		return data, err
	}
}

func (v *viewer) own() bool { return v.album.Owner == v.Blog.Me() }

func (v *viewer) Scope() keys.Scope {
	hints := []*keys.Action{keys.NextPhoto, keys.SavePhoto, keys.Back}
	if v.choose != nil {
		hints = []*keys.Action{keys.UsePhoto, keys.NextPhoto, keys.AddPhoto, keys.Back}
	} else if v.own() {
		hints = []*keys.Action{keys.NextPhoto, keys.AddPhoto, keys.Caption, keys.SavePhoto, keys.DeletePhoto, keys.Back}
	}
	return keys.Scope{Groups: []*keys.Group{keys.Photos, keys.Moving}, Hints: hints}
}

func (v *viewer) Act(a *keys.Action) bool {
	defer v.Layout()
	if a == keys.AddPhoto && v.own() {
		dialog.PickFile(&v.Base, v.Operator, v.lastDir, refs.IsImage, v.add)
		return true
	} else if len(v.photos) == 0 {
		return false
	}
	switch photo, index := v.photos[v.cursor.Index], v.cursor.Index; {
	case a == keys.NextPhoto:
		v.cursor.To(index + 1)
	case a == keys.LastPhoto:
		v.cursor.To(index - 1)
	case a == keys.UsePhoto && v.choose != nil:
		v.Leave()
		v.choose(v.album, photo)
	case a == keys.SavePhoto:
		v.ask("Save the photo", "File", model.Slugify(v.album.Name+" "+photo.Caption)+"."+photo.File.Type, "Saved", index, func(ctx context.Context, name string) error {
			data, err := v.fetch(photo.ID)(ctx)
			if err != nil {
				return err
			}
			return disk.Create(name, data)
		})
	case a == keys.Caption && v.own():
		v.ask("Caption", "Caption", photo.Caption, "Saved", index, func(ctx context.Context, caption string) error {
			return v.Blog.Albums().SetCaption(ctx, v.album.Name, photo.ID, caption)
		})
	case a == keys.DeletePhoto && v.own():
		dialog.Confirm(v.Env, "Delete", "The photo will be gone for good. Posts that show it keep their copy.", "delete", func() {
			v.Write("Deleted", func(ctx context.Context) error { return v.Blog.Albums().DeletePhoto(ctx, v.album.Name, photo.ID) }, func() { v.load(index) })
		})
	default:
		return v.cursor.Act(a)
	}
	return true
}

// ask gets a line of text, does something with it, and then shows the photo at an index.
func (v *viewer) ask(title, label, value, notice string, index int, do func(context.Context, string) error) {
	field := form.NewField(v.Env, label, value, "")
	dialog.Fill(v.Env, title, "", func() error {
		typed := field.String()
		v.Write(notice, func(ctx context.Context) error { return do(ctx, typed) }, func() { v.load(index) })
		return nil
	}, field)
}

func (v *viewer) add(path string) {
	v.lastDir = filepath.Dir(path)
	v.ask("Add "+filepath.Base(path), "Caption", "", "Added, without its location", len(v.photos), func(ctx context.Context, caption string) error {
		data, err := disk.ReadImage(path)
		if err == nil {
			_, err = v.Blog.Albums().AddPhoto(ctx, v.album.Name, caption, data)
		}
		return err
	})
}

func (v *viewer) Input(msg tea.Msg) {
	v.cursor.To(v.cursor.Index + list.Wheel(msg))
	v.Layout()
}

func (v *viewer) View() screen.View {
	if len(v.photos) > 0 {
		photo := v.photos[v.cursor.Index]
		view := v.frame.View(&v.Base, v.Header(v.album.Name, "@"+v.album.Owner+"  ·  "+text.Moment(photo.At)), photo.Caption)
		view.Position = v.cursor.Position()
		return view
	}
	message := v.Message("This album has no photos yet.", keys.Back)
	switch {
	case v.loading.Busy():
		message = v.Message("Loading…", keys.Back)
	case v.own() && v.Operator == nil:
		message = v.Message("This album has no photos yet. Send one with: ssh YOU@HOST photo ALBUM < picture.jpg", keys.Back)
	case v.own():
		message = v.Message("This album has no photos yet.", keys.AddPhoto, keys.Back)
	}
	return screen.View{Rows: append(v.Header(v.album.Name, ""), message...)}
}
