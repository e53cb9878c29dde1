package config

import (
	"fmt"

	"billet/storage"
)

// Known returns the stores in the settings as they are at each call, since a
// move may add one while billet runs.
func (f Folders) Known() map[string]string {
	c, _ := f.Load() // damaged settings know only the local store
	return c.Stores
}

// Follow switches the settings to the store that a blog has moved to, if they
// use one that it has left. It returns the new store's name, or else "".
func (f Folders) Follow(from, to *storage.Store) (_ Config, name string, _ error) {
	c, err := f.Load()
	if err != nil || !from.Address.Is(c.Stores[c.Store]) {
		return c, "", err
	}
	name, known := c.nameFor(to)
	c, err = f.Change(func(c *Config) {
		c.Store = name
		if !known {
			c.Stores[name] = to.Address.AbsoluteURL()
		}
	})
	return c, name, err
}

// Remember adds a store to the settings, and returns its name, or "" if they had it.
func (f Folders) Remember(store *storage.Store) (name string, _ error) {
	c, err := f.Load()
	name, known := c.nameFor(store)
	if known || err != nil {
		return "", err
	}
	_, err = f.Change(func(c *Config) { c.Stores[name] = store.Address.AbsoluteURL() })
	return name, err
}

// nameFor returns the name that a store has in the settings, or else a free one.
func (c Config) nameFor(store *storage.Store) (name string, known bool) {
	for _, name := range append([]string{store.Name}, c.Names()...) {
		if store.Address.Is(c.Stores[name]) {
			return name, true
		}
	}
	name = store.Address.Scheme
	for n := 2; c.Stores[name] != ""; n++ {
		name = fmt.Sprintf("%s-%d", store.Address.Scheme, n)
	}
	return name, false
}

// Find returns the name of the store that a URL leads to, since that has any
// password, or else the URL itself.
func (c Config) Find(engines storage.Engines, url string) (nameOrURL string) {
	address, err := engines.Parse(url)
	if err != nil {
		return url
	}
	for _, name := range c.Names() {
		if address.Is(c.Stores[name]) {
			return name
		}
	}
	return url
}
