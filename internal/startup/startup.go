// Package startup puts the first garbage collection off until the heap has 16 MB.
// The libraries' initialisation alone would set off two, which is a seventh of
// the time that a short command takes. Go initialises this package before
// them because it needs only the standard library, and its path sorts first.
package startup

import (
	"os"
	"runtime"
	"runtime/debug"
)

func init() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(400)
		runtime.AddCleanup(new([16]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}
