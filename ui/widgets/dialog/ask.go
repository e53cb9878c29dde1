package dialog

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

// Choice is an answer, and the letter that gives it.
type Choice struct {
	Key, Label string
	Answer     tea.Msg
}

// WriteConfirmed is the answer that asks a screen to enqueue a write.
type WriteConfirmed struct{ Write screen.Write }

type question struct {
	Box
	words   string
	choices []Choice
}

// Ask shows a question. Going back gives the choice without a Key, or else Cancelled.
func Ask(env *screen.Env, title, words string, choices ...Choice) screen.Cmd {
	q := &question{Box: Box{env, title}, words: words, choices: choices}
	if q.find("") < 0 {
		q.choices = append(q.choices, Choice{Label: "cancel", Answer: Cancelled{}})
	}
	return screen.Push{Screen: q}
}

// Confirm asks for a y, which gives the answer.
func Confirm(env *screen.Env, title, words, verb string, answer tea.Msg) screen.Cmd {
	return Ask(env, title, words, Choice{Key: "y", Label: verb, Answer: answer})
}

// ConfirmWrite asks for a y, which gives WriteConfirmed.
func ConfirmWrite(env *screen.Env, title, words, verb string, write screen.Write) screen.Cmd {
	return Confirm(env, title, words, verb, WriteConfirmed{Write: write})
}

// Tell shows some words until they are dismissed, which gives Cancelled.
func Tell(env *screen.Env, title, words string) screen.Cmd {
	return Ask(env, title, words, Choice{Label: "close", Answer: Cancelled{}})
}

func (q *question) Init() screen.Cmd { return nil }

func (q *question) Keys() keys.Scope { return keys.Scope{Typing: true} }

func (q *question) Update(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case *keys.Action:
		if msg == keys.Back {
			return q.answer("")
		}
	case tea.KeyPressMsg:
		key := msg.String()
		if q.find(key) >= 0 {
			return q.answer(key)
		}
		if key == "n" || key == "q" || key == "enter" && len(q.choices) == 1 {
			return q.answer("")
		}
	}
	return nil
}

func (q *question) find(key string) int {
	return slices.IndexFunc(q.choices, func(c Choice) bool { return c.Key == key })
}

func (q *question) answer(key string) screen.Cmd {
	return screen.CloseWith(q.choices[q.find(key)].Answer)
}

func (q *question) View() screen.View {
	var answers text.Line
	for _, c := range q.choices {
		if c.Key == "" {
			c.Key = q.Key(keys.Back)
		}
		label := "\u00a0" + text.Unbroken(text.Clean(c.Label)) + "    "
		answers = answers.Plus(text.Plain(c.Key, q.Theme.Title)).Plus(text.Plain(label, ""))
	}
	buttons := answers.Wrap(q.inner())
	rows := q.prose(q.words, "")
	if room := max(1, q.Height-5-len(buttons)); len(rows) > room {
		rows = append(rows[:room-1], "…")
	}
	return q.Show(slices.Concat(rows, []string{""}, buttons)...)
}
