// Package config reads and writes the user's settings.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/adrg/xdg"
	"github.com/pelletier/go-toml/v2"

	"billet/internal/plain"
	"billet/model"
	"billet/storage"
)

// Local names the store that billet has without being told of any.
const Local = "local"

// Config is the settings file.
type Config struct {
	// Store names the one in use.
	Store  string `toml:"store,omitempty"`
	Author string `toml:"author,omitempty"`
	// Theme is auto, dark or light.
	Theme string `toml:"theme,omitempty"`
	// Editor is builtin, or external for $VISUAL or $EDITOR.
	Editor string `toml:"editor,omitempty"`
	// Spelling is on or off.
	Spelling string `toml:"spelling,omitempty"`

	// Stores gives each name its URL.
	Stores map[string]string `toml:"stores,omitempty"`
	Site   Site              `toml:"site,omitempty"`
	// Keys gives the keys of actions, by group and name.
	Keys map[string]map[string][]string `toml:"keys,omitempty"`
}

// Site is how the blog appears on the web.
type Site struct {
	Title       string `toml:"title,omitempty"`
	Description string `toml:"description,omitempty"`
	Language    string `toml:"language,omitempty"`
	BaseURL     string `toml:"base_url,omitempty"`
	// Theme is a folder of templates and CSS that replace billet's own.
	Theme string `toml:"theme,omitempty"`
}

// The values of the settings that have few. The first is the default.
var (
	Themes    = []string{"auto", "dark", "light"}
	Editors   = []string{"builtin", "external"}
	Spellings = []string{"on", "off"}
)

// Folders are where billet keeps the user's things.
type Folders struct{ Config, Data string }

// UserFolders returns the XDG folders.
func UserFolders() Folders {
	return Folders{filepath.Join(xdg.ConfigHome, "billet"), filepath.Join(xdg.DataHome, "billet")}
}

// File is the settings file's name.
func (f Folders) File() string { return filepath.Join(f.Config, "config.toml") }

// Load reads the settings, with defaults for what they leave open.
func (f Folders) Load() (Config, error) {
	c, _, err := f.read()
	return f.withDefaults(c), err
}

func (f Folders) withDefaults(c Config) Config {
	c.Store = cmp.Or(c.Store, Local)
	c.Author = cmp.Or(c.Author, model.DefaultOwner)
	c.Theme = cmp.Or(c.Theme, Themes[0])
	c.Editor = cmp.Or(c.Editor, Editors[0])
	c.Spelling = cmp.Or(c.Spelling, Spellings[0])
	stores := map[string]string{Local: "sqlite:" + filepath.Join(f.Data, "blog.db")}
	maps.Copy(stores, c.Stores)
	c.Stores = stores
	return c
}

// read returns the settings as the file has them, without defaults, and the file's text.
func (f Folders) read() (c Config, text string, err error) {
	data, err := os.ReadFile(f.File())
	if errors.Is(err, fs.ErrNotExist) {
		return c, "", nil
	}
	if err != nil {
		return c, "", err
	}
	text, err = plain.Text(data)
	if err != nil {
		return c, text, f.damaged(err)
	}
	c, err = parse(text)
	if err != nil {
		return c, text, f.damaged(err)
	}
	return c, text, nil
}

func (f Folders) damaged(err error) error {
	return fmt.Errorf("%s: %w; mend the file, or move it away to start afresh", f.File(), err)
}

func parse(text string) (c Config, _ error) {
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&c); err != nil {
		return c, describeTOMLError(err)
	}
	c.Theme = strings.ToLower(strings.TrimSpace(c.Theme))
	c.Editor = strings.ToLower(strings.TrimSpace(c.Editor))
	c.Spelling = strings.ToLower(strings.TrimSpace(c.Spelling))
	c.Author = strings.ToLower(c.Author)
	return c, c.check()
}

// describeTOMLError names the line. The library's own messages quote the file, where passwords may stand.
func describeTOMLError(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: there is no setting %q", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("line %d: %s", line, strings.TrimPrefix(bad.Error(), "toml: "))
	}
	return err
}

// check returns the first setting that is wrong.
func (c Config) check() error {
	err := cmp.Or(
		oneOf("theme", c.Theme, Themes),
		oneOf("editor", c.Editor, Editors),
		oneOf("spelling", c.Spelling, Spellings),
	)
	if err != nil {
		return err
	}
	for name := range c.Stores {
		if err := CheckName(name); err != nil {
			return err
		}
	}
	if c.Author == "" {
		return nil
	}
	return model.CheckHandle(c.Author)
}

func oneOf(setting, value string, choices []string) error {
	if value != "" && !slices.Contains(choices, value) {
		return fmt.Errorf("%s is %s, not %q", setting, strings.Join(choices, " or "), value)
	}
	return nil
}

// CheckName refuses what can't name a store.
func CheckName(name string) error {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune(" _.-", r)
	}
	if strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > 40 || strings.ContainsFunc(name, odd) {
		return errors.New("a store's name is up to 40 letters, digits, spaces, dots, hyphens and underscores")
	}
	return nil
}

// Names returns the stores' names, the local one first.
func (c Config) Names() []string {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(c.Stores)), func(name string) bool { return name == Local })
	return append([]string{Local}, others...)
}

// Resolve returns the name and URL of the store that a user means by either.
// A bare URL has no name.
func (c Config) Resolve(store string) (name, url string, err error) {
	if storage.IsURL(store) {
		return "", store, nil
	}
	if url, ok := c.Stores[store]; ok {
		return store, url, nil
	}
	const format = "no store is called %q; give a URL such as sqlite:blog.db, or one of: %s"
	return "", "", fmt.Errorf(format, store, strings.Join(c.Names(), ", "))
}
