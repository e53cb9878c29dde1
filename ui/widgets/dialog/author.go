package dialog

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/ui/screen"
	"billet/ui/widgets/form"
)

// AuthorFilled is the answer of FillAuthor.
type AuthorFilled struct{ Author model.Author }

// FillAuthor asks for a profile, and for its handle too if it has none yet.
func FillAuthor(env *screen.Env, title string, a model.Author) screen.Cmd {
	handle := form.NewField(env, "Handle", a.Handle, "a-z, 0-9, - and _")
	name := form.NewField(env, "Name", a.Name, "")
	born := form.NewField(env, "Born", "", "a year, if you like; only friends see an age")
	if a.Born != 0 {
		born.Reset(strconv.Itoa(a.Born))
	}
	bio := form.NewField(env, "Bio", a.Bio, "")
	fields := []*form.Field{handle, name, born, bio}
	if a.Handle != "" {
		fields = fields[1:]
	}
	parse := func() (tea.Msg, error) {
		year, err := strconv.Atoi(cmp.Or(strings.TrimSpace(born.String()), "0"))
		if err != nil {
			return nil, errors.New("the year of birth is a number, or empty")
		}
		filled := model.Author{
			Handle: strings.TrimSpace(handle.String()), Name: name.String(), Born: year, Bio: bio.String(),
		}
		return AuthorFilled{Author: filled}, filled.Check(time.Now())
	}
	return Fill(env, Form{Title: title, Fields: fields, Parse: parse})
}
