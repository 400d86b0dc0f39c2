package exchange

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"labeler/internal/question"
)

func invalid(format string, args ...any) error {
	return question.Errorf(question.Invalid, format, args...)
}

// errorAt puts the place in the file, such as "line 7", before a fault and the column that it names.
func errorAt(place string, line int, err error) error {
	if fault, ok := errors.AsType[*question.Error](err); ok && fault.Field != "" {
		return invalid("%s %d, column %s: %s", place, line, fault.Field, fault.Message)
	}
	return invalid("%s %d: %v", place, line, err)
}

// count writes a number with its noun, as in "1 row" and "2 rows".
func count(n int, noun string) string {
	if n != 1 {
		noun += pick(strings.HasSuffix(noun, "s"), "es", "s")
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// addNote adds a note unless it is there already, or there are more than anyone would read.
func addNote(notes []string, format string, args ...any) []string {
	const maxNotes = 40
	if len(notes) >= maxNotes {
		return notes
	}
	if note := fmt.Sprintf(format, args...); !slices.Contains(notes, note) {
		return append(notes, note)
	}
	return notes
}

// listNames lists the first few names, quoting any that would disturb a terminal.
func listNames(names []string) string {
	const shown = 12
	listed := slices.Clone(names[:min(len(names), shown)])
	for i, name := range listed {
		if strings.ContainsFunc(name, unicode.IsControl) {
			listed[i] = strconv.Quote(name)
		}
	}
	return strings.Join(listed, ", ") + pick(len(names) > shown, ", …", "")
}
