package web

import "github.com/cespare/xxhash/v2"

// stamp sums up what something was made of. While it stays the same, there is
// no need to make that again.
type stamp uint64

func (s stamp) and(other stamp) stamp {
	const odd = 0x9e3779b97f4a7c15 // multiplying makes the order count
	return (s^s>>29)*odd + other
}

func (s stamp) with(texts ...string) stamp {
	for _, text := range texts {
		s = s.and(stamp(xxhash.Sum64String(text)))
	}
	return s
}
