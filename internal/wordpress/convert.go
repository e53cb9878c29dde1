package wordpress

import (
	"cmp"
	"fmt"
	"html"
	"net/url"
	"strings"
	"time"

	"billet/model"
)

func (it item) convert(site string, names map[string]string) (Item, error) {
	var post model.Post
	post.Title = html.UnescapeString(it.Title)
	post.Byline = cmp.Or(names[it.Creator], it.Creator)
	name, _ := url.PathUnescape(it.Name)
	post.Slug = cmp.Or(model.SlugFor(name), model.Slugify(post.Title), model.Slugify("post "+it.ID))
	post.Tags = it.tags()
	post.Date = date(it.Date, it.GMT)
	err := it.convertTexts(&post)

	result := Item{
		Post:    post,
		Key:     "wordpress:" + site + "#" + cmp.Or(it.ID, it.GUID+it.Title),
		Sum:     model.SHA256(fmt.Appendf(nil, "%v %s %v", post, it.Status, it.Password != ""))[:24],
		Undated: post.Date.IsZero(),
	}
	if result.Undated {
		result.Post.Date = model.StoredDate(time.Now())
	}
	if link, err := url.Parse(it.Link); err == nil && link.RawQuery == "" && len(link.Path) > 1 {
		result.Address = link.Path
	}
	result.setStatus(it)
	result.addComments(it)
	return result, err
}

func (it item) tags() []string {
	var tags []string
	for _, category := range it.Categories {
		switch category.Domain {
		case "post_format", "language", "post_translations": // WordPress and its plugins keep these for themselves
		default:
			tags = append(tags, html.UnescapeString(category.Name))
		}
	}
	return model.CleanTags(tags)
}

// convertTexts sets a post's body and summary.
func (it item) convertTexts(post *model.Post) (err error) {
	for _, encoded := range it.Encoded {
		switch {
		case len(encoded.HTML) > 8*model.MaxBodyBytes:
			err = fmt.Errorf("the text is far over the limit of %d bytes", model.MaxBodyBytes)
		case strings.Contains(encoded.XMLName.Space, "excerpt"):
			excerpt, _ := markdown(encoded.HTML)
			if model.CheckChars("", excerpt, model.MaxSummaryChars) == nil {
				post.Summary = strings.TrimSpace(excerpt)
			}
		default:
			post.Body, err = markdown(encoded.HTML)
		}
	}
	return err
}

func (result *Item) setStatus(it item) {
	result.Post.Status = model.Draft
	switch {
	case it.Type == "page":
		result.Skip = "it is a page"
	case it.Status == "trash" || it.Status == "auto-draft":
		result.Skip = "its status is " + it.Status
	case it.Password != "":
		result.Notes = append(result.Notes, "it had a password, so it stays a draft")
	case it.Status == "publish":
		result.Post.Publish(time.Now())
	case it.Status == "future":
		result.Post.Status = model.Scheduled
	case result.Undated:
		result.Post.Status = model.Undated
	case it.Status != "draft":
		result.Notes = append(result.Notes, "its status was "+it.Status+", so it stays a draft")
	}
}

func (result *Item) addComments(it item) {
	for _, c := range it.Comments {
		if c.Approved != "1" || c.Type != "" && c.Type != "comment" {
			continue
		}
		text, err := markdown(c.HTML[:min(len(c.HTML), 8*model.MaxNoteBytes)])
		at := date(c.Date, c.GMT)
		// Some people give their address as their name.
		name, _, _ := strings.Cut(html.UnescapeString(c.Author), "@")
		id := model.TimeID(at, fmt.Sprintf("%010d", c.ID))
		note := model.Note{ID: id, Byline: name, At: at, Text: strings.TrimSpace(text)}
		if err := cmp.Or(err, note.Check()); err != nil {
			result.Notes = append(result.Notes, fmt.Sprintf("comment %d is left out: %v", c.ID, err))
			continue
		}
		result.Comments = append(result.Comments, Comment{note, max(1, c.ID)})
	}
}

// date finds the site's offset in the difference between its local time and GMT.
func date(local, gmt string) time.Time {
	shown, err := model.ParseDate(local, time.UTC)
	universal, gmtErr := model.ParseDate(gmt, time.UTC)
	offset := shown.Sub(universal).Round(time.Minute)
	switch {
	case err != nil:
		return universal
	case gmtErr != nil || offset.Abs() > 15*time.Hour:
		return shown
	}
	return model.StoredDate(shown.Add(-offset).In(time.FixedZone("", int(offset.Seconds()))))
}
