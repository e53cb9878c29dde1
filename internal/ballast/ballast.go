// Package ballast makes the heap look larger, so that the garbage collector
// runs less often. On a heap of a few megabytes it would run twice while the
// libraries are initialised, and every few posts during work on a whole blog.
// The ballast is never touched, and so takes no real memory.
//
// The package imports nothing, so that Go initialises it before the libraries.
package ballast

var weight = [][]byte{make([]byte, 16<<20)}

// Add trades more memory for time, for a command that makes garbage fast.
func Add() { weight = append(weight, make([]byte, 40<<20)) }
