// Package phrase words counts, lists and notes for people.
package phrase

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Count writes a number with its noun, as in "1 row" and "2 rows".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// List lists the first few names, quoting any that would disturb a terminal.
func List(names []string) string {
	const shown = 12
	listed := slices.Clone(names[:min(len(names), shown)])
	for i, name := range listed {
		if strings.ContainsFunc(name, unicode.IsControl) {
			listed[i] = strconv.Quote(name)
		}
	}
	if len(names) > shown {
		listed = append(listed, "…")
	}
	return strings.Join(listed, ", ")
}

// Notes are sentences that tell the user what was left out or interpreted.
type Notes []string

// Addf adds a note unless it is there already, or there are more than anyone would read.
func (n *Notes) Addf(format string, args ...any) {
	const maxNotes = 40
	if len(*n) >= maxNotes {
		return
	}
	if note := fmt.Sprintf(format, args...); !slices.Contains(*n, note) {
		*n = append(*n, note)
	}
}
