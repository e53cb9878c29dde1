package editor

import (
	"context"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
)

const spellingDelay = 300 * time.Millisecond

// spelling checks the words that show, each once.
type spelling struct {
	lang    string
	checked map[string]bool
	// trouble is why nothing can be checked in this language.
	trouble              error
	checking, suggesting screen.Task
}

type (
	spellingDue     struct{}
	spellingChecked struct {
		wrong []string
		err   error
	}
	suggestionsLoaded struct {
		word        wordAt
		suggestions []string
		err         error
	}
	suggestionPicked struct {
		word       wordAt
		suggestion string
	}
	wordAccepted struct{ word string }
)

// wordAt is a word of the body. Its span holds only while the body's count of changes is the same.
type wordAt struct {
	text    string
	span    model.Span
	changes int
}

func (e *editor) spellSoon() screen.Cmd {
	if e.Speller == nil || e.spelling.checking.Busy() {
		return nil
	}
	return e.spelling.checking.After(spellingDelay, spellingDue{})
}

func (e *editor) checkSpelling() screen.Cmd {
	s := &e.spelling
	speller, lang := e.Speller, strings.TrimSpace(e.lang.String())
	if s.checked == nil || lang != s.lang {
		s.lang = lang
		s.checked = map[string]bool{}
		s.trouble = nil
		e.body.Wrong = map[string]bool{}
	}
	var words []string
	for _, word := range e.body.VisibleWords() {
		if !s.checked[word] {
			s.checked[word] = true
			words = append(words, word)
		}
	}
	if speller == nil || len(words) == 0 || s.trouble != nil {
		return nil
	}
	return s.checking.ReadInBackground(func(ctx context.Context) tea.Msg {
		wrong, err := speller.Wrong(ctx, lang, words)
		return spellingChecked{wrong, err}
	})
}

// suggestSpellings offers others for the word at the cursor.
func (e *editor) suggestSpellings() screen.Cmd {
	span := e.body.Word()
	word := wordAt{e.body.Text(span), span, e.body.Changes()}
	speller, lang := e.Speller, e.spelling.lang
	switch {
	case speller == nil:
		return screen.Notify("Spelling is switched off")
	case e.spelling.trouble != nil:
		return screen.Fail{Err: e.spelling.trouble}
	case !e.body.Wrong[word.text]:
		return screen.Notify("Move to an underlined word first")
	}
	return e.spelling.suggesting.Read(func(ctx context.Context) tea.Msg {
		suggestions, err := speller.Suggest(ctx, lang, word.text)
		return suggestionsLoaded{word, suggestions, err}
	})
}

func (e *editor) updateSpelling(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case spellingChecked:
		e.spelling.trouble = msg.err
		for _, word := range msg.wrong {
			e.body.Wrong[word] = true
		}
	case suggestionsLoaded:
		return e.offerSuggestions(msg)
	case suggestionPicked:
		if msg.word.changes == e.body.Changes() {
			e.body.Replace(msg.word.span, msg.suggestion)
		}
	case wordAccepted:
		delete(e.body.Wrong, msg.word)
	}
	return nil
}

func (e *editor) offerSuggestions(msg suggestionsLoaded) screen.Cmd {
	if msg.err != nil {
		return screen.Fail{Err: msg.err}
	}
	if msg.word.changes != e.body.Changes() {
		return nil
	}
	var items []dialog.Item
	for _, suggestion := range msg.suggestions {
		items = append(items, dialog.Item{Label: suggestion, Answer: suggestionPicked{msg.word, suggestion}})
	}
	items = append(items, dialog.Item{Label: msg.word.text, Note: "leave it", Answer: wordAccepted{msg.word.text}})
	return dialog.Pick(e.Env, msg.word.text, items)
}
