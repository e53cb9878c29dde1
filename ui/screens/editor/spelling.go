package editor

import (
	"context"
	"slices"
	"strings"
	"time"

	"billet/ui/screen"
	"billet/ui/widgets/dialog"
)

// spelling checks the words that show, each once.
type spelling struct {
	checkedIn string
	checked   map[string]bool
	// trouble is why nothing can be checked in this language.
	trouble  error
	checking screen.Task
}

func (e *editor) spellSoon() {
	if e.Speller != nil && !e.checking.Busy() {
		e.After(&e.checking, 300*time.Millisecond, e.spell)
	}
}

func (e *editor) spell() {
	speller, lang := e.Speller, strings.TrimSpace(e.lang.String())
	if e.checked == nil || lang != e.checkedIn {
		e.checkedIn, e.checked, e.trouble, e.body.Wrong = lang, map[string]bool{}, nil, map[string]bool{}
	}
	words := slices.DeleteFunc(e.body.VisibleWords(), func(word string) bool {
		known := e.checked[word]
		e.checked[word] = true
		return known
	})
	if len(words) == 0 || e.trouble != nil {
		return
	}
	screen.Run(&e.Base, &e.checking, func(ctx context.Context) ([]string, error) { return speller.Wrong(ctx, lang, words) }, func(wrong []string, err error) {
		e.trouble = err
		for _, word := range wrong {
			e.body.Wrong[word] = true
		}
		e.spellSoon()
	})
}

// correct offers other spellings of the word at the cursor.
func (e *editor) correct() {
	span := e.body.Word()
	speller, lang, word := e.Speller, e.checkedIn, e.body.Text(span)
	switch {
	case speller == nil:
		e.Notify("Spelling is switched off")
	case e.trouble != nil:
		e.Fail(e.trouble)
	case !e.body.Wrong[word]:
		e.Notify("Move to an underlined word first")
	default:
		asked := e.body.Changes()
		screen.Load(&e.Base, new(screen.Task), func(ctx context.Context) ([]string, error) { return speller.Suggest(ctx, lang, word) }, func(suggestions []string) {
			var items []dialog.Item
			for _, suggestion := range suggestions {
				items = append(items, dialog.Item{Label: suggestion, Do: func() { e.body.Replace(span, suggestion); e.Layout() }})
			}
			if e.body.Changes() == asked {
				dialog.Pick(e.Env, word, append(items, dialog.Item{Label: word, Note: "leave it", Do: func() { delete(e.body.Wrong, word) }}))
			}
		})
	}
}
