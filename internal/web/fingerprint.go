package web

import "github.com/cespare/xxhash/v2"

// fingerprint is a hash of what something was made from. While it stays the
// same, a build needn't make that again.
type fingerprint uint64

func fingerprintOf(texts ...string) fingerprint { return fingerprint(0).with(texts...) }

func (f fingerprint) and(other fingerprint) fingerprint {
	const odd = 0x9e3779b97f4a7c15 // multiplying makes the order count
	return (f^f>>29)*odd + other
}

func (f fingerprint) with(texts ...string) fingerprint {
	for _, text := range texts {
		f = f.and(fingerprint(xxhash.Sum64String(text)))
	}
	return f
}
