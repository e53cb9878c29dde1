// Package keys names everything that a key can do. Dispatch, hints, the list
// of keys, rebinding and the docs all come from the one table in actions.go.
package keys

import (
	"slices"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
)

// Role is what someone may do. Each role includes those before it.
type Role int

const (
	Guest Role = iota
	Author
	// Operator is an author at the machine that billet runs on.
	Operator
)

// Group is the actions of one screen or widget.
type Group struct {
	// Name is the group's table in the config.
	Name, Title string
	Actions     []*Action
}

// Action is something that a key does. It is also the message that a screen gets for that key.
type Action struct {
	Name, Help string
	Role       Role
	defaults   key.Binding
}

// Groups are all there are, in the order of the docs.
var Groups []*Group

func group(name, title string) *Group {
	g := &Group{Name: name, Title: title}
	Groups = append(Groups, g)
	return g
}

func (g *Group) add(role Role, name, help string, keys ...string) *Action {
	a := &Action{Name: name, Help: help, Role: role, defaults: key.NewBinding(key.WithKeys(keys...))}
	g.Actions = append(g.Actions, a)
	return a
}

// Has reports whether an action is one of the group's.
func (g *Group) Has(a *Action) bool { return slices.Contains(g.Actions, a) }

// Scope is the keys that are in force.
type Scope struct {
	// Groups come in the order in which they get a key.
	Groups []*Group
	// Hints are the actions to name in the status row.
	Hints []*Action
	// Typing leaves the keys that make text to a field.
	Typing bool
	// AsksBeforeQuit sends Quit to the screen, which is otherwise just closed.
	AsksBeforeQuit bool
}

// Equal reports whether two scopes have the same keys and hints.
func (s Scope) Equal(other Scope) bool {
	return s.Typing == other.Typing && slices.Equal(s.Groups, other.Groups) && slices.Equal(s.Hints, other.Hints)
}

// Map holds the keys that the user has rebound. The zero Map has the defaults.
type Map struct{ rebound map[*Action]key.Binding }

// Keys returns an action's keys, whichever scope is in force.
func (m Map) Keys(a *Action) []string {
	if binding, ok := m.rebound[a]; ok {
		return binding.Keys()
	}
	return a.defaults.Keys()
}

// Key returns the key to name when a text mentions an action.
func (m Map) Key(a *Action) string {
	keys := m.Keys(a)
	if len(keys) == 0 {
		return "(no key)"
	}
	return keys[0]
}

// keyName is a key as Bubble Tea spells it.
type keyName string

func (k keyName) String() string { return string(k) }

// Match returns the action that a key stands for, or nil. The user's own bindings come first.
func (m Map) Match(press tea.KeyPressMsg, scope Scope, role Role) *Action {
	return m.match(keyName(press.String()), scope, role)
}

func (m Map) match(name keyName, scope Scope, role Role) *Action {
	makesText := name == "space" || utf8.RuneCountInString(string(name)) == 1
	if scope.Typing && makesText {
		return nil
	}
	var byDefault *Action
	for _, g := range scope.Groups {
		for _, a := range g.Actions {
			if a.Role > role {
				continue
			}
			binding, rebound := m.rebound[a]
			if rebound && key.Matches(name, binding) {
				return a
			}
			if !rebound && byDefault == nil && key.Matches(name, a.defaults) {
				byDefault = a
			}
		}
	}
	return byDefault
}

// reaching returns those of an action's keys that no other action takes in a scope.
func (m Map) reaching(a *Action, scope Scope, role Role) []string {
	taken := func(name string) bool { return m.match(keyName(name), scope, role) != a }
	return slices.DeleteFunc(slices.Clone(m.Keys(a)), taken)
}

var shortNames = strings.NewReplacer("ctrl+", "^", "left", "←", "right", "→")

// Hint returns an action as the status row names it. The binding is disabled if no key reaches the action.
func (m Map) Hint(a *Action, scope Scope, role Role) key.Binding {
	keys := m.reaching(a, scope, role)
	if len(keys) == 0 {
		return key.NewBinding(key.WithDisabled())
	}
	words := strings.ReplaceAll(a.Name, "_", " ")
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(shortNames.Replace(keys[0]), words))
}

// Available is an action that can be done in a scope, with the keys that reach it there.
type Available struct {
	*Action
	Keys []string
}

// Available returns all that can be done in a scope, including what the user has left without a key.
func (m Map) Available(scope Scope, role Role) []Available {
	var all []Available
	for _, g := range scope.Groups {
		for _, a := range g.Actions {
			keys := m.reaching(a, scope, role)
			if a.Role <= role && (len(keys) > 0 || len(m.Keys(a)) == 0) {
				all = append(all, Available{Action: a, Keys: keys})
			}
		}
	}
	return all
}
