package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/text"
)

func (a *app) authorCommand() *cobra.Command {
	keys := parentCommand("key", "SSH public keys", a.keyAddCommand(), a.keyRemoveCommand(), a.keyListCommand())
	return parentCommand("author", "Accounts and profiles",
		a.authorAddCommand(), a.authorEditCommand(), a.authorListCommand(), a.authorShowCommand(),
		a.authorPasswordCommand(), keys)
}

// handleOrMe returns the handle among a command's arguments, or else that of the author in use.
func handleOrMe(args []string, b *blog.Blog) string {
	if len(args) == 0 {
		return b.Me()
	}
	return args[0]
}

func (a *app) printProfile(p blog.Profile) {
	row := a.theme().Accent.Paint(p.Handle) + "  " + text.Clean(p.Name)
	if p.Age > 0 {
		row += fmt.Sprintf(", %d", p.Age)
	}
	row += "  " + a.theme().Faint.Paint(p.Relation.Describe())
	result(a, p, strings.TrimSpace(row))
}

func addProfileFlags(c *cobra.Command, given *model.Author) {
	c.Flags().StringVar(&given.Name, "name", "", "the `NAME` to show")
	c.Flags().IntVar(&given.Born, "born", 0, "the `YEAR` of birth; friends see an age")
	c.Flags().StringVar(&given.Bio, "bio", "", "a few `WORDS` about the author")
}

func (a *app) authorAddCommand() *cobra.Command {
	var given model.Author
	c := &cobra.Command{
		Use:   "add HANDLE",
		Short: "Make an account",
		Args:  exactly(1),
		RunE: a.withAccess(creates, func(ctx context.Context, args []string) error {
			given.Handle = args[0]
			return a.addAuthor(ctx, given)
		}),
	}
	addProfileFlags(c, &given)
	return c
}

func (a *app) addAuthor(ctx context.Context, author model.Author) error {
	store, err := a.store(ctx)
	if err != nil {
		return err
	}
	if err := blog.NewAdmin(store).AddAuthor(ctx, author); err != nil {
		return err
	}
	a.printProfile(blog.Profile{Author: author})
	say("Write as them with --as %s.", author.Handle)
	return nil
}

func (a *app) authorEditCommand() *cobra.Command {
	var given model.Author
	c := &cobra.Command{
		Use:   "edit",
		Short: "Change your name, year of birth or bio",
		Args:  exactly(0),
	}
	c.RunE = a.onBlog(creates, func(ctx context.Context, b *blog.Blog, _ []string) error {
		return editProfile(ctx, b, given, c.Flags())
	})
	addProfileFlags(c, &given)
	return c
}

// editProfile changes only the fields whose flags were given, so that an empty value can clear one.
func editProfile(ctx context.Context, b *blog.Blog, given model.Author, flags *pflag.FlagSet) error {
	return b.People().ChangeProfile(ctx, func(author *model.Author) {
		if flags.Changed("name") {
			author.Name = given.Name
		}
		if flags.Changed("born") {
			author.Born = given.Born
		}
		if flags.Changed("bio") {
			author.Bio = given.Bio
		}
	})
}

func (a *app) authorListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the authors",
		Args:  exactly(0),
		RunE:  a.onBlog(reads, a.listAuthors),
	}
}

func (a *app) listAuthors(ctx context.Context, b *blog.Blog, _ []string) error {
	profiles, err := b.People().List(ctx)
	for _, profile := range profiles {
		a.printProfile(profile)
	}
	return err
}

func (a *app) authorShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show [HANDLE]",
		Short: "Print an author's profile",
		Args:  between(0, 1),
		RunE:  a.onBlog(reads, a.showAuthor),
	}
}

func (a *app) showAuthor(ctx context.Context, b *blog.Blog, args []string) error {
	profile, err := b.People().Profile(ctx, handleOrMe(args, b))
	if err != nil {
		return err
	}
	a.printProfile(profile)
	if profile.Bio != "" && !a.json {
		a.print(text.CleanLines(profile.Bio))
	}
	return nil
}

func (a *app) authorPasswordCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "password",
		Short: "Set your password for SSH, from the terminal or stdin; an empty one removes it",
		Args:  exactly(0),
		RunE:  a.onBlog(creates, setPassword),
	}
}

func setPassword(ctx context.Context, b *blog.Blog, _ []string) error {
	password, err := readPassword()
	if err != nil {
		return err
	}
	return b.People().SetPassword(ctx, password)
}

func (a *app) keyAddCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "add FILE|-",
		Short: "Let the SSH public keys in a file sign in as you",
		Args:  exactly(1),
		RunE: a.onBlog(creates, func(ctx context.Context, b *blog.Blog, args []string) error {
			return allowKeys(ctx, b, args[0], true)
		}),
	}
}

func (a *app) keyRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rm FILE|-",
		Short: "Stop them from doing so",
		Args:  exactly(1),
		RunE: a.onBlog(changes, func(ctx context.Context, b *blog.Blog, args []string) error {
			return allowKeys(ctx, b, args[0], false)
		}),
	}
}

// allowKeys sets whether the keys in a file may sign in as the author in use.
func allowKeys(ctx context.Context, b *blog.Blog, file string, allowed bool) error {
	keys, err := readText(file)
	if err != nil {
		return err
	}
	return b.People().AllowKeys(ctx, keys, allowed)
}

func (a *app) keyListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List your SSH public keys",
		Args:  exactly(0),
		RunE:  a.onBlog(reads, a.listKeys),
	}
}

func (a *app) listKeys(ctx context.Context, b *blog.Blog, _ []string) error {
	keys, err := b.People().Keys(ctx)
	for _, key := range keys {
		result(a, map[string]string{"key": key}, text.Clean(key))
	}
	return err
}
