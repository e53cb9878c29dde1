package versions

import (
	"context"
	"fmt"
	"strings"

	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/diff"
	"billet/ui/widgets/list"
)

// differences is two versions side by side, in a viewport.
type differences struct {
	viewport  viewport.Model
	comparing screen.Task
}

// compared has a viewport that is scrolled to the first difference.
type compared struct{ viewport viewport.Model }

// compare fills the viewport off the loop, since it measures every row.
func (d *differences) compare(env *screen.Env, left, right *model.Post, height int) screen.Cmd {
	t, width := env.Theme, env.Inner()
	return d.comparing.Read(func(context.Context) tea.Msg {
		sides := diff.Of(t, left, right, width)
		v := viewport.New(viewport.WithWidth(width), viewport.WithHeight(max(1, height)))
		v.SetContentLines(sides.Rows)
		v.SetYOffset(sides.First - 3)
		return compared{v}
	})
}

// move does an action of keys.Moving.
func (d *differences) move(a *keys.Action) {
	page := max(1, d.viewport.Height()-2)
	d.scrollBy(list.Distance(a, page, d.viewport.TotalLineCount()))
}

func (d *differences) wheel(msg tea.Msg) { d.scrollBy(3 * list.Wheel(msg)) }

func (d *differences) scrollBy(rows int) { d.viewport.SetYOffset(d.viewport.YOffset() + rows) }

// rows returns those that show, without the spaces that the viewport pads them with.
func (d *differences) rows() []string {
	rows := strings.Split(d.viewport.View(), "\n")
	for i, row := range rows {
		rows[i] = strings.TrimRight(row, " ")
	}
	return rows
}

func (d *differences) position() string {
	hidden := d.viewport.TotalLineCount() - d.viewport.Height()
	if hidden <= 0 {
		return ""
	}
	return fmt.Sprintf("%d%%", 100*d.viewport.YOffset()/hidden)
}
