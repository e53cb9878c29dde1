package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"billet/internal/disk"
	"billet/model"
	"billet/storage/blog"
	"billet/ui/text"
)

func (a *app) albumCommands() *cobra.Command {
	var of, caption string
	album := func(b *blog.Blog, name string) model.Album {
		return model.Album{Owner: cmp.Or(of, b.Me()), Name: name}
	}
	printPhoto := func(p model.Photo) { result(a, p, p.ID+"  "+text.Clean(p.Caption)) }

	create := a.onBlog("create NAME", "Make an empty album", 1, 1, func(ctx context.Context, b *blog.Blog, args []string) error {
		made, err := b.Albums().Create(ctx, args[0])
		if err == nil {
			result(a, made, text.Clean(made.Name))
		}
		return err
	})
	add := a.onBlog("add ALBUM FILE...", "Add JPEG, PNG, GIF or WebP photos to an album, which is made if need be", 2, -1, func(ctx context.Context, b *blog.Blog, args []string) error {
		for _, name := range args[1:] {
			var photo model.Photo
			data, err := disk.ReadImage(name)
			if err == nil {
				photo, err = b.Albums().AddPhoto(ctx, args[0], caption, data)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			printPhoto(photo)
		}
		return nil
	})
	add.Flags().StringVar(&caption, "caption", "", "the photos' `CAPTION`")
	list := a.onBlog("list [HANDLE]", "List your albums, or a friend's", 0, 1, func(ctx context.Context, b *blog.Blog, args []string) error {
		albums, err := b.Albums().List(ctx, handleIn(args, b))
		for _, one := range albums {
			result(a, one, a.theme().Faint.Paint(one.Updated.Format("2006-01-02"))+"  "+text.Clean(one.Name))
		}
		return err
	})
	show := a.onBlog("show ALBUM", "List an album's photos", 1, 1, func(ctx context.Context, b *blog.Blog, args []string) error {
		photos, err := b.Albums().Photos(ctx, album(b, args[0]))
		for _, photo := range photos {
			printPhoto(photo)
		}
		if err == nil && album(b, "").Owner != b.Me() {
			_ = b.Inbox().TryReset(ctx, model.NewPhotos) // they were shown, also where that can't be noted
		}
		return err
	})
	save := a.onBlog("save ALBUM PHOTO FILE", "Write a photo to a new file", 3, 3, func(ctx context.Context, b *blog.Blog, args []string) error {
		_, data, err := b.Albums().Photo(ctx, album(b, args[0]), args[1])
		if err != nil {
			return err
		}
		return disk.Create(args[2], data)
	})
	for _, c := range []*cobra.Command{show, save} {
		c.Flags().StringVar(&of, "of", "", "the `HANDLE` of the friend whose album it is")
	}
	recaption := a.onBlog("caption ALBUM PHOTO CAPTION", "Change a photo's caption", 3, 3, func(ctx context.Context, b *blog.Blog, args []string) error {
		return b.Albums().SetCaption(ctx, args[0], args[1], args[2])
	})
	var yes bool
	remove := a.onBlog("rm ALBUM [PHOTO]", "Delete a photo, or a whole album, to the trash", 1, 2, func(ctx context.Context, b *blog.Blog, args []string) error {
		if err := confirm(yes, "Delete "+args[len(args)-1]+"?"); err != nil {
			return err
		}
		if len(args) == 2 {
			return b.Albums().DeletePhoto(ctx, args[0], args[1])
		}
		return b.Albums().Delete(ctx, args[0])
	})
	remove.Flags().BoolVarP(&yes, "yes", "y", false, "don't ask")
	return family("album", "Photo albums, which their owners' friends can see", create, add, list, show, save, recaption, remove)
}
