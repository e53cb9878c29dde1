// Package tags is the screen that lists the tags.
package tags

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/form"
	"billet/ui/widgets/list"
)

const listTop = screen.HeaderRows + 2

type tags struct {
	screen.Base
	all, shown []model.Tag
	marked     []string
	anyOfThem  bool

	filter  form.Form
	typed   string
	cursor  list.Cursor
	loading screen.Task
	failure error
}

// New returns the tag list.
func New(env *screen.Env) screen.Screen {
	return &tags{Base: screen.NewBase(env), filter: form.Line(env, "", "Type to filter")}
}

func (t *tags) Show() {
	screen.Run(&t.Base, &t.loading, t.Blog.Tags, func(all []model.Tag, err error) {
		t.all, t.failure = all, err
		t.Layout()
	})
}

func (t *tags) Layout() {
	if typed := strings.TrimPrefix(model.Fold(strings.TrimSpace(t.filter.Focused().String())), "#"); typed != t.typed {
		t.typed, t.cursor.Index = typed, 0
	}
	// The tag that was typed in full comes first, then those that start with it.
	var ranks [3][]model.Tag
	for _, tag := range t.all {
		name := model.Fold(tag.Name)
		if at := strings.Index(name, t.typed); at >= 0 {
			rank := min(at, 1) + min(len(name)-len(t.typed), 1)
			ranks[rank] = append(ranks[rank], tag)
		}
	}
	t.shown = slices.Concat(ranks[:]...)
	t.cursor.Fit(len(t.shown), t.Height-listTop-1)
}

func (t *tags) Scope() keys.Scope {
	hints := []*keys.Action{keys.Open, keys.MarkTag, keys.RenameTag, keys.Back}
	if len(t.marked) > 1 {
		hints[2] = keys.AnyTag
	}
	return keys.Scope{Groups: []*keys.Group{keys.TagList, keys.Moving, keys.Field}, Hints: hints, Typing: true}
}

func (t *tags) Act(a *keys.Action) bool {
	defer t.Layout()
	var chosen []string
	if len(t.shown) > 0 {
		chosen = []string{t.shown[t.cursor.Index].Name}
	}
	switch {
	case a == keys.Open && len(t.marked) > 0:
		t.Go(screen.ToFeed{Filter: blog.Filter{Tags: t.rarestFirst(), AnyTag: t.anyOfThem}})
	case a == keys.Open && chosen != nil:
		t.Go(screen.ToFeed{Filter: blog.Filter{Tags: chosen}})
	case a == keys.Open && t.failure != nil:
		t.Show()
	case a == keys.MarkTag && chosen != nil:
		if i := slices.Index(t.marked, chosen[0]); i >= 0 {
			t.marked = slices.Delete(t.marked, i, i+1)
		} else {
			t.marked = append(t.marked, chosen[0])
		}
		t.filter.Focused().Reset("")
	case a == keys.AnyTag:
		t.anyOfThem = !t.anyOfThem
	case a == keys.RenameTag && chosen != nil:
		t.rename(chosen[0])
	default:
		return t.cursor.Act(a) || t.filter.Act(a)
	}
	return true
}

// rarestFirst orders the marked tags so that the shortest list is the one that gets read.
func (t *tags) rarestFirst() (marked []string) {
	for _, tag := range slices.Backward(t.all) {
		if slices.Contains(t.marked, tag.Name) {
			marked = append(marked, tag.Name)
		}
	}
	return marked
}

func (t *tags) rename(from string) {
	store, name := t.Operator.Store, form.NewField(t.Env, "New name", "", from)
	dialog.Fill(t.Env, "Rename #"+from, "Every post and draft changes. The name of another tag merges the two.", func() error {
		to := strings.TrimSpace(name.String())
		if to == "" {
			return errors.New("type the new name")
		}
		dialog.CarryOut(t.Env, dialog.Planned[int]{
			Title: "Rename #" + from + " to #" + to,
			Plan: func(ctx context.Context, _ storage.Report) (change.Plan[int], error) {
				return blog.NewAdmin(store).PlanRenameTag(ctx, from, to)
			},
			Done: func(changed int, _ change.Changes) {
				t.marked = nil
				t.filter.Focused().Reset("")
				t.Show()
				t.Notify(fmt.Sprintf("Renamed on %s", text.Count(changed, "post")))
			},
		})
		return nil
	}, name)
}

func (t *tags) Input(msg tea.Msg) {
	if t.filter.Input(msg); t.cursor.Mouse(msg, listTop, 1) {
		t.Act(keys.Open)
	}
	t.Layout()
}

func (t *tags) View() screen.View {
	note := text.Count(len(t.all), "tag")
	if len(t.marked) > 0 {
		note = "#" + strings.Join(t.marked, map[bool]string{false: " and #", true: " or #"}[t.anyOfThem])
	}
	width := min(t.Inner(), screen.ProseWidth) - 2
	filter, cursor := t.filter.View(t.Env, tea.Position{X: screen.Margin + 2, Y: screen.HeaderRows}, width)
	rows := append(t.Header("Tags", note), text.Spaces(screen.Margin+2)+filter[0])
	switch {
	case t.failure != nil:
		rows = append(rows, t.Message(t.failure.Error(), keys.Back)...)
	case len(t.all) == 0 && t.loading.Busy():
		rows = append(rows, t.Message("Loading…")...)
	case len(t.all) == 0:
		rows = append(rows, t.Message("No published post has a tag yet.", keys.Back)...)
	case len(t.shown) == 0:
		rows = append(rows, t.Message("No tag matches.", keys.DeleteLine, keys.Back)...)
	}
	rows = append(rows, "")
	for i, to := t.cursor.Showing(); i < to; i++ {
		rows = append(rows, text.Spaces(screen.Margin)+t.Bar(i == t.cursor.Index)+t.row(t.shown[i], i == t.cursor.Index, width))
	}
	return screen.View{Rows: t.Clipped(rows), Cursor: cursor, Position: t.cursor.Position()}
}

func (t *tags) row(tag model.Tag, chosen bool, width int) string {
	name, bar := text.Style(""), t.Theme.Rule
	if chosen {
		name, bar = t.Theme.Title, t.Theme.Accent
	}
	label := t.Theme.Faint.Paint("#") + name.Paint(text.Clean(tag.Name))
	if slices.Contains(t.marked, tag.Name) {
		label += t.Theme.Accent.Paint(" ✓")
	}
	length := 1 + (width/2-4)*tag.Count/t.all[0].Count
	return text.Spread(label, t.Theme.Faint.Paint(text.Number(tag.Count)), width/2) + "  " + bar.Paint(strings.Repeat("━", max(0, length)))
}
