package config

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"billet/internal/disk"
	"billet/internal/plain"
)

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
	data, err := toml.Marshal(after)
	if err != nil {
		return Config{}, err
	}
	// Changing the lines in place keeps the user's comments. The result is used only
	// if it reads back right, since TOML has other ways to write the same thing.
	patched := patch(text, before, after)
	if readsAs(patched, data) {
		data = []byte(patched)
	}
	if err := disk.ReplacePrivate(f.File(), data); err != nil {
		return Config{}, fmt.Errorf("the settings can't be saved: %w", err)
	}
	return f.withDefaults(after), nil
}

// patch changes the lines of the settings that differ, and leaves the rest of the text alone.
func patch(text string, before, after Config) string {
	for table, values := range after.texts() {
		old := before.texts()[table]
		keys := append(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(values))...)
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			if values[key] == old[key] {
				continue
			}
			line := ""
			if values[key] != "" {
				line = plain.TOMLLine(key, values[key])
			}
			text = plain.SetTOML(text, table, key, line)
		}
	}
	return text
}

// readsAs reports whether a text has the same settings as one that toml.Marshal wrote.
func readsAs(text string, marshalled []byte) bool {
	c, err := parse(text)
	if err != nil {
		return false
	}
	again, err := toml.Marshal(c)
	return err == nil && bytes.Equal(again, marshalled)
}

// texts returns the settings that billet itself changes, by table and key.
func (c Config) texts() map[string]map[string]string {
	return map[string]map[string]string{
		"": {
			"store":    c.Store,
			"author":   c.Author,
			"theme":    c.Theme,
			"editor":   c.Editor,
			"spelling": c.Spelling,
		},
		"stores": c.Stores,
		"site": {
			"title":       c.Site.Title,
			"description": c.Site.Description,
			"language":    c.Site.Language,
			"base_url":    c.Site.BaseURL,
		},
	}
}
