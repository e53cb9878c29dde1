// Package startup has the garbage collector wait until the heap has grown by
// leastGrowth. With its usual few megabytes, the libraries' initialisation alone
// would set off two collections, and work on a whole blog one every few posts.
// Go initialises this package before them because it needs only the standard
// library, and its path sorts first.
package startup

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const leastGrowth = 24 << 20

func init() {
	if os.Getenv("GOGC") == "" {
		pace([]metrics.Sample{{Name: "/gc/heap/live:bytes"}}, 0)
	}
}

// pace sets the next collection's goal, and runs again after it.
func pace(sample []metrics.Sample, live uint64) {
	// The runtime takes no heap for smaller than 4 MB.
	debug.SetGCPercent(max(100, int(100*leastGrowth/max(live, 4<<20))))
	runtime.AddCleanup(new([16]byte), func(sample []metrics.Sample) {
		metrics.Read(sample)
		pace(sample, sample[0].Value.Uint64())
	}, sample)
}
