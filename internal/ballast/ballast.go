// Package ballast makes the heap look larger, so that the garbage collector
// runs less often. On a heap of a few megabytes it would run twice while the
// libraries are initialised, before main could tell it not to.
// The ballast is never touched, and so takes no real memory.
//
// The package imports nothing, so that Go initialises it before the libraries.
package ballast

var weight = make([]byte, 16<<20) //nolint:unused // it only has to be there
