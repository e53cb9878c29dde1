package ui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"billet/ui/screen"
)

// addressed is a message from outside the loop, for one screen.
type addressed struct {
	to  *layer
	msg tea.Msg
}

// carryOut does what a screen has asked for.
func (m *Model) carryOut(from *layer, cmd screen.Cmd) {
	switch cmd := cmd.(type) {
	case nil:
	case screen.Cmds:
		for _, each := range cmd {
			m.carryOut(from, each)
		}

	case screen.Open:
		m.open(from, cmd.To)
	case screen.Push:
		m.push(from, cmd.Screen)
	case screen.Close:
		m.close(from)
		m.recountUnread()
	case screen.Abort:
		m.abort(from, cmd.Err)
	case screen.Quit:
		m.closeAll()
	case screen.Answer:
		m.deliver(from.opener, cmd.Msg)
	case screen.Send:
		m.deliver(from, cmd.Msg)

	case screen.Notify:
		m.alerts.notify(string(cmd))
	case screen.Fail:
		m.alerts.fail(cmd.Err)

	case screen.Read:
		m.startRead(from, cmd)
	case screen.Enqueue:
		m.enqueue(from, cmd.Write)
	case screen.Job:
		m.startWrite(&m.writes, from, cmd)
	case screen.StopJobs:
		m.writes.stop(from)
	case screen.AfterWrites:
		m.afterWrites(cmd)
	case screen.WriteLocal:
		m.writeLocal(from, cmd)

	case screen.Copy:
		m.copy(cmd.Text)
	case screen.Paste:
		m.paste()
	case screen.EditFile:
		m.editFile(from, cmd.Path)
	case screen.SwitchStore:
		m.switchStore(cmd)
	case screen.ChangeConfig:
		m.changeConfig(from, cmd)
	default:
		panic(fmt.Sprintf("ui: the root doesn't know the command %T", cmd))
	}
}

func (m *Model) abort(l *layer, err error) {
	m.close(l)
	if len(m.stack) == 0 {
		m.aborted = err
	}
	m.alerts.fail(err)
}

// copy uses the terminal's clipboard, which also works over SSH, and the
// machine's, for terminals that don't allow that.
func (m *Model) copy(text string) {
	m.clipboard = text
	m.out = append(m.out, tea.SetClipboard(text))
	if m.env.Operator == nil {
		return
	}
	desktop := m.env.Operator.Desktop
	m.out = append(m.out, func() tea.Msg {
		_ = desktop.Copy(text) // many machines have no clipboard
		return nil
	})
}

func (m *Model) paste() {
	text, operator := m.clipboard, m.env.Operator
	m.out = append(m.out, func() tea.Msg {
		if operator != nil {
			if pasted, err := operator.Desktop.Paste(); err == nil && pasted != "" {
				text = pasted
			}
		}
		if text == "" {
			return tea.ReadClipboard() // few terminals answer, and some ask the user first
		}
		return tea.PasteMsg{Content: text}
	})
}

func (m *Model) editFile(from *layer, path string) {
	done := func(err error) tea.Msg { return addressed{from, screen.FileEdited{Path: path, Err: err}} }
	m.out = append(m.out, m.env.Operator.Desktop.Edit(path, done))
}
