package fields

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"labeler/internal/phrase"
	"labeler/internal/question"
)

// Table is a user's table of facts, such as a list of deployments or a plate map.
type Table struct {
	// By names the fields whose values say which items a row is about. With none, each row names an image.
	By      []string
	Columns []string
	Rows    []Row
}

// Row is a row of a Table.
type Row struct {
	// Image, or else Key with a value for each of By, says which items it is about. A source stands for all its parts.
	Image question.ImageID
	Key   []string
	// From and To, where they are not zero, limit it to the items captured between them, both included.
	From, To time.Time
	// Values has one for each column. An empty one says nothing.
	Values []string
}

// Column is a field that came from tables, as a project stores it.
type Column struct {
	Name string   `json:"name"`
	By   []string `json:"by,omitempty"`
	// Values and Periods are by the key of a row.
	Values  map[string]string   `json:"values,omitempty"`
	Periods map[string][]Period `json:"periods,omitempty"`
}

// Period is a value that holds for a time. A zero end is open.
type Period struct {
	From  time.Time `json:"from,omitzero"`
	To    time.Time `json:"to,omitzero"`
	Value string    `json:"value"`
}

func (p Period) holds(t time.Time) bool {
	return !t.IsZero() && !t.Before(p.From) && (p.To.IsZero() || !t.After(p.To))
}

func imageKey(id question.ImageID) string { return strconv.FormatInt(int64(id), 10) }

// joinKey is the same for values that differ in letter case, or in the leading zeros that a spreadsheet drops.
func joinKey(values []string) string {
	folded := make([]string, len(values))
	for i, value := range values {
		folded[i] = strings.ToLower(question.CleanName(value))
		if number, err := strconv.ParseUint(folded[i], 10, 64); err == nil {
			folded[i] = strconv.FormatUint(number, 10)
		}
	}
	return strings.Join(folded, "\x1f")
}

// Join returns the set's columns with a table's added. Its rows replace those that a column had for
// the same keys; a column that was joined by other fields is replaced whole.
func (s *Set) Join(table Table) ([]Column, error) {
	if err := checkNames(slices.Concat(table.By, table.Columns)); err != nil {
		return nil, err
	}
	for _, name := range table.By {
		if _, ok := s.Find(name); !ok {
			return nil, question.Invalidf("fields", "there is no field %q to join by; name the folder levels with --fields first", name)
		}
		for _, column := range table.Columns {
			if s.dependsOn(name, column) {
				return nil, question.Invalidf("fields", "%s comes from %s, so %s cannot come from it", name, column, column)
			}
		}
	}
	columns := slices.Clone(s.columns)
	for i := range table.Columns {
		added, err := table.column(i)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(columns, func(c Column) bool { return strings.EqualFold(c.Name, added.Name) })
		if at < 0 {
			columns = append(columns, added)
			continue
		}
		if slices.EqualFunc(columns[at].By, added.By, strings.EqualFold) {
			added.inherit(columns[at])
		}
		columns[at] = added
	}
	if len(columns) > maxFields {
		return nil, question.Invalidf("fields", "there can be at most %d", maxFields)
	}
	return columns, nil
}

// column refuses rows that contradict each other.
func (t Table) column(i int) (Column, error) {
	c := Column{Name: t.Columns[i], By: t.By, Values: map[string]string{}, Periods: map[string][]Period{}}
	for _, row := range t.Rows {
		key := imageKey(row.Image)
		if len(t.By) > 0 {
			key = joinKey(row.Key)
		}
		value := question.CleanName(row.Values[i])
		before, repeated := c.Values[key]
		switch {
		case value == "":
		case !row.From.IsZero() || !row.To.IsZero():
			c.Periods[key] = append(c.Periods[key], Period{row.From, row.To, value})
		case repeated && before != value && len(t.By) > 0:
			return c, question.Invalidf("fields", "the rows for %s give %s as both %.80q and %.80q", phrase.List(row.Key), c.Name, before, value)
		default:
			c.Values[key] = value // copies of an image may be listed apart
		}
	}
	for _, periods := range c.Periods {
		// Where periods overlap, the one that starts last has taken over.
		slices.SortStableFunc(periods, func(a, b Period) int { return b.From.Compare(a.From) })
	}
	return c, nil
}

// inherit adds what an earlier column said of the keys and the periods on which this one is silent.
func (c *Column) inherit(earlier Column) {
	for key, periods := range earlier.Periods {
		if _, replaced := c.Values[key]; replaced {
			continue
		}
		for _, period := range periods {
			if !slices.ContainsFunc(c.Periods[key], func(p Period) bool { return p.From.Equal(period.From) }) {
				c.Periods[key] = append(c.Periods[key], period)
			}
		}
	}
	added := c.Values
	c.Values = make(map[string]string, len(earlier.Values)+len(added))
	maps.Copy(c.Values, earlier.Values)
	maps.Copy(c.Values, added)
}

// dependsOn says that a field's values are found by way of another's.
func (s *Set) dependsOn(name, other string) bool {
	field, _ := s.Find(name)
	return field.column != nil && slices.ContainsFunc(field.column.By, func(by string) bool {
		return strings.EqualFold(by, other) || s.dependsOn(by, other)
	})
}

func (s *Set) lookUp(c *Column, item question.Image) string {
	if len(c.By) == 0 {
		if value, ok := c.Values[imageKey(item.ID)]; ok {
			return value
		}
		return c.Values[imageKey(item.Source)]
	}
	values := make([]string, len(c.By))
	for i, name := range c.By {
		values[i] = s.Value(name, item)
	}
	key := joinKey(values)
	for _, period := range c.Periods[key] {
		if period.holds(item.CapturedAt) {
			return period.Value
		}
	}
	return c.Values[key]
}
