package cli

import (
	"billet/model"
)

// postJSON is a post as --json prints it.
type postJSON struct {
	Slug      string   `json:"slug"`
	Title     string   `json:"title"`
	Date      string   `json:"date"`
	Tags      []string `json:"tags"`
	Owner     string   `json:"owner"`
	Draft     bool     `json:"draft"`
	Scheduled bool     `json:"scheduled,omitempty"`
	Byline    string   `json:"byline,omitempty"`
	Lang      string   `json:"lang,omitempty"`
	Summary   string   `json:"summary,omitempty"`
	ID        string   `json:"id"`
	Revision  string   `json:"revision"`
	Passage   string   `json:"passage,omitempty"`
	Body      *string  `json:"body,omitempty"`
}

func asJSON(h model.Head) postJSON {
	return postJSON{
		Slug:      h.Slug,
		Title:     h.Title,
		Date:      model.FormatDate(h.Date),
		Tags:      append([]string{}, h.Tags...), // [] rather than null
		Owner:     h.Owner,
		Draft:     h.Draft(),
		Scheduled: h.Status == model.Scheduled,
		Byline:    h.Byline,
		Lang:      h.Lang,
		Summary:   h.Summary,
		ID:        h.ID,
		Revision:  string(h.Rev),
	}
}
