package kit

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"billet/model"
	"billet/storage"
)

// HeadColumns names the parts of a post's head, for the drivers that store
// each as text. Fields has this order.
var HeadColumns = []string{"slug", "id", "title", "summary", "tags", "owner", "byline", "date", "lang", "status", "rev"}

// PostColumns are HeadColumns and the post's text.
var PostColumns = slices.Concat(HeadColumns, []string{"extra", "body"})

// Fields is a post as text, in the order of PostColumns. A head's are the first ones.
type Fields []string

// HeadFields returns a head as text. The tags are a JSON array.
func HeadFields(h model.Head) Fields {
	tags, _ := json.Marshal(append([]string{}, h.Tags...)) // never fails, and never gives null
	return Fields{
		h.Slug, h.ID, h.Title, h.Summary, string(tags), h.Owner, h.Byline,
		model.FormatDate(h.Date), h.Lang, string(h.Status), string(h.Rev),
	}
}

// PostFields returns a post as text.
func PostFields(p model.Post) Fields { return append(HeadFields(p.Head), p.Extra, p.Body) }

// Targets returns a pointer to each field, for a database client to scan into.
func (f Fields) Targets() []any {
	targets := make([]any, len(f))
	for i := range f {
		targets[i] = &f[i]
	}
	return targets
}

// Values returns the fields as a database client takes arguments.
func (f Fields) Values() []any {
	values := make([]any, len(f))
	for i, field := range f {
		values[i] = field
	}
	return values
}

// Head reads what HeadFields or PostFields wrote.
func (f Fields) Head() (model.Head, error) {
	if len(f) < len(HeadColumns) {
		return model.Head{}, Damaged(f[0], fmt.Errorf("it has only %d fields", len(f)))
	}
	h := model.Head{
		Slug: f[0], ID: f[1], Title: f[2], Summary: f[3], Owner: f[5], Byline: f[6],
		Lang: f[8], Status: model.Status(f[9]), Rev: model.Revision(f[10]),
	}
	var err error
	h.Date, err = model.ReadStoredDate(f[7])
	if err != nil {
		return h, Damaged(h.Slug, err)
	}
	h.Tags, err = readTags(f[4])
	if err != nil {
		return h, Damaged(h.Slug, err)
	}
	return h, nil
}

// readTags reads a JSON array of strings. An empty one gives nil, as a post without tags has.
func readTags(text string) ([]string, error) {
	// Pointers show a null, which would otherwise pass for "".
	var stored []*string
	err := json.Unmarshal([]byte(text), &stored)
	if err != nil || stored == nil || slices.Contains(stored, nil) {
		return nil, errors.New("its tags aren't a JSON array of strings")
	}
	var tags []string
	for _, tag := range stored {
		tags = append(tags, *tag)
	}
	return tags, nil
}

// Post reads what PostFields wrote.
func (f Fields) Post() (model.Post, error) {
	head, err := f.Head()
	return model.Post{Head: head, Extra: f[len(f)-2], Body: f[len(f)-1]}, err
}

// Damaged is the error for a post that can't be read.
func Damaged(slug string, cause error) error {
	return &storage.Error{
		Kind:   storage.ErrInvalid,
		Reason: fmt.Sprintf("the post %q is damaged: %v", slug, cause),
		Next:   "mend it with the database's own shell",
	}
}
