package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"billet/model"
	"billet/storage/blog"
)

func (a *app) completeStores(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	settings, _ := a.folders.Load()
	return settings.Names(), cobra.ShellCompDirectiveNoFileComp
}

// completeSlugs completes a command's first argument from the latest drafts and posts.
func (a *app) completeSlugs(c *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	a.access = reads
	b, err := a.blog(c.Context())
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var slugs []string
	for _, filter := range []blog.Filter{{Drafts: true}, {}} {
		heads, _ := b.Page(c.Context(), filter, model.Cursor{}, 500)
		slugs = append(slugs, model.Slugs(heads)...)
	}
	return slugs, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeTrash(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	h, err := a.history()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	items, _ := h.Trash.List()
	var names []string
	for _, item := range items {
		names = append(names, cmp.Or(item.Slug(), item.ID))
	}
	slices.Sort(names)
	return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
}
