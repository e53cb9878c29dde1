package web

import (
	"cmp"
	"html/template"
	"net/url"
	"strconv"
	"strings"

	"billet/internal/web/markup"
	"billet/model"
	"billet/storage/blog"
)

const longestQuery = 200

type hitView struct {
	postView
	Passage template.HTML
}

// search makes a page of results for q, after the cursor that at and slug name.
func (j *job) search(asked url.Values) ([]byte, error) {
	typed := asked.Get("q")
	v := struct {
		frame
		Query, More string
		Hits        []hitView
	}{frame: j.frame("Search", ""), Query: strings.ToValidUTF8(typed[:min(len(typed), longestQuery)], "")}
	var after model.Cursor
	millis, err := strconv.ParseInt(asked.Get("at"), 10, 64)
	if err == nil && model.CheckSlug(asked.Get("slug")) == nil {
		after = model.Cursor{Millis: millis, Slug: asked.Get("slug")}
	}
	q := model.ParseQuery(v.Query)
	err = j.blog.Search(j.ctx, q, after, pageSize+1, func(hit blog.Hit) {
		if len(v.Hits) == pageSize {
			next := url.Values{"q": {v.Query}, "at": {strconv.FormatInt(after.Millis, 10)}, "slug": {after.Slug}}
			v.More = "?" + next.Encode()
			return
		}
		after = hit.Cursor()
		passage := cmp.Or(markup.Excerpt(strings.TrimLeft(hit.Passage, "# ")), hit.Passage)
		v.Hits = append(v.Hits, hitView{j.view(&entry{Head: hit.Head}, j.root), highlightMatches(passage, q)})
	})
	if err != nil {
		return nil, err
	}
	return execute(j.site, "search.html", v)
}

func highlightMatches(text string, q model.Query) template.HTML {
	var out strings.Builder
	done := 0
	for _, span := range q.Find(text, 20) {
		out.WriteString(template.HTMLEscapeString(text[done:span.Start]))
		out.WriteString("<mark>" + template.HTMLEscapeString(text[span.Start:span.End]) + "</mark>")
		done = span.End
	}
	return template.HTML(out.String() + template.HTMLEscapeString(text[done:]))
}
