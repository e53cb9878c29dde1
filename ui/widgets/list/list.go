// Package list is the moving about in lists and pages that all screens share.
package list

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"billet/ui/keys"
	"billet/ui/text"
)

// Cursor is the chosen item of a list, and the part of the list that shows.
type Cursor struct {
	Index int
	// Len is the number of items, and Page how many show at once.
	Len, Page int
	first     int
}

// Fit sets the sizes.
func (c *Cursor) Fit(length, page int) {
	c.Len, c.Page = length, max(1, page)
	c.To(c.Index)
}

// To chooses an item, or the nearest that there is.
func (c *Cursor) To(index int) {
	c.Index = max(0, min(index, c.Len-1))
	c.first = max(0, min(c.first, c.Index, c.Len-c.Page), c.Index-max(1, c.Page)+1)
}

// Showing returns the range of the items that show.
func (c *Cursor) Showing() (from, to int) { return c.first, min(c.Len, c.first+c.Page) }

// Act moves, if the action is a move.
func (c *Cursor) Act(a *keys.Action) bool {
	step, ok := distance(a, c.Page, c.Len)
	c.To(c.Index + step)
	return ok
}

// Mouse follows the wheel, and clicks on items of some height that start at a
// row. It reports whether the chosen item was clicked again.
func (c *Cursor) Mouse(msg tea.Msg, top, height int) (again bool) {
	if click, ok := msg.(tea.MouseClickMsg); ok && click.Button == tea.MouseLeft && click.Y >= top {
		if from, to := c.Showing(); from+(click.Y-top)/height < to {
			again = c.Index == from+(click.Y-top)/height
			c.To(from + (click.Y-top)/height)
		}
	}
	c.To(c.Index + Wheel(msg))
	return again
}

// Position says where the cursor is, as in "3/20".
func (c *Cursor) Position() string {
	if c.Len == 0 {
		return ""
	}
	return text.Number(c.Index+1) + "/" + text.Number(c.Len)
}

// Scroll is the part of a long page that shows.
type Scroll struct{ Top, Len, Page int }

// Fit sets the sizes.
func (s *Scroll) Fit(length, page int) {
	s.Len, s.Page = length, max(1, page)
	s.To(s.Top)
}

// To scrolls a row to the top, as far as that leaves the page full.
func (s *Scroll) To(top int) { s.Top = max(0, min(top, s.Len-s.Page)) }

// Act scrolls, if the action is a move.
func (s *Scroll) Act(a *keys.Action) bool {
	step, ok := distance(a, max(1, s.Page-2), s.Len)
	s.To(s.Top + step)
	return ok
}

// Mouse follows the wheel.
func (s *Scroll) Mouse(msg tea.Msg) { s.To(s.Top + 3*Wheel(msg)) }

// Of returns those of the rows that show.
func (s *Scroll) Of(rows []string) []string {
	return rows[min(s.Top, len(rows)):min(s.Top+s.Page, len(rows))]
}

// Position says how much has been seen.
func (s *Scroll) Position() string {
	if s.Len <= s.Page {
		return ""
	}
	return fmt.Sprintf("%d%%", 100*s.Top/(s.Len-s.Page))
}

func distance(a *keys.Action, page, all int) (int, bool) {
	step, ok := map[*keys.Action]int{keys.Up: -1, keys.Down: 1, keys.PageUp: -page, keys.PageDown: page, keys.Top: -all, keys.Bottom: all}[a]
	return step, ok
}

// Wheel returns -1 for a turn up, 1 for one down, and otherwise 0.
func Wheel(msg tea.Msg) int {
	switch wheel, _ := msg.(tea.MouseWheelMsg); wheel.Button {
	case tea.MouseWheelUp:
		return -1
	case tea.MouseWheelDown:
		return 1
	}
	return 0
}
