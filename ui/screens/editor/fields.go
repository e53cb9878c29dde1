package editor

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/form"
	"billet/ui/widgets/textarea"
)

// fields is all of a post but its body.
type fields struct {
	title, tags, slug, date, summary, lang *form.Field
	// byline and extra change only in another editor.
	byline, extra *form.Field
	// header has those that show.
	header form.Form

	tagsInUse   []model.Tag
	loadingTags screen.Task
}

// inBody is the header's Focus while the body has it.
const inBody = -1

const mostCompletions = 8

func newFields(env *screen.Env) fields {
	field := func(label, placeholder string) *form.Field { return form.NewField(env, label, "", placeholder) }
	f := fields{
		title:   field("", "Title"),
		tags:    field("Tags", "with commas between"),
		slug:    field("Slug", "from the title"),
		date:    field("Date", "when it is published"),
		summary: field("Summary", "for link previews and feeds"),
		lang:    field("Language", "such as en or pt-BR"),
		byline:  field("", ""),
		extra:   field("", ""),
	}
	f.header.Fields = []*form.Field{f.title, f.tags}
	return f
}

func (f *fields) all() []*form.Field {
	return []*form.Field{f.title, f.tags, f.slug, f.date, f.summary, f.lang, f.byline, f.extra}
}

func (e *editor) fill(post model.Post, set func(*textarea.Model, string)) {
	set(e.title.Model, post.Title)
	set(e.tags.Model, joinTags(post.Tags))
	set(e.slug.Model, post.Slug)
	set(e.date.Model, dateText(post))
	set(e.summary.Model, post.Summary)
	set(e.lang.Model, post.Lang)
	set(e.byline.Model, post.Byline)
	set(e.extra.Model, post.Extra)
	set(e.body, post.Body)
}

type tagsLoaded struct{ tags []model.Tag }

func (e *editor) loadTags() screen.Cmd {
	b := e.Blog
	return e.loadingTags.ReadInBackground(func(ctx context.Context) tea.Msg {
		tags, _ := b.Tags(ctx) // without them, nothing is completed
		return tagsLoaded{tags}
	})
}

// completions returns the tags in use that the one being typed may become, and where that one starts.
func (e *editor) completions() (tags []string, start int) {
	if e.header.Focused() != e.tags || e.tags.Cursor() < e.tags.Len() {
		return nil, 0
	}
	written := e.tags.String()
	last := strings.TrimLeft(written[strings.LastIndexByte(written, ',')+1:], " ")
	begun := model.Fold(last)
	post := model.Head{Tags: splitTags(written)}
	for _, tag := range e.tagsInUse {
		switch {
		case len(tags) == mostCompletions || !strings.HasPrefix(model.Fold(tag.Name), begun):
		case !post.HasTag(tag.Name):
			tags = append(tags, tag.Name)
		case model.TagKey(last) == tag.Name:
			return nil, 0 // it is whole already
		}
	}
	return tags, len(written) - len(last)
}

func (e *editor) headerAction(a *keys.Action) screen.Cmd {
	switch a {
	case keys.NextField:
		tags, start := e.completions()
		if len(tags) > 0 && start < e.tags.Len() {
			e.tags.Replace(model.Span{Start: start, End: e.tags.Len()}, joinTags(tags[:1])+", ")
		} else {
			e.focusNext()
		}
	case keys.Submit, keys.FormNext:
		e.focusNext()
	case keys.PreviousField, keys.FormAbove:
		e.header.Focus = max(0, e.header.Focus-1)
	case keys.Newline:
	default:
		return e.header.Update(a)
	}
	return nil
}

func (e *editor) focusNext() {
	e.header.Focus++
	if e.header.Focused() == nil {
		e.header.Focus = inBody
	}
}

func (e *editor) toggleDetails() {
	if len(e.header.Fields) == 2 || e.focusMode {
		e.showDetail(e.slug)
		return
	}
	e.header.Fields = []*form.Field{e.title, e.tags}
	e.header.Focus = inBody
}

func (e *editor) showDetail(field *form.Field) {
	e.focusMode = false
	e.preview.alone = false
	e.header.Fields = []*form.Field{e.title, e.tags, e.slug, e.date, e.summary, e.lang}
	e.header.Focus = slices.Index(e.header.Fields, field)
}
