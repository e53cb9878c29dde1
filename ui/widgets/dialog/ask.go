package dialog

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

// Choice is an answer and the letter that gives it.
type Choice struct {
	Key, Label string
	Do         func()
}

type question struct {
	box
	words   string
	choices []Choice
}

// Ask shows a question. Going back gives the answer without a Key, if there is one.
func Ask(env *screen.Env, title, words string, choices ...Choice) {
	if !slices.ContainsFunc(choices, func(c Choice) bool { return c.Key == "" }) {
		choices = append(choices, Choice{Label: "cancel", Do: func() {}})
	}
	env.Push(&question{box: newBox(env, title), words: words, choices: choices})
}

// Confirm asks for a y before it does something.
func Confirm(env *screen.Env, title, words, verb string, do func()) {
	Ask(env, title, words, Choice{"y", verb, do})
}

// Tell shows some words until they are dismissed.
func Tell(env *screen.Env, title, words string) {
	Ask(env, title, words, Choice{Label: "close", Do: func() {}})
}

func (q *question) Scope() keys.Scope { return keys.Scope{Typing: true} }

func (q *question) Act(a *keys.Action) bool { return a == keys.Back && q.answer("") }

func (q *question) Input(msg tea.Msg) {
	if press, ok := msg.(tea.KeyPressMsg); ok && !q.answer(press.String()) {
		if key := press.String(); key == "n" || key == "q" || key == "enter" && len(q.choices) == 1 {
			q.answer("")
		}
	}
}

func (q *question) answer(key string) bool {
	i := slices.IndexFunc(q.choices, func(c Choice) bool { return c.Key == key })
	if i >= 0 {
		q.Leave()
		q.choices[i].Do()
	}
	return i >= 0
}

func (q *question) View() screen.View {
	var answers text.Line
	for _, c := range q.choices {
		if c.Key == "" {
			c.Key = q.Key(keys.Back)
		}
		answers = answers.Plus(text.Plain(c.Key, q.Theme.Title)).Plus(text.Plain("\u00a0"+text.Unbroken(text.Clean(c.Label))+"    ", ""))
	}
	rows, buttons := q.prose(q.words, ""), answers.Wrap(q.inner())
	if room := max(1, q.Height-5-len(buttons)); len(rows) > room {
		rows = append(rows[:room-1], "…")
	}
	return q.view(slices.Concat(rows, []string{""}, buttons))
}
