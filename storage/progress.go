package storage

// Progress is how far some long work has come. Total is 0 while it is unknown.
type Progress struct {
	Phase       string
	Done, Total int
}

// Report is told of progress. It may be nil.
type Report func(Progress)

// At reports a step.
func (r Report) At(phase string, done, total int) {
	if r != nil {
		r(Progress{phase, done, total})
	}
}
