package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/text"
)

// threadKind is what differs between the commands for comments and those for walls.
type threadKind struct {
	// addVerb is the name of the command that writes a note.
	addVerb string
	// argument and noun are what the help calls a thread and one of its notes.
	argument, noun string
	// find returns the thread that a command's first argument names.
	find func(ctx context.Context, b *blog.Blog, name string) (blog.Thread, error)
}

func (a *app) commentCommand() *cobra.Command {
	kind := threadKind{addVerb: "add", argument: "SLUG", noun: "comment", find: findComments}
	return parentCommand("comment", "Comments on posts",
		a.noteAddCommand(kind), a.noteListCommand(kind), a.noteRemoveCommand(kind))
}

func findComments(ctx context.Context, b *blog.Blog, slug string) (blog.Thread, error) {
	post, err := b.Get(ctx, slug)
	return blog.CommentsOn(post.Head), err
}

func (a *app) wallCommand() *cobra.Command {
	kind := threadKind{addVerb: "write", argument: "HANDLE", noun: "wall message", find: findWall}
	return parentCommand("wall", "Walls, which their owners' friends can read and write on",
		a.noteAddCommand(kind), a.noteListCommand(kind), a.noteRemoveCommand(kind))
}

func findWall(ctx context.Context, b *blog.Blog, handle string) (blog.Thread, error) {
	_, err := b.People().Profile(ctx, handle)
	return blog.WallOf(handle), err
}

func (a *app) noteAddCommand(kind threadKind) *cobra.Command {
	return &cobra.Command{
		Use:   kind.addVerb + " " + kind.argument + " FILE|-",
		Short: "Write a " + kind.noun + ", in Markdown",
		Args:  exactly(2),
		RunE: a.onBlog(changes, func(ctx context.Context, b *blog.Blog, args []string) error {
			return a.addNote(ctx, b, kind, args[0], args[1])
		}),
	}
}

func (a *app) addNote(ctx context.Context, b *blog.Blog, kind threadKind, name, file string) error {
	thread, err := kind.find(ctx, b, name)
	if err != nil {
		return err
	}
	note := model.NewNote(time.Now())
	note.Text, err = readText(file)
	if err != nil {
		return err
	}
	note, err = b.Comments().Add(ctx, thread, note)
	if err != nil {
		return err
	}
	result(a, note, note.ID)
	return nil
}

func (a *app) noteListCommand(kind threadKind) *cobra.Command {
	var paging pageFlags
	c := &cobra.Command{
		Use:   "list " + kind.argument,
		Short: "List the " + kind.noun + "s",
		Args:  exactly(1),
		RunE: a.onBlog(reads, func(ctx context.Context, b *blog.Blog, args []string) error {
			return a.listNotes(ctx, b, kind, args[0], paging)
		}),
	}
	paging.addTo(c)
	return c
}

func (a *app) listNotes(ctx context.Context, b *blog.Blog, kind threadKind, name string, paging pageFlags) error {
	thread, err := kind.find(ctx, b, name)
	if err != nil {
		return err
	}
	start, end, err := paging.bounds()
	if err != nil {
		return err
	}
	lastID := ""
	for index := 0; index < end; {
		size := min(end-index, 200)
		notes, err := b.Comments().Page(ctx, thread, lastID, size)
		for _, note := range notes {
			if index >= start {
				a.printNote(note)
			}
			lastID = note.ID
			index++
		}
		if err != nil {
			return err
		}
		if len(notes) < size {
			break
		}
	}
	_ = b.Inbox().ClearThread(ctx, thread) // listing must also work on a store that takes no writes
	return nil
}

func (a *app) printNote(note model.Note) {
	writer := a.theme().Accent.Paint(text.Clean(note.Writer()))
	details := a.theme().Faint.Paint(text.Moment(note.At) + "  " + text.Clean(note.ID))
	body := strings.TrimRight(text.CleanLines(note.Text), "\n")
	result(a, note, writer+"  "+details, body, "")
}

func (a *app) noteRemoveCommand(kind threadKind) *cobra.Command {
	return &cobra.Command{
		Use:   "rm " + kind.argument + " ID",
		Short: "Delete a " + kind.noun,
		Args:  exactly(2),
		RunE: a.onBlog(changes, func(ctx context.Context, b *blog.Blog, args []string) error {
			return removeNote(ctx, b, kind, args[0], args[1])
		}),
	}
}

func removeNote(ctx context.Context, b *blog.Blog, kind threadKind, name, noteID string) error {
	thread, err := kind.find(ctx, b, name)
	if err != nil {
		return err
	}
	return b.Comments().Delete(ctx, thread, noteID)
}
