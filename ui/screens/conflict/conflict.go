// Package conflict is the screen on which an author chooses between two versions.
package conflict

import (
	"cmp"
	"context"

	tea "charm.land/bubbletea/v2"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/diff"
	"billet/ui/widgets/list"
)

type conflict struct {
	screen.Base
	screen.ToConflict
	sides     diff.Sides
	scroll    list.Scroll
	comparing screen.Task
}

// New returns the screen for a conflict.
func New(env *screen.Env, to screen.ToConflict) screen.Screen {
	to.MineName = cmp.Or(to.MineName, "Yours")
	if to.TheirsName = cmp.Or(to.TheirsName, "Saved elsewhere"); to.Theirs == nil {
		to.TheirsName = "Deleted elsewhere"
	}
	return &conflict{Base: screen.NewBase(env), ToConflict: to}
}

func (c *conflict) Layout() {
	t, width := c.Theme, c.Inner()
	screen.Load(&c.Base, &c.comparing, func(context.Context) (diff.Sides, error) { return diff.Of(t, c.Theirs, &c.Mine, width), nil }, func(sides diff.Sides) {
		c.sides = sides
		c.scroll.Fit(len(sides.Rows), c.Height-screen.HeaderRows-3)
		c.scroll.To(sides.First - 3)
	})
}

func (c *conflict) Scope() keys.Scope {
	if c.Keep == nil {
		return keys.Scope{Groups: []*keys.Group{keys.Moving}, Hints: []*keys.Action{keys.Back}}
	}
	return keys.Scope{Groups: []*keys.Group{keys.Conflict, keys.Moving}, Hints: []*keys.Action{keys.KeepBoth, keys.KeepTheirs, keys.KeepMine, keys.Back}}
}

func (c *conflict) Act(a *keys.Action) bool {
	if a != keys.KeepMine && a != keys.KeepTheirs && a != keys.KeepBoth {
		return c.scroll.Act(a)
	}
	c.Leave()
	c.Keep(a != keys.KeepTheirs, a != keys.KeepMine)
	return true
}

func (c *conflict) Input(msg tea.Msg) { c.scroll.Mouse(msg) }

func (c *conflict) View() screen.View {
	column := func(a *keys.Action, name string) string {
		if name = text.Bold.Paint(text.Clean(name)); c.Keep == nil {
			return name
		}
		return name + "  " + c.Theme.Accent.Paint(c.Key(a)) + c.Theme.Faint.Paint(" keeps this")
	}
	rows := []string{text.Fit(column(keys.KeepTheirs, c.TheirsName), diff.Column(c.Inner())+3) + column(keys.KeepMine, c.MineName), ""}
	rows = text.Indent(append(rows, c.scroll.Of(c.sides.Rows)...), screen.Margin)
	return screen.View{Rows: append(c.Header("Two versions", c.Mine.Name()), c.Clipped(rows)...), Position: c.scroll.Position()}
}
