package dialog

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"

	"billet/model"
	"billet/ui/screen"
	"billet/ui/widgets/form"
)

// FillAuthor asks for a profile, and for its handle too if it has none yet.
func FillAuthor(env *screen.Env, title string, a model.Author, done func(model.Author)) {
	handle, name := form.NewField(env, "Handle", a.Handle, "a-z, 0-9, - and _"), form.NewField(env, "Name", a.Name, "")
	born := form.NewField(env, "Born", strings.TrimPrefix(strconv.Itoa(a.Born), "0"), "a year, if you like; only friends see an age")
	bio := form.NewField(env, "Bio", a.Bio, "")
	fields := []*form.Field{handle, name, born, bio}
	Fill(env, title, "", func() error {
		year, err := strconv.Atoi(cmp.Or(strings.TrimSpace(born.String()), "0"))
		if err != nil {
			return errors.New("the year of birth is a number, or empty")
		}
		filled := model.Author{Handle: strings.TrimSpace(handle.String()), Name: name.String(), Born: year, Bio: bio.String()}
		if err = filled.Check(time.Now()); err == nil {
			done(filled)
		}
		return err
	}, fields[min(1, len(a.Handle)):]...)
}
