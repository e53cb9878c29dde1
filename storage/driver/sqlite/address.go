package sqlite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"billet/storage"
)

// mistypedOption finds the likes of x.db?blog, x.db&blog=b and x.db#b. It lets "what?.db" and "a #1.db" pass.
var mistypedOption = regexp.MustCompile(`\?[^.]*$|[?&#;].*=|blog=|\.(db|sqlite3?)[?&#;]`)

func validate(a storage.Address) error {
	if a.Path == "" {
		return errors.New("the URL names no file, as sqlite:blog.db does")
	}
	// A file that is there may have any name.
	if _, err := os.Stat(a.File()); err == nil {
		return nil
	}
	if name := filepath.Base(a.Path); mistypedOption.MatchString(name) {
		return fmt.Errorf("%q looks like a file's name with a mistyped option; the only one is ?blog=NAME", name)
	}
	return nil
}
