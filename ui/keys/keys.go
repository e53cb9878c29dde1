// Package keys names everything that a key can do. Dispatch, hints, the help
// screen, rebinding and the docs all come from the one table in actions.go.
package keys

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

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

// Action is something that a key does.
type Action struct {
	Name, Help string
	Role       Role
	defaults   []string
}

// Groups are all there are, in the order of the docs.
var Groups []*Group

func group(name, title string) *Group {
	g := &Group{Name: name, Title: title}
	Groups = append(Groups, g)
	return g
}

func (g *Group) add(role Role, name, help string, keys ...string) *Action {
	a := &Action{name, help, role, keys}
	g.Actions = append(g.Actions, a)
	return a
}

// Hint is the action's name as the status row shows it.
func (a *Action) Hint() string { return strings.ReplaceAll(a.Name, "_", " ") }

// Map holds the keys that the user has rebound. The zero Map has the defaults.
type Map struct{ rebound map[*Action][]string }

// Rebind returns a Map with the keys that the config gives, by group and action.
func Rebind(config map[string]map[string][]string) (Map, error) {
	m := Map{map[*Action][]string{}}
	for _, groupName := range slices.Sorted(maps.Keys(config)) {
		g := slices.IndexFunc(Groups, func(g *Group) bool { return g.Name == groupName })
		if g < 0 {
			return m, fmt.Errorf("there is no group of keys called %q", groupName)
		}
		actions, taken := Groups[g].Actions, map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(config[groupName])) {
			a := slices.IndexFunc(actions, func(a *Action) bool { return a.Name == name })
			if a < 0 {
				return m, fmt.Errorf("keys.%s has no action %q", groupName, name)
			}
			m.rebound[actions[a]] = []string{}
			for _, written := range config[groupName][name] {
				key, ok := normal(written)
				if !ok {
					return m, fmt.Errorf("keys.%s.%s: %q is no key; write it as in ctrl+s, alt+up or f2", groupName, name, written)
				}
				if other, ok := taken[key]; ok && other != name {
					return m, fmt.Errorf("keys.%s gives %s to both %s and %s", groupName, key, other, name)
				}
				taken[key], m.rebound[actions[a]] = name, append(m.rebound[actions[a]], key)
			}
		}
	}
	return m, nil
}

var namedKeys = strings.Fields(`enter tab esc space backspace delete insert up down left right home end pgup pgdown
	f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12`)

// normal returns a key as Bubble Tea spells it.
func normal(written string) (string, bool) {
	if utf8.RuneCountInString(written) == 1 {
		return strings.Replace(written, " ", "space", 1), true
	}
	parts := strings.Split(strings.ToLower(strings.ReplaceAll(written, " ", "")), "+")
	key, modifiers := parts[len(parts)-1], ""
	for _, modifier := range []string{"ctrl", "alt", "shift", "super"} {
		if slices.Contains(parts[:len(parts)-1], modifier) {
			modifiers += modifier + "+"
		}
	}
	known := utf8.RuneCountInString(key) == 1 || slices.Contains(namedKeys, key)
	return modifiers + key, known && strings.Count(modifiers, "+") == len(parts)-1
}

// Scope is the keys that are in force.
type Scope struct {
	// Groups come in the order in which they get a key.
	Groups []*Group
	// Hints are the actions worth a place in the status row.
	Hints []*Action
	// Typing leaves the keys that make text to a field.
	Typing bool
}

// Binding is an action with the keys that reach it.
type Binding struct {
	*Action
	Group *Group
	Keys  []string
}

// Keys returns an action's keys, whichever scope is in force.
func (m Map) Keys(a *Action) []string {
	if keys, ok := m.rebound[a]; ok {
		return keys
	}
	return a.defaults
}

// Key returns the key to name when a text mentions an action.
func (m Map) Key(a *Action) string { return append(slices.Clip(m.Keys(a)), "(no key)")[0] }

// Match returns the action that a key stands for, or nil. The user's own bindings come first.
func (m Map) Match(press tea.KeyPressMsg, scope Scope, role Role) *Action {
	return m.match(press.String(), scope, role)
}

func (m Map) match(key string, scope Scope, role Role) (found *Action) {
	if scope.Typing && (key == "space" || utf8.RuneCountInString(key) == 1) {
		return nil
	}
	for _, g := range scope.Groups {
		for _, a := range g.Actions {
			if a.Role > role {
				continue
			}
			if keys, rebound := m.rebound[a]; rebound && slices.Contains(keys, key) {
				return a
			} else if !rebound && found == nil && slices.Contains(a.defaults, key) {
				found = a
			}
		}
	}
	return found
}

// Reaching returns those of an action's keys that reach it in a scope.
func (m Map) Reaching(a *Action, scope Scope, role Role) []string {
	return slices.DeleteFunc(slices.Clone(m.Keys(a)), func(key string) bool { return m.match(key, scope, role) != a })
}

// Bindings returns all that can be done in a scope.
func (m Map) Bindings(scope Scope, role Role) []Binding {
	var bindings []Binding
	for _, g := range scope.Groups {
		for _, a := range g.Actions {
			if reaching := m.Reaching(a, scope, role); a.Role <= role && (len(reaching) > 0 || len(m.Keys(a)) == 0) {
				bindings = append(bindings, Binding{a, g, reaching})
			}
		}
	}
	return bindings
}
