// Package spell checks spelling with hunspell, where it is installed.
package spell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// Hunspell runs the program for each question. That takes some 50 ms, in the
// background, and leaves no process to look after.
type Hunspell struct {
	defaultLang  string
	dictionaries func() []string
}

// New returns a speller. Text that names no language is taken to be in defaultLang,
// or without that in the locale's.
func New(defaultLang string) *Hunspell {
	locale, _, _ := strings.Cut(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LANG")), ".")
	if locale == "C" || locale == "POSIX" {
		locale = ""
	}
	return &Hunspell{cmp.Or(defaultLang, locale, "en_US"), sync.OnceValue(installed)}
}

// installed returns the dictionaries' paths.
func installed() (paths []string) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	listing, _ := exec.CommandContext(ctx, "hunspell", "-D").CombinedOutput() // it lists them even as it fails
	for line := range strings.Lines(string(listing)) {
		path := strings.TrimSpace(line)
		if filepath.IsAbs(path) && filepath.Ext(path) == "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// dictionary finds the nearest: for fr-CA, fr_CA, then fr_FR, then any French.
func (h *Hunspell) dictionary(lang string) (string, error) {
	if _, err := exec.LookPath("hunspell"); err != nil {
		return "", errors.New("spelling needs the program hunspell; install it with a dictionary")
	}
	lang = strings.ToLower(strings.ReplaceAll(cmp.Or(lang, h.defaultLang), "-", "_"))
	base, _, _ := strings.Cut(lang, "_")
	for _, wanted := range []string{lang, base + "_" + base, base + "_us", base, base + "_*"} {
		for _, path := range h.dictionaries() {
			if matches, _ := filepath.Match(wanted, strings.ToLower(filepath.Base(path))); matches {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("hunspell has no dictionary for %s; install one, or change the post's language", lang)
}

func (h *Hunspell) run(ctx context.Context, lang, mode, input string) (string, error) {
	dictionary, err := h.dictionary(lang)
	if err != nil {
		return "", err
	}
	command := exec.CommandContext(ctx, "hunspell", mode, "-i", "UTF-8", "-d", dictionary)
	command.Stdin = strings.NewReader(input + "\n")
	command.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
	output, err := command.Output()
	return string(output), err
}

// Wrong returns those of the words that are misspelt.
func (h *Hunspell) Wrong(ctx context.Context, lang string, words []string) ([]string, error) {
	// -L prints the whole line, so a word comes back as it was sent, wherever hunspell splits it.
	output, err := h.run(ctx, lang, "-L", strings.Join(words, "\n"))
	return strings.Fields(output), err
}

// Suggest returns other spellings of a word.
func (h *Hunspell) Suggest(ctx context.Context, lang, word string) ([]string, error) {
	output, err := h.run(ctx, lang, "-a", "^"+word) // after ^, nothing is a command
	for line := range strings.Lines(output) {
		if _, list, ok := strings.Cut(strings.TrimSpace(line), ": "); ok && line[0] == '&' {
			return strings.Split(list, ", "), err
		}
	}
	return nil, err
}
