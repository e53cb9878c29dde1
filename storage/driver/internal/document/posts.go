package document

import (
	"billet/model"
	"billet/storage/driver/kit"
)

// Head is a model.Head whose date is text, since that keeps its offset.
type Head struct {
	Slug    string         `json:"slug"           bson:"_id"`
	ID      string         `json:"id"`
	Title   string         `json:"title"`
	Summary string         `json:"summary"`
	Tags    []string       `json:"tags,omitempty" bson:",omitempty"`
	Owner   string         `json:"owner"`
	Byline  string         `json:"byline"`
	Date    string         `json:"date"`
	Lang    string         `json:"lang"`
	Status  model.Status   `json:"status"`
	Rev     model.Revision `json:"rev"`
}

// Post is a post with what an index needs to list it.
type Post struct {
	Head    `bson:",inline"`
	Lists   []model.List `bson:",omitempty" json:"lists,omitempty"`
	SortKey string       `bson:"place"      json:"place"`
	Extra   string       `                  json:"extra"`
	Body    string       `                  json:"body"`
}

// FromPost returns a post's document.
func FromPost(p model.Post) Post {
	head := Head{
		Slug: p.Slug, ID: p.ID, Title: p.Title, Summary: p.Summary, Tags: p.Tags, Owner: p.Owner,
		Byline: p.Byline, Date: model.FormatDate(p.Date), Lang: p.Lang, Status: p.Status, Rev: p.Rev,
	}
	return Post{Head: head, Lists: p.Lists(), SortKey: kit.SortKey(p.Cursor()), Extra: p.Extra, Body: p.Body}
}

func (h Head) read() (model.Head, error) {
	date, err := model.ReadStoredDate(h.Date)
	if err != nil {
		err = kit.Damaged(h.Slug, err)
	}
	return model.Head{
		Slug: h.Slug, ID: h.ID, Title: h.Title, Summary: h.Summary, Tags: h.Tags, Owner: h.Owner,
		Byline: h.Byline, Date: date, Lang: h.Lang, Status: h.Status, Rev: h.Rev,
	}, err
}

// Heads reads the documents of a page.
func Heads(documents []Head) ([]model.Head, error) {
	heads := make([]model.Head, len(documents))
	for i, document := range documents {
		head, err := document.read()
		if err != nil {
			return nil, err
		}
		heads[i] = head
	}
	return heads, nil
}

// Posts reads documents, by slug.
func Posts(documents []Post) (map[string]model.Post, error) {
	posts := make(map[string]model.Post, len(documents))
	for _, document := range documents {
		head, err := document.read()
		if err != nil {
			return nil, err
		}
		posts[head.Slug] = model.Post{Head: head, Extra: document.Extra, Body: document.Body}
	}
	return posts, nil
}

// Size is the length of a list.
type Size struct {
	List model.List `json:"list" bson:"_id"`
	Size int        `json:"size"`
}

// Sizes returns the lengths by list.
func Sizes(documents []Size) map[model.List]int {
	sizes := make(map[model.List]int, len(documents))
	for _, document := range documents {
		sizes[document.List] = document.Size
	}
	return sizes
}
