package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"billet/internal/trash"
	"billet/storage/blog"
	"billet/ui/text"
)

func (a *app) trashCommand() *cobra.Command {
	list := a.trashListCommand()
	c := parentCommand("trash", "What was deleted or overwritten", list, a.trashRestoreCommand())
	c.RunE = list.RunE // billet trash alone lists it too
	return c
}

func (a *app) trashListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: fmt.Sprintf("List what was deleted or overwritten on this machine in the last %d days", trash.Days),
		Args:  exactly(0),
		RunE:  withoutAccess(a.listTrash),
	}
}

// trashJSON is an item as --json prints it.
type trashJSON struct {
	ID    string     `json:"id"`
	Slug  string     `json:"slug"`
	Title string     `json:"title"`
	Event blog.Event `json:"event"`
	Holds string     `json:"holds,omitempty"`
	Store string     `json:"store"`
	Cause string     `json:"cause"`
	Date  string     `json:"date"`
}

func asTrashJSON(item trash.Item) trashJSON {
	return trashJSON{
		ID:    item.ID,
		Slug:  item.Slug(),
		Title: item.Name(),
		Event: item.Event(),
		Holds: item.Contents(),
		Store: item.Store,
		Cause: item.Cause,
		Date:  item.At.Format(time.RFC3339),
	}
}

func (a *app) listTrash(context.Context, []string) error {
	h, err := a.history()
	if err != nil {
		return err
	}
	items, err := h.Trash.List()
	for i, item := range items {
		var rows []string
		if i == 0 || item.ID != items[i-1].ID {
			rows = append(rows, a.binHeading(item))
		}
		rows = append(rows, a.trashRow(item))
		result(a, asTrashJSON(item), rows...)
	}
	if err != nil {
		return err
	}
	if len(items) == 0 {
		say("The trash is empty.")
	}
	return nil
}

// binHeading returns the row above the items that one command removed.
func (a *app) binHeading(first trash.Item) string {
	about := fmt.Sprintf("%s  %s, on %s", text.Moment(first.At), first.Cause, first.Store)
	return text.Bold.Paint(text.Clean(first.ID)) + "  " + a.theme().Faint.Paint(text.Clean(about))
}

func (a *app) trashRow(item trash.Item) string {
	row := "  " + text.Fit(string(item.Event()), 13)
	if item.Slug() != "" {
		row += a.theme().Accent.Paint(text.Clean(item.Slug())) + "  "
	}
	row += text.Clean(item.Name())
	if item.Contents() != "" {
		row += a.theme().Faint.Paint("  (" + item.Contents() + ")")
	}
	return row
}
