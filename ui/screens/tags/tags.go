// Package tags is the screen that lists the tags.
package tags

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/form"
	"billet/ui/widgets/list"
	"billet/ui/widgets/posts"
)

const listTop = screen.HeaderRows + 2

type tags struct {
	*screen.Env
	// all are ordered by their count, the highest first.
	all, shown []model.Tag
	marked     []string
	anyOfThem  bool

	filter  form.Form
	typed   string
	cursor  list.Cursor
	loading screen.Task
	failure error
}

type tagsLoaded struct {
	tags []model.Tag
	err  error
}

// New returns the tag list.
func New(env *screen.Env) screen.Screen {
	return &tags{Env: env, filter: form.Line(env, "", "Type to filter")}
}

func (t *tags) Init() screen.Cmd {
	t.layout()
	return t.load()
}

func (t *tags) load() screen.Cmd {
	b := t.Blog
	return t.loading.Read(func(ctx context.Context) tea.Msg {
		all, err := b.Tags(ctx)
		return tagsLoaded{all, err}
	})
}

func (t *tags) Update(msg tea.Msg) screen.Cmd {
	defer t.layout()
	switch msg := msg.(type) {
	case *keys.Action:
		return t.act(msg)
	case tea.KeyPressMsg, tea.PasteMsg:
		return t.filter.Update(msg)
	case tea.MouseMsg:
		clickedAgain := t.cursor.Mouse(msg, listTop, 1)
		if clickedAgain {
			return t.act(keys.Open)
		}
		return t.filter.Update(msg)
	case screen.Uncovered, screen.BlogChanged:
		return t.load()
	case tagsLoaded:
		t.all = msg.tags
		t.failure = msg.err
	case renameWanted:
		return t.rename(msg)
	case renamed:
		t.marked = nil
		t.filter.Focused().Reset("")
	}
	return nil
}

func (t *tags) act(a *keys.Action) screen.Cmd {
	chosen := ""
	if len(t.shown) > 0 {
		chosen = t.shown[t.cursor.Index].Name
	}
	switch {
	case a == keys.Back:
		return screen.Close{}
	case a == keys.Open && len(t.marked) > 0:
		return screen.Open{To: screen.ToFeed{Filter: blog.Filter{Tags: t.rarestFirst(), AnyTag: t.anyOfThem}}}
	case a == keys.Open && chosen != "":
		return screen.Open{To: screen.ToFeed{Filter: blog.Filter{Tags: []string{chosen}}}}
	case a == keys.Open && t.failure != nil:
		return t.load()
	case a == keys.MarkTag && chosen != "":
		t.toggleMark(chosen)
	case a == keys.AnyTag:
		t.anyOfThem = !t.anyOfThem
	case a == keys.RenameTag && chosen != "":
		return t.askForNewName(chosen)
	default:
		t.cursor.Move(a)
		return t.filter.Update(a)
	}
	return nil
}

func (t *tags) toggleMark(tag string) {
	if i := slices.Index(t.marked, tag); i >= 0 {
		t.marked = slices.Delete(t.marked, i, i+1)
	} else {
		t.marked = append(t.marked, tag)
	}
	t.filter.Focused().Reset("")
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

func (t *tags) rowWidth() int { return min(t.Inner(), screen.ProseWidth) - 2 }

// layout also narrows the list to what has been typed.
func (t *tags) layout() {
	typed := strings.TrimPrefix(model.Fold(strings.TrimSpace(t.filter.Focused().String())), "#")
	if typed != t.typed {
		t.typed = typed
		t.cursor.Index = 0
	}
	var equal, starting, containing []model.Tag
	for _, tag := range t.all {
		switch name := model.Fold(tag.Name); {
		case name == typed:
			equal = append(equal, tag)
		case strings.HasPrefix(name, typed):
			starting = append(starting, tag)
		case strings.Contains(name, typed):
			containing = append(containing, tag)
		}
	}
	t.shown = slices.Concat(equal, starting, containing)
	t.cursor.Fit(len(t.shown), t.Height-listTop-1)
	t.filter.Layout(tea.Position{X: screen.Margin + 2, Y: screen.HeaderRows}, t.rowWidth())
}

func (t *tags) Keys() keys.Scope {
	hints := []*keys.Action{keys.Open, keys.MarkTag, keys.RenameTag, keys.Back}
	if len(t.marked) > 1 {
		hints = []*keys.Action{keys.Open, keys.MarkTag, keys.AnyTag, keys.Back}
	}
	return keys.Scope{Groups: []*keys.Group{keys.TagList, keys.Moving, keys.Field}, Hints: hints, Typing: true}
}

func (t *tags) View() screen.View {
	note := text.Count(len(t.all), "tag")
	if len(t.marked) > 0 {
		note = posts.TagNames(t.marked, t.anyOfThem)
	}
	filter, cursor := t.filter.View(t.Env)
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
		chosen := i == t.cursor.Index
		rows = append(rows, text.Spaces(screen.Margin)+t.Bar(chosen)+t.row(t.shown[i], chosen))
	}
	return screen.View{Rows: t.Clipped(rows), Cursor: cursor, Position: t.cursor.Position()}
}

// row has a tag's name and count in one half, and a bar as long as the count in the other.
func (t *tags) row(tag model.Tag, chosen bool) string {
	nameStyle, barStyle := text.Style(""), t.Theme.Rule
	if chosen {
		nameStyle, barStyle = t.Theme.Title, t.Theme.Accent
	}
	label := t.Theme.Faint.Paint("#") + nameStyle.Paint(text.Clean(tag.Name))
	if slices.Contains(t.marked, tag.Name) {
		label += t.Theme.Accent.Paint(" ✓")
	}
	half := t.rowWidth() / 2
	length := 1 + (half-4)*tag.Count/t.all[0].Count
	bar := barStyle.Paint(strings.Repeat("━", max(0, length)))
	return text.Spread(label, t.Theme.Faint.Paint(text.Number(tag.Count)), half) + "  " + bar
}
