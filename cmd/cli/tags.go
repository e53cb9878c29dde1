package cli

import (
	"context"

	"github.com/spf13/cobra"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/text"
)

func (a *app) tagsCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "tags",
		Short: "List the tags, the most used first",
		Args:  exactly(0),
		RunE:  a.onBlog(reads, a.listTags),
	}
	c.AddCommand(a.tagsRenameCommand())
	return c
}

func (a *app) listTags(ctx context.Context, b *blog.Blog, _ []string) error {
	tags, err := b.Tags(ctx)
	for _, tag := range tags {
		result(a, tag, a.countRow(tag.Count, tag.Name))
	}
	return err
}

// countRow returns a count, aligned to the right, and the name of what was counted.
func (a *app) countRow(count int, name string) string {
	number := text.Number(count)
	return text.Spaces(6-len(number)) + a.theme().Faint.Paint(number) + "  " + text.Clean(name)
}

func (a *app) tagsRenameCommand() *cobra.Command {
	var flags planFlags
	c := &cobra.Command{
		Use:   "rename OLD NEW",
		Short: "Rename a tag on every post, or merge it into another",
		Args:  exactly(2),
		RunE: a.withAccess(changes, func(ctx context.Context, args []string) error {
			return a.renameTag(ctx, args[0], args[1], flags)
		}),
	}
	flags.addTo(c)
	return c
}

func (a *app) renameTag(ctx context.Context, from, to string, flags planFlags) error {
	store, err := a.store(ctx)
	if err != nil {
		return err
	}
	plan, err := blog.NewAdmin(store).PlanRenameTag(ctx, from, to)
	if err != nil {
		return err
	}
	report, _ := a.progress() // runPlan clears it
	changed, err := runPlan(ctx, a, flags, plan, "", report)
	if err != nil {
		return err
	}
	result(a, model.Tag{Name: to, Count: changed}, "Renamed on "+text.Count(changed, "post")+".")
	a.mentionTrash(plan.Changes)
	return nil
}
