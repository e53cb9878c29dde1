// Package list is what all lists share: a cursor, scrolling, loading by the page, and a menu.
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

// Move does an action of keys.Moving, and ignores any other.
func (c *Cursor) Move(a *keys.Action) { c.To(c.Index + Distance(a, c.Page, c.Len)) }

// NearEnd reports whether it is time to load more items.
func (c *Cursor) NearEnd() bool { return c.Index+2*c.Page >= c.Len }

// Mouse follows the wheel, and clicks on items of some height that start at a
// row. It reports whether the chosen item was clicked again.
func (c *Cursor) Mouse(msg tea.Msg, top, height int) (again bool) {
	if click, ok := msg.(tea.MouseClickMsg); ok && click.Button == tea.MouseLeft && click.Y >= top {
		from, to := c.Showing()
		clicked := from + (click.Y-top)/height
		if clicked < to {
			again = clicked == c.Index
			c.To(clicked)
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

// Move does an action of keys.Moving, and ignores any other.
func (s *Scroll) Move(a *keys.Action) { s.To(s.Top + Distance(a, max(1, s.Page-2), s.Len)) }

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

// Distance returns how far down an action moves, given the length of a page and of the whole.
func Distance(a *keys.Action, page, all int) int {
	switch a {
	case keys.Up:
		return -1
	case keys.Down:
		return 1
	case keys.PageUp:
		return -page
	case keys.PageDown:
		return page
	case keys.Top:
		return -all
	case keys.Bottom:
		return all
	}
	return 0
}

// Wheel returns -1 for a turn up, 1 for one down, and otherwise 0.
func Wheel(msg tea.Msg) int {
	wheel, _ := msg.(tea.MouseWheelMsg)
	switch wheel.Button {
	case tea.MouseWheelUp:
		return -1
	case tea.MouseWheelDown:
		return 1
	}
	return 0
}
