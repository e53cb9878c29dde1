package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"billet/internal/plain"
	"billet/model"
	"billet/storage/blog"
	"billet/ui/text"
)

func (a *app) peopleCommands() []*cobra.Command {
	return []*cobra.Command{a.authorCommands(), a.friendCommands(), a.commentCommands(), a.wallCommands(), a.albumCommands(), a.inboxCommand()}
}

// family returns a command that only has others under it.
func family(name, short string, members ...*cobra.Command) *cobra.Command {
	c := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, Annotations: map[string]string{"family": name}}
	c.RunE = func(*cobra.Command, []string) error {
		return usageError{fmt.Errorf("%s needs a command after it", name)}
	}
	c.AddCommand(members...)
	return c
}

// handleIn returns the handle that is given, or else the author's.
func handleIn(args []string, b *blog.Blog) string { return append(args, b.Me())[0] }

func (a *app) printProfile(p blog.Profile) {
	row := a.theme().Accent.Paint(p.Handle) + "  " + text.Clean(p.Name)
	if p.Age > 0 {
		row += fmt.Sprintf(", %d", p.Age)
	}
	result(a, p, strings.TrimSpace(row+"  "+a.theme().Faint.Paint(p.Relation.Describe())))
}

func (a *app) authorCommands() *cobra.Command {
	var given model.Author
	add := command("add HANDLE", "Make an account", 1, 1, func(ctx context.Context, args []string) error {
		store, err := a.store(ctx)
		if given.Handle = args[0]; err == nil {
			err = blog.NewAdmin(store).AddAuthor(ctx, given)
		}
		if err == nil {
			a.printProfile(blog.Profile{Author: given})
			say("Write as them with --as %s.", given.Handle)
		}
		return err
	})
	var edit *cobra.Command
	edit = a.onBlog("edit", "Change your name, year of birth or bio", 0, 0, func(ctx context.Context, b *blog.Blog, _ []string) error {
		return b.People().ChangeProfile(ctx, func(author *model.Author) {
			for flag, set := range map[string]func(){
				"name": func() { author.Name = given.Name }, "born": func() { author.Born = given.Born }, "bio": func() { author.Bio = given.Bio },
			} {
				if edit.Flags().Changed(flag) {
					set()
				}
			}
		})
	})
	for _, c := range []*cobra.Command{add, edit} {
		c.Flags().StringVar(&given.Name, "name", "", "the `NAME` to show")
		c.Flags().IntVar(&given.Born, "born", 0, "the `YEAR` of birth; friends see an age")
		c.Flags().StringVar(&given.Bio, "bio", "", "a few `WORDS` about the author")
	}
	list := a.onBlog("list", "List the authors", 0, 0, func(ctx context.Context, b *blog.Blog, _ []string) error {
		profiles, err := b.People().List(ctx)
		for _, p := range profiles {
			a.printProfile(p)
		}
		return err
	})
	show := a.onBlog("show [HANDLE]", "Print an author's profile", 0, 1, func(ctx context.Context, b *blog.Blog, args []string) error {
		p, err := b.People().Profile(ctx, handleIn(args, b))
		if err == nil {
			if a.printProfile(p); p.Bio != "" && !a.json {
				a.print(text.CleanLines(p.Bio))
			}
		}
		return err
	})
	password := a.onBlog("password", "Set your password for SSH, from the terminal or stdin; an empty one removes it", 0, 0, func(ctx context.Context, b *blog.Blog, _ []string) error {
		password, err := readPassword()
		if err != nil {
			return err
		}
		return b.People().SetPassword(ctx, password)
	})
	return family("author", "Accounts and profiles", add, edit, list, show, password, a.keyCommands())
}

func readPassword() (string, error) {
	if !isTerminal(os.Stdin) {
		line, err := bufio.NewReader(io.LimitReader(os.Stdin, 8<<10)).ReadString('\n')
		if line == "" && err != nil {
			return "", errors.New("there is no password on stdin; an empty line removes it")
		}
		return strings.TrimRight(line, "\r\n"), nil
	}
	var typed [2][]byte
	for i, prompt := range []string{"Password: ", "Again: "} {
		var err error
		fmt.Fprint(os.Stderr, prompt)
		typed[i], err = term.ReadPassword(os.Stdin.Fd())
		if say(""); err != nil {
			return "", err
		}
	}
	if string(typed[0]) != string(typed[1]) {
		return "", errors.New("the two differ; nothing has changed")
	}
	return string(typed[0]), nil
}

// readText reads a small file, or for - the standard input.
func readText(name string) (string, error) {
	input, err := openInput(name)
	if err != nil {
		return "", err
	}
	defer input.Close()
	data, err := io.ReadAll(io.LimitReader(input, 4*model.MaxNoteBytes))
	if err != nil {
		return "", err
	} else if len(data) == 4*model.MaxNoteBytes {
		return "", fmt.Errorf("the text is over the limit of %d bytes (16 KiB)", model.MaxNoteBytes)
	}
	return plain.Text(data)
}

func (a *app) keyCommands() *cobra.Command {
	change := func(use, short string, allowed bool) *cobra.Command {
		return a.onBlog(use, short, 1, 1, func(ctx context.Context, b *blog.Blog, args []string) error {
			keys, err := readText(args[0])
			if err != nil {
				return err
			}
			return b.People().AllowKeys(ctx, keys, allowed)
		})
	}
	list := a.onBlog("list", "List your SSH public keys", 0, 0, func(ctx context.Context, b *blog.Blog, _ []string) error {
		keys, err := b.People().Keys(ctx)
		for _, key := range keys {
			result(a, map[string]string{"key": key}, text.Clean(key))
		}
		return err
	})
	return family("key", "SSH public keys", change("add FILE|-", "Let the SSH public keys in a file sign in as you", true), change("rm FILE|-", "Stop them from doing so", false), list)
}

func (a *app) friendCommands() *cobra.Command {
	step := func(name, short string, take func(blog.People, context.Context, string) (model.Relation, error)) *cobra.Command {
		return a.onBlog(name+" HANDLE", short, 1, 1, func(ctx context.Context, b *blog.Blog, args []string) error {
			relation, err := take(b.People(), ctx, args[0])
			if err == nil {
				result(a, blog.Profile{Author: model.Author{Handle: args[0]}, Relation: relation}, args[0]+": "+cmp.Or(relation.Describe(), "no friend"))
			}
			return err
		})
	}
	var requests bool
	list := a.onBlog("list [HANDLE]", "List your friends, or a friend's", 0, 1, func(ctx context.Context, b *blog.Blog, args []string) error {
		friends, err := b.People().Friends(ctx, handleIn(args, b))
		if err != nil {
			return err
		}
		profiles, err := b.People().List(ctx)
		for _, p := range profiles {
			if waiting := p.Relation == model.Asked || p.Relation == model.Asking; requests && waiting || !requests && slices.Contains(friends, p.Handle) {
				a.printProfile(p)
			}
		}
		return err
	})
	list.Flags().BoolVar(&requests, "requests", false, "list the requests that wait instead")
	var p paging
	feed := a.onBlog("feed", "List your friends' latest posts", 0, 0, func(ctx context.Context, b *blog.Blog, _ []string) error {
		friends, err := b.People().Friends(ctx, b.Me())
		if err == nil && len(friends) > 0 {
			err = a.list(ctx, b, blog.Filter{Owners: friends}, p)
		}
		if err == nil {
			_ = b.Inbox().TryReset(ctx, model.NewPosts) // they were shown, also where that can't be noted
		}
		return err
	})
	remove := step("remove", "End a friendship, or take a request back", blog.People.Unfriend)
	remove.Aliases = []string{"rm"}
	return family("friend", "Friends",
		step("request", "Ask someone to be your friend", blog.People.Request), step("accept", "Accept a request", blog.People.Accept),
		step("decline", "Decline a request", blog.People.Decline), remove, list, p.addTo(feed))
}

// threadCommands returns the three commands of comments or of walls.
func (a *app) threadCommands(verb, target, kind string, find func(context.Context, *blog.Blog, string) (blog.Thread, error)) []*cobra.Command {
	onThread := func(use, short string, least, most int, run func(context.Context, *blog.Blog, blog.Thread, []string) error) *cobra.Command {
		return a.onBlog(use, short, least, most, func(ctx context.Context, b *blog.Blog, args []string) error {
			thread, err := find(ctx, b, args[0])
			if err != nil {
				return err
			}
			return run(ctx, b, thread, args)
		})
	}
	write := onThread(verb+" "+target+" FILE|-", "Write a "+kind+", in Markdown", 2, 2, func(ctx context.Context, b *blog.Blog, t blog.Thread, args []string) (err error) {
		note := model.NewNote(time.Now())
		if note.Text, err = readText(args[1]); err == nil {
			note, err = b.Comments().Add(ctx, t, note)
		}
		if err == nil {
			result(a, note, note.ID)
		}
		return err
	})
	var p paging
	list := onThread("list "+target, "List the "+kind+"s", 1, 1, func(ctx context.Context, b *blog.Blog, t blog.Thread, _ []string) error {
		skip, take, err := p.bounds()
		for after, n, more := "", 0, true; err == nil && more && n < skip+take; {
			var notes []model.Note
			size := min(skip+take-n, 200)
			notes, err = b.Comments().Page(ctx, t, after, size)
			for _, note := range notes {
				if after, n = note.ID, n+1; n > skip {
					head := a.theme().Accent.Paint(text.Clean(note.Writer())) + "  " + a.theme().Faint.Paint(text.Moment(note.At)+"  "+text.Clean(note.ID))
					result(a, note, head, strings.TrimRight(text.CleanLines(note.Text), "\n"), "")
				}
			}
			more = len(notes) == size
		}
		if err == nil {
			_ = b.Inbox().ClearThread(ctx, t) // it was shown, also where that can't be noted
		}
		return err
	})
	remove := onThread("rm "+target+" ID", "Delete a "+kind, 2, 2, func(ctx context.Context, b *blog.Blog, t blog.Thread, args []string) error {
		return b.Comments().Delete(ctx, t, args[1])
	})
	return []*cobra.Command{write, p.addTo(list), remove}
}

func (a *app) commentCommands() *cobra.Command {
	return family("comment", "Comments on posts", a.threadCommands("add", "SLUG", "comment", func(ctx context.Context, b *blog.Blog, slug string) (blog.Thread, error) {
		post, err := b.Get(ctx, slug)
		return blog.CommentsOn(post.Head), err
	})...)
}

func (a *app) wallCommands() *cobra.Command {
	return family("wall", "Walls, which their owners' friends can read and write on", a.threadCommands("write", "HANDLE", "wall message", func(ctx context.Context, b *blog.Blog, handle string) (blog.Thread, error) {
		_, err := b.People().Profile(ctx, handle)
		return blog.WallOf(handle), err
	})...)
}

func (a *app) inboxCommand() *cobra.Command {
	inbox := a.onBlog("inbox", "Count what you haven't seen", 0, 0, func(ctx context.Context, b *blog.Blog, _ []string) error {
		unread, err := b.Inbox().Unread(ctx)
		for _, u := range unread {
			result(a, u, a.countRow(model.Tag{Name: string(u.Name), Count: int(u.Count)}))
		}
		return err
	})
	inbox.AddCommand(a.onBlog("reset [COUNTER...]", "Set some counters to 0, or all", 0, -1, func(ctx context.Context, b *blog.Blog, args []string) error {
		var names []model.Counter
		for _, name := range args {
			names = append(names, model.Counter(name))
		}
		if names == nil {
			names = model.Counters
		}
		return b.Inbox().Reset(ctx, names...)
	}))
	return inbox
}
