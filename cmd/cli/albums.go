package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"billet/internal/disk"
	"billet/model"
	"billet/storage/blog"
	"billet/ui/text"
)

func (a *app) albumCommand() *cobra.Command {
	return parentCommand("album", "Photo albums, which their owners' friends can see",
		a.albumCreateCommand(), a.albumAddCommand(), a.albumListCommand(), a.albumShowCommand(),
		a.albumSaveCommand(), a.albumCaptionCommand(), a.albumRemoveCommand())
}

func (a *app) albumCreateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "create NAME",
		Short: "Make an empty album",
		Args:  exactly(1),
		RunE:  a.onBlog(creates, a.createAlbum),
	}
}

func (a *app) createAlbum(ctx context.Context, b *blog.Blog, args []string) error {
	album, err := b.Albums().Create(ctx, args[0])
	if err != nil {
		return err
	}
	result(a, album, text.Clean(album.Name))
	return nil
}

func (a *app) albumAddCommand() *cobra.Command {
	var caption string
	c := &cobra.Command{
		Use:   "add ALBUM FILE...",
		Short: "Add JPEG, PNG, GIF or WebP photos to an album, which is made if need be",
		Args:  atLeast(2),
		RunE: a.onBlog(creates, func(ctx context.Context, b *blog.Blog, args []string) error {
			return a.addPhotos(ctx, b, args[0], args[1:], caption)
		}),
	}
	c.Flags().StringVar(&caption, "caption", "", "the photos' `CAPTION`")
	return c
}

func (a *app) addPhotos(ctx context.Context, b *blog.Blog, album string, files []string, caption string) error {
	for _, file := range files {
		data, err := disk.ReadImage(file)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		photo, err := b.Albums().AddPhoto(ctx, album, caption, data)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		a.printPhoto(photo)
	}
	return nil
}

func (a *app) printPhoto(photo model.Photo) {
	result(a, photo, photo.ID+"  "+text.Clean(photo.Caption))
}

func (a *app) albumListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list [HANDLE]",
		Short: "List your albums, or a friend's",
		Args:  between(0, 1),
		RunE:  a.onBlog(reads, a.listAlbums),
	}
}

func (a *app) listAlbums(ctx context.Context, b *blog.Blog, args []string) error {
	albums, err := b.Albums().List(ctx, handleOrMe(args, b))
	for _, album := range albums {
		date := a.theme().Faint.Paint(album.Updated.Format(time.DateOnly))
		result(a, album, date+"  "+text.Clean(album.Name))
	}
	return err
}

func addOwnerFlag(c *cobra.Command, owner *string) {
	c.Flags().StringVar(owner, "of", "", "the `HANDLE` of the friend whose album it is")
}

func (a *app) albumShowCommand() *cobra.Command {
	var owner string
	c := &cobra.Command{
		Use:   "show ALBUM",
		Short: "List an album's photos",
		Args:  exactly(1),
		RunE: a.onBlog(reads, func(ctx context.Context, b *blog.Blog, args []string) error {
			return a.listPhotos(ctx, b, model.Album{Owner: cmp.Or(owner, b.Me()), Name: args[0]})
		}),
	}
	addOwnerFlag(c, &owner)
	return c
}

func (a *app) listPhotos(ctx context.Context, b *blog.Blog, album model.Album) error {
	photos, err := b.Albums().Photos(ctx, album)
	for _, photo := range photos {
		a.printPhoto(photo)
	}
	if err != nil {
		return err
	}
	if album.Owner != b.Me() {
		_ = b.Inbox().TryReset(ctx, model.NewPhotos) // listing must also work on a store that takes no writes
	}
	return nil
}

func (a *app) albumSaveCommand() *cobra.Command {
	var owner string
	c := &cobra.Command{
		Use:   "save ALBUM PHOTO FILE",
		Short: "Write a photo to a new file",
		Args:  exactly(3),
		RunE: a.onBlog(reads, func(ctx context.Context, b *blog.Blog, args []string) error {
			return savePhoto(ctx, b, model.Album{Owner: cmp.Or(owner, b.Me()), Name: args[0]}, args[1], args[2])
		}),
	}
	addOwnerFlag(c, &owner)
	return c
}

func savePhoto(ctx context.Context, b *blog.Blog, album model.Album, photoID, file string) error {
	_, data, err := b.Albums().Photo(ctx, album, photoID)
	if err != nil {
		return err
	}
	return disk.Create(file, data)
}

func (a *app) albumCaptionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "caption ALBUM PHOTO CAPTION",
		Short: "Change a photo's caption",
		Args:  exactly(3),
		RunE:  a.onBlog(changes, setCaption),
	}
}

func setCaption(ctx context.Context, b *blog.Blog, args []string) error {
	return b.Albums().SetCaption(ctx, args[0], args[1], args[2])
}

func (a *app) albumRemoveCommand() *cobra.Command {
	var yes bool
	c := &cobra.Command{
		Use:   "rm ALBUM [PHOTO]",
		Short: "Delete a photo, or a whole album, to the trash",
		Args:  between(1, 2),
		RunE: a.onBlog(changes, func(ctx context.Context, b *blog.Blog, args []string) error {
			return removeAlbumOrPhoto(ctx, b, args, yes)
		}),
	}
	c.Flags().BoolVarP(&yes, "yes", "y", false, "don't ask")
	return c
}

func removeAlbumOrPhoto(ctx context.Context, b *blog.Blog, args []string, yes bool) error {
	if !yes {
		if err := confirm("Delete " + args[len(args)-1] + "?"); err != nil {
			return err
		}
	}
	if len(args) == 2 {
		return b.Albums().DeletePhoto(ctx, args[0], args[1])
	}
	return b.Albums().Delete(ctx, args[0])
}
