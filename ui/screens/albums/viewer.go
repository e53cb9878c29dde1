package albums

import (
	"context"
	"path/filepath"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/form"
	"billet/ui/widgets/list"
)

// viewer shows an album's photos one at a time.
type viewer struct {
	*screen.Env
	album    model.Album
	choosing bool
	photos   []model.Photo
	cursor   list.Cursor
	// showNewest moves to the last photo when the list has loaded.
	showNewest bool
	frame      frame
	// framed is the id of the photo in the frame.
	framed string
	// lastDir is where the last photo came from.
	lastDir          string
	loading, listing screen.Task
}

type photosLoaded struct {
	photos []model.Photo
	err    error
}

func newViewer(env *screen.Env, album model.Album, choosing bool) *viewer {
	return &viewer{Env: env, album: album, choosing: choosing, lastDir: "."}
}

func (v *viewer) isOwn() bool { return v.album.Owner == v.Blog.Me() }

func (v *viewer) Init() screen.Cmd {
	albums, album := v.Blog.Albums(), v.album
	return v.loading.Read(func(ctx context.Context) tea.Msg {
		photos, err := albums.Photos(ctx, album)
		return photosLoaded{photos, err}
	})
}

func (v *viewer) Update(msg tea.Msg) screen.Cmd {
	cmd := v.handle(msg)
	return screen.Batch(cmd, v.frameChosen())
}

func (v *viewer) handle(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case *keys.Action:
		return v.act(msg)
	case tea.MouseMsg:
		v.cursor.To(v.cursor.Index + list.Wheel(msg))
	case screen.BlogChanged:
		return v.Init()
	case photosLoaded:
		if msg.err != nil {
			return screen.Fail{Err: msg.err}
		}
		v.photos = msg.photos
		if v.showNewest {
			v.showNewest = false
			v.cursor.Index = len(v.photos) - 1
		}
	case imageLoaded:
		v.frame.loaded = msg

	case folderPicked:
		return v.listFolder(msg.dir)
	case folderListed:
		if msg.err != nil {
			return screen.Fail{Err: msg.err}
		}
		return dialog.Pick(v.Env, msg.dir, msg.items)
	case filePicked:
		return v.askToAdd(msg.path)
	case dialog.WriteConfirmed:
		return screen.Enqueue{Write: msg.Write}
	case photoAdded:
		v.showNewest = true
	}
	return nil
}

// frameChosen loads the photo under the cursor, unless the frame has it.
func (v *viewer) frameChosen() screen.Cmd {
	v.cursor.Fit(len(v.photos), 1)
	if len(v.photos) == 0 || v.photos[v.cursor.Index].ID == v.framed {
		return nil
	}
	v.framed = v.photos[v.cursor.Index].ID
	albums, album, id := v.Blog.Albums(), v.album, v.framed
	return v.frame.load(func(ctx context.Context) ([]byte, error) {
		_, data, err := albums.Photo(ctx, album, id)
		return data, err
	})
}

func (v *viewer) act(a *keys.Action) screen.Cmd {
	switch {
	case a == keys.Back:
		return screen.Close{}
	case a == keys.AddPhoto && v.isOwn():
		return v.listFolder(v.lastDir)
	case len(v.photos) == 0:
		return nil
	}
	photo := v.photos[v.cursor.Index]
	switch {
	case a == keys.NextPhoto:
		v.cursor.Move(keys.Down)
	case a == keys.PreviousPhoto:
		v.cursor.Move(keys.Up)
	case a == keys.UsePhoto && v.choosing:
		return screen.CloseWith(screen.PhotoChosen{Album: v.album, Photo: photo})
	case a == keys.SavePhoto:
		return v.askToSave(photo)
	case a == keys.Caption && v.isOwn():
		return v.askForCaption(photo)
	case a == keys.DeletePhoto && v.isOwn():
		const words = "The photo will go to your trash. Posts that show it keep their copy."
		return dialog.ConfirmWrite(
			v.Env,
			"Delete",
			words,
			"delete",
			deletePhoto{Album: v.album.Name, PhotoID: photo.ID},
		)
	default:
		v.cursor.Move(a)
	}
	return nil
}

func (v *viewer) listFolder(dir string) screen.Cmd {
	return v.listing.Read(func(context.Context) tea.Msg { return listFolder(dir) })
}

func (v *viewer) askToAdd(path string) screen.Cmd {
	v.lastDir = filepath.Dir(path)
	caption := form.NewField(v.Env, "Caption", "", "")
	write := func() screen.Write { return addPhoto{Album: v.album.Name, Path: path, Caption: caption.String()} }
	return askForLine(v.Env, "Add "+filepath.Base(path), "", caption, write)
}

func (v *viewer) askForCaption(photo model.Photo) screen.Cmd {
	caption := form.NewField(v.Env, "Caption", photo.Caption, "")
	write := func() screen.Write {
		return setCaption{Album: v.album.Name, PhotoID: photo.ID, Caption: caption.String()}
	}
	return askForLine(v.Env, "Caption", "", caption, write)
}

func (v *viewer) askToSave(photo model.Photo) screen.Cmd {
	suggestion := model.Slugify(v.album.Name+" "+photo.Caption) + "." + photo.File.Type
	file := form.NewField(v.Env, "File", suggestion, "")
	write := func() screen.Write { return savePhoto{Album: v.album, PhotoID: photo.ID, Path: file.String()} }
	return askForLine(v.Env, "Save the photo", "", file, write)
}

func (v *viewer) Keys() keys.Scope {
	hints := []*keys.Action{keys.NextPhoto, keys.SavePhoto, keys.Back}
	if v.choosing {
		hints = []*keys.Action{keys.UsePhoto, keys.NextPhoto, keys.AddPhoto, keys.Back}
	} else if v.isOwn() {
		hints = []*keys.Action{keys.NextPhoto, keys.AddPhoto, keys.Caption, keys.SavePhoto, keys.DeletePhoto, keys.Back}
	}
	return keys.Scope{Groups: []*keys.Group{keys.Photos, keys.Moving}, Hints: hints}
}

func (v *viewer) View() screen.View {
	if len(v.photos) == 0 {
		return screen.View{Rows: append(v.Header(v.album.Name, ""), v.emptyMessage()...)}
	}
	photo := v.photos[v.cursor.Index]
	header := v.Header(v.album.Name, "@"+v.album.Owner+"  ·  "+text.Moment(photo.At))
	view := v.frame.view(v.Env, header, photo.Caption)
	view.Position = v.cursor.Position()
	return view
}

func (v *viewer) emptyMessage() []string {
	const empty = "This album has no photos yet."
	switch {
	case v.loading.Busy():
		return v.Message("Loading…", keys.Back)
	case v.isOwn() && v.Operator == nil:
		return v.Message(empty+" Send one with: ssh YOU@HOST photo ALBUM < picture.jpg", keys.Back)
	case v.isOwn():
		return v.Message(empty, keys.AddPhoto, keys.Back)
	}
	return v.Message(empty, keys.Back)
}
