package keys

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/key"
)

// Rebind returns a Map with the keys that the config gives, by group and action.
func Rebind(config map[string]map[string][]string) (Map, error) {
	m := Map{rebound: map[*Action]key.Binding{}}
	for _, name := range slices.Sorted(maps.Keys(config)) {
		i := slices.IndexFunc(Groups, func(g *Group) bool { return g.Name == name })
		if i < 0 {
			return m, fmt.Errorf("there is no group of keys called %q", name)
		}
		if err := m.rebindGroup(Groups[i], config[name]); err != nil {
			return m, err
		}
	}
	return m, nil
}

func (m Map) rebindGroup(g *Group, config map[string][]string) error {
	actionOf := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(config)) {
		i := slices.IndexFunc(g.Actions, func(a *Action) bool { return a.Name == name })
		if i < 0 {
			return fmt.Errorf("keys.%s has no action %q", g.Name, name)
		}
		var keys []string
		for _, written := range config[name] {
			spelt, ok := respell(written)
			if !ok {
				return fmt.Errorf(
					"keys.%s.%s: %q is no key; write it as in ctrl+s, alt+up or f2",
					g.Name,
					name,
					written,
				)
			}
			if other, taken := actionOf[spelt]; taken && other != name {
				return fmt.Errorf("keys.%s gives %s to both %s and %s", g.Name, spelt, other, name)
			}
			actionOf[spelt] = name
			keys = append(keys, spelt)
		}
		m.rebound[g.Actions[i]] = key.NewBinding(key.WithKeys(keys...))
	}
	return nil
}

var namedKeys = strings.Fields(`enter tab esc space backspace delete insert up down left right home end pgup pgdown
	f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12`)

// respell returns a key as Bubble Tea spells it, and whether it is one.
func respell(written string) (string, bool) {
	if utf8.RuneCountInString(written) == 1 {
		return strings.Replace(written, " ", "space", 1), true
	}
	parts := strings.Split(strings.ToLower(strings.ReplaceAll(written, " ", "")), "+")
	name := parts[len(parts)-1]
	modifiers := ""
	for _, modifier := range []string{"ctrl", "alt", "shift", "super"} {
		if slices.Contains(parts[:len(parts)-1], modifier) {
			modifiers += modifier + "+"
		}
	}
	known := utf8.RuneCountInString(name) == 1 || slices.Contains(namedKeys, name)
	return modifiers + name, known && strings.Count(modifiers, "+") == len(parts)-1
}
