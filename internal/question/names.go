package question

import (
	"encoding/csv"
	"fmt"
	"strings"
)

// describedNames is how many names a description lists.
const describedNames = 12

// splitNames reads a list as CSV, so that a name can hold the separator.
func splitNames(list string, separator rune) (names []string, err error) {
	reader := csv.NewReader(strings.NewReader(list))
	reader.Comma = separator
	reader.LazyQuotes = true
	reader.TrimLeadingSpace = true
	reader.FieldsPerRecord = -1
	lines, err := reader.ReadAll()
	for _, line := range lines {
		for _, name := range line {
			if name = CleanName(name); name != "" {
				names = append(names, name)
			}
		}
	}
	return names, err
}

// describeNames counts names and lists the first few, as in "2 classes (deer, fox)".
func describeNames(names []string, one, many string) string {
	switch {
	case len(names) == 0:
		return "no " + many + " yet"
	case len(names) == 1:
		return fmt.Sprintf("1 %s (%s)", one, names[0])
	case len(names) > describedNames:
		return fmt.Sprintf("%d %s (%s, …)", len(names), many, strings.Join(names[:describedNames], ", "))
	}
	return fmt.Sprintf("%d %s (%s)", len(names), many, strings.Join(names, ", "))
}
