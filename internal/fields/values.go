package fields

import (
	"iter"

	"labeler/internal/question"
)

// maxListedValues is the most values of one field that are worth choosing among.
const maxListedValues = 1000

// Tally counts the items on offer that have each value of each field. A field with more
// than maxListedValues, such as a note on each image, has no entry.
func (s *Set) Tally(items iter.Seq[question.Image]) map[string]map[string]int {
	tally := map[string]map[string]int{}
	for _, name := range s.Names() {
		tally[name] = map[string]int{}
	}
	for item := range items {
		if len(tally) == 0 {
			break
		}
		if item.Missing {
			continue
		}
		for name, counts := range tally {
			if counts[s.Value(name, item)]++; len(counts) > maxListedValues {
				delete(tally, name)
			}
		}
	}
	return tally
}
