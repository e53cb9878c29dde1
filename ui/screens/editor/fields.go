package editor

import (
	"encoding/csv"
	"slices"
	"strings"
	"time"

	"billet/model"
	"billet/storage/blog"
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
	header        form.Form

	inUse []model.Tag
}

// inBody is the header's Focus while the body has it.
const inBody = -1

func newFields(env *screen.Env) fields {
	field := func(label, placeholder string) *form.Field { return form.NewField(env, label, "", placeholder) }
	f := fields{
		title: field("", "Title"), tags: field("Tags", "with commas between"),
		slug: field("Slug", "from the title"), date: field("Date", "when it is published"),
		summary: field("Summary", "for link previews and feeds"), lang: field("Language", "such as en or pt-BR"),
		byline: field("", ""), extra: field("", ""),
	}
	f.header.Fields = []*form.Field{f.title, f.tags}
	return f
}

func (f *fields) all() []*form.Field {
	return []*form.Field{f.title, f.tags, f.slug, f.date, f.summary, f.lang, f.byline, f.extra}
}

func (e *editor) fill(post model.Post, set func(*textarea.Model, string)) {
	for i, value := range []string{post.Title, joinTags(post.Tags), post.Slug, dateText(post), post.Summary, post.Lang, post.Byline, post.Extra} {
		set(e.all()[i].Model, value)
	}
	set(e.body, post.Body)
}

func dateText(post model.Post) string {
	if post.Status == model.Undated || post.Date.IsZero() {
		return ""
	}
	return post.Date.Format("2006-01-02 15:04:05 -07:00")
}

// current returns the text as it stands. With an error, it is all there but the date.
func (e *editor) current() (blog.Edit, error) {
	edit := e.edit
	post := &edit.Post
	post.Title, post.Body, post.Summary = e.title.String(), e.body.String(), e.summary.String()
	post.Slug, post.Lang = model.SlugFor(strings.TrimSpace(e.slug.String())), strings.TrimSpace(e.lang.String())
	post.Byline, post.Extra = e.byline.String(), e.extra.String()
	if typed := e.tags.String(); typed != joinTags(post.Tags) {
		post.Tags = splitTags(typed)
	}
	// The slug of a draft that was saved before it had a title is only a stopgap.
	if untitled := (model.Post{Head: model.Head{ID: post.ID}}); post.Slug == untitled.DefaultSlug() && post.Status == model.Undated {
		post.Slug = ""
	}
	switch typed := strings.TrimSpace(e.date.String()); {
	case typed == dateText(*post):
	case typed == "" && post.Draft():
		post.Status = model.Undated
	case typed != "":
		date, err := model.ParseDate(typed, time.Local)
		if err != nil {
			return edit, err
		}
		if post.Date = date; post.Status == model.Undated {
			post.Status = model.Draft
		}
	}
	return edit, nil
}

// Tags are written as a row of CSV, so that one in quotes can hold a comma.

func joinTags(tags []string) string {
	written := slices.Clone(tags)
	for i, tag := range tags {
		if strings.ContainsAny(tag, ",\"\r\n") {
			written[i] = `"` + strings.ReplaceAll(tag, `"`, `""`) + `"`
		}
	}
	return strings.Join(written, ", ")
}

func splitTags(typed string) []string {
	reader := csv.NewReader(strings.NewReader(typed))
	reader.LazyQuotes, reader.TrimLeadingSpace, reader.FieldsPerRecord = true, true, -1
	rows, _ := reader.ReadAll() // with lazy quotes, any text is CSV
	return model.CleanTags(slices.Concat(rows...))
}

func (e *editor) loadTags() {
	screen.Run(&e.Base, new(screen.Task), e.Blog.Tags, func(tags []model.Tag, _ error) { e.inUse = tags })
}

// completions returns the tags in use that the one being typed may become, and where that one starts.
func (e *editor) completions() (tags []string, start int) {
	typed := e.tags.String()
	if e.header.Focused() != e.tags || e.tags.Cursor() < len(typed) {
		return nil, 0
	}
	start = len(typed) - len(strings.TrimLeft(typed[strings.LastIndexByte(typed, ',')+1:], " "))
	begun, have := model.Fold(typed[start:]), model.Head{Tags: splitTags(typed)}
	for _, tag := range e.inUse {
		if strings.HasPrefix(model.Fold(tag.Name), begun) && len(tags) < 8 {
			if !have.HasTag(tag.Name) {
				tags = append(tags, tag.Name)
			} else if model.TagKey(typed[start:]) == tag.Name {
				return nil, 0 // it is whole already
			}
		}
	}
	return tags, start
}

func (e *editor) headerAct(a *keys.Action) bool {
	switch a {
	case keys.NextField, keys.Submit, keys.FormNext:
		if tags, start := e.completions(); a == keys.NextField && len(tags) > 0 && start < e.tags.Len() {
			e.tags.Replace(model.Span{Start: start, End: e.tags.Len()}, joinTags(tags[:1])+", ")
		} else if e.header.Focus++; e.header.Focused() == nil {
			e.header.Focus = inBody
		}
	case keys.LastField, keys.FormAbove:
		e.header.Focus = max(0, e.header.Focus-1)
	case keys.Newline:
	default:
		return e.header.Act(a)
	}
	return true
}

func (e *editor) toggleDetails() {
	if len(e.header.Fields) > 2 && !e.focusMode {
		e.header.Fields, e.header.Focus = e.all()[:2], inBody
	} else {
		e.showDetail(e.slug)
	}
}

func (e *editor) showDetail(field *form.Field) {
	e.header.Fields, e.focusMode, e.preview.alone = e.all()[:6], false, false
	e.header.Focus = slices.Index(e.header.Fields, field)
}
