// Package config reads and writes the user's settings.
package config

import (
	"bytes"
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

	"billet/internal/disk"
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
	c.Store, c.Author = cmp.Or(c.Store, Local), cmp.Or(c.Author, model.DefaultOwner)
	c.Theme, c.Editor, c.Spelling = cmp.Or(c.Theme, Themes[0]), cmp.Or(c.Editor, Editors[0]), cmp.Or(c.Spelling, Spellings[0])
	stores := map[string]string{Local: "sqlite:" + filepath.Join(f.Data, "blog.db")}
	maps.Copy(stores, c.Stores)
	c.Stores = stores
	return c
}

func (f Folders) read() (c Config, text string, err error) {
	data, err := os.ReadFile(f.File())
	if errors.Is(err, fs.ErrNotExist) {
		return c, "", nil
	} else if err != nil {
		return c, "", err
	}
	if text, err = plain.Text(data); err == nil {
		c, err = parse(text)
	}
	if err != nil {
		return c, text, fmt.Errorf("%s: %w; mend the file, or move it away to start afresh", f.File(), err)
	}
	return c, text, nil
}

func parse(text string) (c Config, err error) {
	// The library's own messages quote the file, where passwords may stand.
	err = toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&c)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return c, fmt.Errorf("line %d: there is no setting %q", line, strings.Join(unknown.Errors[0].Key(), "."))
	} else if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return c, fmt.Errorf("line %d: %s", line, strings.TrimPrefix(bad.Error(), "toml: "))
	} else if err != nil {
		return c, err
	}
	err = cmp.Or(oneOf("theme", &c.Theme, Themes), oneOf("editor", &c.Editor, Editors), oneOf("spelling", &c.Spelling, Spellings))
	for name := range c.Stores {
		err = cmp.Or(err, CheckName(name))
	}
	if c.Author = strings.ToLower(c.Author); c.Author != "" {
		err = cmp.Or(err, model.CheckHandle(c.Author))
	}
	return c, err
}

func oneOf(setting string, value *string, choices []string) error {
	if *value = strings.ToLower(strings.TrimSpace(*value)); *value != "" && !slices.Contains(choices, *value) {
		return fmt.Errorf("%s is %s, not %q", setting, strings.Join(choices, " or "), *value)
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

// Change applies a change to the file as it is now, since another billet may
// have written it, and returns the settings. A damaged file is left alone.
func (f Folders) Change(change func(*Config)) (Config, error) {
	before, text, err := f.read()
	if err != nil {
		return Config{}, err
	}
	after := before
	after.Stores = map[string]string{}
	maps.Copy(after.Stores, before.Stores)
	change(&after)
	fresh, err := toml.Marshal(after)
	if err != nil {
		return Config{}, err
	}
	// Changing the lines in place keeps the user's comments. It is only as good
	// as it reads back, since TOML has other ways to write the same thing.
	data := []byte(patch(text, before, after))
	if patched, err := parse(string(data)); err != nil {
		data = fresh
	} else if again, _ := toml.Marshal(patched); !bytes.Equal(again, fresh) {
		data = fresh
	}
	if err := disk.ReplacePrivate(f.File(), data); err != nil {
		return Config{}, fmt.Errorf("the settings can't be saved: %w", err)
	}
	return f.withDefaults(after), nil
}

func patch(text string, before, after Config) string {
	for table, values := range after.texts() {
		old := before.texts()[table]
		keys := append(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(values))...)
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			if values[key] != old[key] {
				line := ""
				if values[key] != "" {
					line = plain.TOMLLine(key, values[key])
				}
				text = plain.SetTOML(text, table, key, line)
			}
		}
	}
	return text
}

// texts returns the settings that billet itself changes, by table and key.
func (c Config) texts() map[string]map[string]string {
	return map[string]map[string]string{
		"":       {"store": c.Store, "author": c.Author, "theme": c.Theme, "editor": c.Editor, "spelling": c.Spelling},
		"stores": c.Stores,
		"site":   {"title": c.Site.Title, "description": c.Site.Description, "language": c.Site.Language, "base_url": c.Site.BaseURL},
	}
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
	return "", "", fmt.Errorf("no store is called %q; give a URL such as sqlite:blog.db, or one of: %s", store, strings.Join(c.Names(), ", "))
}
