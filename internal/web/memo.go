package web

import "sync"

// memoLimit bounds a memo's memory. One that is full starts again.
const memoLimit = 10_000

// memo keeps values that the server has worked out. Each key has all that its
// value is made from, so a value can't go stale.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]V
}

func (m *memo[K, V]) get(key K) (V, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, found := m.values[key]
	return value, found
}

// getOrMake doesn't hold the lock while it makes a value, so two visitors may both make it.
func (m *memo[K, V]) getOrMake(key K, create func() V) V {
	if value, found := m.get(key); found {
		return value
	}
	value := create()
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil || len(m.values) >= memoLimit {
		m.values = map[K]V{}
	}
	m.values[key] = value
	return value
}
