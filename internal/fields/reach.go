package fields

import (
	"iter"

	"labeler/internal/question"
)

// Reach reports which rows of a table that is joined by fields describe any of the items, and how many items they describe.
func (s *Set) Reach(table Table, items iter.Seq[question.Image]) (reached []bool, described int) {
	rows := map[string][]int{}
	for i, row := range table.Rows {
		rows[joinKey(row.Key)] = append(rows[joinKey(row.Key)], i)
	}
	reached = make([]bool, len(table.Rows))
	values := make([]string, len(table.By))
	for item := range items {
		for i, name := range table.By {
			values[i] = s.Value(name, item)
		}
		found := false
		for _, i := range rows[joinKey(values)] {
			period := Period{From: table.Rows[i].From, To: table.Rows[i].To}
			if !item.Missing && (period == Period{} || period.holds(item.CapturedAt)) {
				reached[i] = true
				found = true
			}
		}
		if found {
			described++
		}
	}
	return reached, described
}
