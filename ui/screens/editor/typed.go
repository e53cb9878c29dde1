package editor

import (
	"encoding/csv"
	"slices"
	"strings"
	"time"

	"billet/model"
	"billet/storage/blog"
)

// typed is a post as it stands in the editor's fields.
type typed struct{ title, tags, slug, date, summary, lang, byline, extra, body string }

func (e *editor) typed() typed {
	return typed{
		title: e.title.String(), tags: e.tags.String(), slug: e.slug.String(), date: e.date.String(),
		summary: e.summary.String(), lang: e.lang.String(), byline: e.byline.String(), extra: e.extra.String(),
		body: e.body.String(),
	}
}

// current returns the post as it stands. With an error, it is all there but the date.
func (e *editor) current() (blog.Edit, error) { return e.typed().onto(e.base) }

// onto returns the text as an edit of base. With an error, it is all there but the date.
func (t typed) onto(base blog.Edit) (blog.Edit, error) {
	edit := base
	post := &edit.Post
	post.Title = t.title
	post.Slug = model.SlugFor(strings.TrimSpace(t.slug))
	post.Summary = t.summary
	post.Lang = strings.TrimSpace(t.lang)
	post.Byline = t.byline
	post.Extra = t.extra
	post.Body = t.body
	if t.tags != joinTags(post.Tags) {
		post.Tags = splitTags(t.tags)
	}
	// The slug of a draft that was saved before it had a title is only a stopgap.
	untitled := model.Post{Head: model.Head{ID: post.ID}}
	if post.Slug == untitled.DefaultSlug() && post.Status == model.Undated {
		post.Slug = ""
	}
	err := setDate(post, strings.TrimSpace(t.date))
	return edit, err
}

func setDate(post *model.Post, written string) error {
	if written == dateText(*post) {
		return nil
	}
	if written == "" {
		if post.Draft() {
			post.Status = model.Undated
		}
		return nil
	}
	date, err := model.ParseDate(written, time.Local)
	if err != nil {
		return err
	}
	post.Date = date
	if post.Status == model.Undated {
		post.Status = model.Draft
	}
	return nil
}

// after returns the text with the slug and date that a save has given the post, unless others were typed since.
func (t typed) after(sent typed, saved model.Post) typed {
	if t.slug == sent.slug {
		t.slug = saved.Slug
	}
	if t.date == sent.date {
		t.date = dateText(saved)
	}
	return t
}

func dateText(post model.Post) string {
	if post.Status == model.Undated || post.Date.IsZero() {
		return ""
	}
	return post.Date.Format("2006-01-02 15:04:05 -07:00")
}

// joinTags writes tags as a row of CSV, so that one in quotes can hold a comma.
func joinTags(tags []string) string {
	written := slices.Clone(tags)
	for i, tag := range tags {
		if strings.ContainsAny(tag, ",\"\r\n") {
			written[i] = `"` + strings.ReplaceAll(tag, `"`, `""`) + `"`
		}
	}
	return strings.Join(written, ", ")
}

func splitTags(written string) []string {
	reader := csv.NewReader(strings.NewReader(written))
	reader.LazyQuotes = true
	reader.TrimLeadingSpace = true
	reader.FieldsPerRecord = -1
	rows, _ := reader.ReadAll() // with lazy quotes, any text is CSV
	return model.CleanTags(slices.Concat(rows...))
}
