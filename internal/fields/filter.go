package fields

import (
	"slices"
	"strings"

	"labeler/internal/question"
)

// Filter picks items by their fields. An item passes if, for each field named, it has one of the values given.
// The zero Filter passes all.
type Filter struct {
	set    *Set
	values map[string][]string
}

// Filter reads conditions of the form NAME=VALUE. An empty value asks for the items that have none.
func (s *Set) Filter(conditions []string) (Filter, error) {
	filter := Filter{set: s, values: map[string][]string{}}
	for _, condition := range conditions {
		name, value, whole := strings.Cut(condition, "=")
		field, known := s.Find(question.CleanName(name))
		if !whole || !known {
			return Filter{}, question.Invalidf("field", "%.200q is not NAME=VALUE with the name of a field", condition)
		}
		filter.values[field.Name] = append(filter.values[field.Name], question.CleanName(value))
	}
	return filter, nil
}

// PassesAll says that the filter has no condition.
func (f Filter) PassesAll() bool { return len(f.values) == 0 }

// Passes says whether an item meets the conditions.
func (f Filter) Passes(item question.Image) bool {
	for name, values := range f.values {
		if !slices.Contains(values, f.set.Value(name, item)) {
			return false
		}
	}
	return true
}
