package outcome

import (
	"jmmcheck/harness/memorylimit"
	"jmmcheck/litmus"
)

const (
	// maxPartialOutcomes bounds the outcomes that the result of a truncated search keeps.
	maxPartialOutcomes = 1 << 16
	// formattedOverhead is about the size of a formatted outcome in memory, without its state.
	formattedOverhead = 160
)

// CheckFormattedSize returns an error if the formatted outcomes of s would exceed memoryLimit bytes.
// It extrapolates from one outcome, since a test's states have similar lengths.
func (s *Set) CheckFormattedSize(format litmus.Formatter, memoryLimit uint64) error {
	if s.size <= maxPartialOutcomes {
		return nil
	}
	for key := range s.All() {
		if key.IsFault() {
			continue
		}
		if uint64(s.size)*uint64(len(key.Format(format).State)+formattedOverhead) > memoryLimit {
			return memorylimit.NewExceededError("the outcomes", memoryLimit)
		}
		break
	}
	return nil
}

// Truncate returns at most maxPartialOutcomes of s, and prefers the forbidden ones.
func (s *Set) Truncate() *Set {
	if s.size <= maxPartialOutcomes {
		return s
	}
	truncated, table := &Set{}, &Table{}
	for _, isForbidden := range []bool{true, false} {
		for key, entry := range s.All() {
			if table.Len() == maxPartialOutcomes {
				break
			}
			if entry.Forbidden == isForbidden {
				copied := table.Add(key)
				copied.Executions, copied.JavaAllows, copied.Forbidden = entry.Executions, entry.JavaAllows, entry.Forbidden
			}
		}
	}
	truncated.AddTable(table)
	return truncated
}
