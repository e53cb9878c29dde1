package versions

import (
	"cmp"

	tea "charm.land/bubbletea/v2"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/diff"
)

type conflict struct {
	*screen.Env
	screen.ToConflict
	differences differences
}

// NewConflict returns the screen on which an author chooses between two versions.
func NewConflict(env *screen.Env, to screen.ToConflict) screen.Screen {
	to.MineName = cmp.Or(to.MineName, "Yours")
	to.TheirsName = cmp.Or(to.TheirsName, "Saved elsewhere")
	if to.Theirs == nil {
		to.TheirsName = "Deleted elsewhere"
	}
	return &conflict{Env: env, ToConflict: to}
}

func (c *conflict) Init() screen.Cmd {
	return c.differences.compare(c.Env, c.Theirs, &c.Mine, c.Height-screen.HeaderRows-3)
}

func (c *conflict) Update(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case *keys.Action:
		return c.act(msg)
	case tea.MouseMsg:
		c.differences.wheel(msg)
	case screen.Resized:
		return c.Init()
	case compared:
		c.differences.viewport = msg.viewport
	}
	return nil
}

func (c *conflict) act(a *keys.Action) screen.Cmd {
	switch {
	case a == keys.Back && c.Answers == nil:
		return screen.Close{}
	case a == keys.Back:
		return screen.CloseWith(c.Answers.None)
	case a == keys.KeepMine:
		return screen.CloseWith(c.Answers.Mine)
	case a == keys.KeepTheirs:
		return screen.CloseWith(c.Answers.Theirs)
	case a == keys.KeepBoth:
		return screen.CloseWith(c.Answers.Both)
	}
	c.differences.move(a)
	return nil
}

func (c *conflict) Keys() keys.Scope {
	if c.Answers == nil {
		return keys.Scope{Groups: []*keys.Group{keys.Moving}, Hints: []*keys.Action{keys.Back}}
	}
	return keys.Scope{
		Groups: []*keys.Group{keys.Conflict, keys.Moving},
		Hints:  []*keys.Action{keys.KeepBoth, keys.KeepTheirs, keys.KeepMine, keys.Back},
	}
}

func (c *conflict) View() screen.View {
	left := text.Fit(c.columnTitle(c.TheirsName, keys.KeepTheirs), diff.Column(c.Inner())+3)
	rows := []string{left + c.columnTitle(c.MineName, keys.KeepMine), ""}
	rows = text.Indent(append(rows, c.differences.rows()...), screen.Margin)
	return screen.View{
		Rows:     append(c.Header("Two versions", c.Mine.Name()), c.Clipped(rows)...),
		Position: c.differences.position(),
	}
}

func (c *conflict) columnTitle(name string, keep *keys.Action) string {
	title := text.Bold.Paint(text.Clean(name))
	if c.Answers == nil {
		return title
	}
	return title + "  " + c.Theme.Accent.Paint(c.Key(keep)) + c.Theme.Faint.Paint(" keeps this")
}
