package simulate

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

const noFigure = "-"

// table is a heading row, and the rows under it.
type table [][]string

// WriteTable prints the comparison of the strategies, and with byClass the recall of each class.
func (r *Result) WriteTable(w io.Writer, byClass bool) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, r.caption())
	for _, t := range r.tables(byClass) {
		fmt.Fprintln(out)
		for _, row := range t {
			fmt.Fprintln(out, strings.Join(row, "\t"))
		}
	}
	return out.Flush()
}

func (r *Result) caption() string {
	caption := fmt.Sprintf("Error: %s. Queries: %d. Repeats: %d. Area is that under the error curve, relative to the worst strategy's.",
		r.Metric, len(r.Strategies[0].Error), r.Repeats)
	if r.Bound != nil {
		caption += fmt.Sprintf(" With the whole pool labelled, the error is %.4g.", *r.Bound)
	}
	return caption
}

// tables has a row a strategy in its first two, and leaves out columns without a figure.
func (r *Result) tables(byClass bool) []table {
	curves := table{{"strategy", "area (rank)", "final error", "labels to match random", "unnameable queries", "classes found", "all found after"}}
	finals := table{{"strategy", "right at 90% confidence", "inside 90% interval", "unnameable flagged", "nameable flagged"}}
	others := slices.Sorted(maps.Keys(r.Strategies[0].OtherErrors))
	finals[0] = append(finals[0], others...)
	for _, o := range r.Strategies {
		curves = append(curves, []string{
			o.Name, fmt.Sprintf("%.2f%% (%d)", 100*o.RelativeArea, o.Rank), fmt.Sprintf("%.4g", last(o.Error)),
			count(float64(o.MatchesRandom)), count(last(o.Unnameable)), count(last(o.ClassesFound)), count(o.medianFoundAll()),
		})
		row := []string{o.Name, percent(o.RightAt90), percent(o.Covered90), percent(o.UnnameableFlagged), percent(o.NameableFlagged)}
		for _, name := range others {
			row = append(row, fmt.Sprintf("%.4g", last(o.OtherErrors[name])))
		}
		finals = append(finals, row)
	}
	tables := []table{curves.withoutEmptyColumns(), finals.withoutEmptyColumns()}
	if byClass {
		tables = append(tables, r.recallTables()...)
	}
	return slices.DeleteFunc(tables, func(t table) bool { return len(t[0]) < 2 })
}

func (r *Result) recallTables() []table {
	var tables []table
	recall := r.Strategies[0].Recall
	for _, question := range slices.Sorted(maps.Keys(recall)) {
		classes := slices.Sorted(maps.Keys(recall[question]))
		t := table{{"recall of " + question}}
		for _, class := range classes {
			t = append(t, []string{class})
		}
		for _, o := range r.Strategies {
			t[0] = append(t[0], o.Name)
			for i, class := range classes {
				t[i+1] = append(t[i+1], percent(new(o.Recall[question][class])))
			}
		}
		tables = append(tables, t)
	}
	return tables
}

func (t table) withoutEmptyColumns() table {
	kept := make(table, len(t))
	for column := range t[0] {
		if slices.ContainsFunc(t[1:], func(row []string) bool { return row[column] != noFigure }) {
			for i, row := range t {
				kept[i] = append(kept[i], row[column])
			}
		}
	}
	return kept
}

// medianFoundAll is infinite unless most repeats found every class, and 0 where there are no classes.
func (o Outcome) medianFoundAll() float64 {
	if last(o.ClassesFound) == 0 {
		return 0
	}
	queries := make([]float64, len(o.FoundAll))
	for i, found := range o.FoundAll {
		if queries[i] = float64(found); found == 0 {
			queries[i] = math.Inf(1)
		}
	}
	slices.Sort(queries)
	return (queries[(len(queries)-1)/2] + queries[len(queries)/2]) / 2
}

func count(n float64) string {
	if n == 0 || math.IsInf(n, 0) {
		return noFigure
	}
	return strconv.FormatFloat(math.Round(10*n)/10, 'f', -1, 64)
}

func percent(share *float64) string {
	if share == nil {
		return noFigure
	}
	return fmt.Sprintf("%.1f%%", 100**share)
}
