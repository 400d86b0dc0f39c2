package results

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"labeler/internal/chart"
	"labeler/internal/fields"
	"labeler/internal/question"
)

const (
	// maxBars is what fits on a slide. Of more, the largest are drawn.
	maxBars = 60
	// maxMonths keeps a camera whose clock says 1970 from stretching the axis.
	maxMonths   = 120
	monthLayout = "2006-01"
)

// ChartOptions say what to draw of a table of one question.
type ChartOptions struct {
	Answer string `query:"answer" doc:"With groups, the class or tag to draw. Without, all are drawn."`
	Shares bool   `query:"shares" doc:"Draw shares in place of counts."`
	Width  int    `query:"width" minimum:"240" maximum:"4000" doc:"In pixels; 720 by default."`
}

// Chart draws a table of one question: its classes or, if it has groups, one class or slider in each.
func (t *Table) Chart(options ChartOptions) (chart.Bars, error) {
	rows := t.Rows
	if len(t.By) > 0 {
		rows = slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return row.Answer != options.Answer })
	}
	if len(rows) == 0 {
		return chart.Bars{}, question.Invalidf("answer", "there is no result for %q", options.Answer)
	}
	bars := chart.Bars{Title: rows[0].Question, ValueLabel: t.valueLabel(rows[0], options.Shares), Width: float64(options.Width)}
	if len(t.By) > 0 {
		bars.Title = fmt.Sprintf("%s by %s", cmp.Or(options.Answer, rows[0].Question), strings.Join(t.By, " and "))
	}
	for _, row := range rows {
		bars.Bars = append(bars.Bars, barOf(row, options.Shares))
	}
	if slots := timeSlots(t.By, bars.Bars); slots != nil {
		bars.Bars = slots
		bars.Upright = true
		bars.NameLabel = t.By[0]
	} else if len(t.By) == 0 || len(rows) > maxBars {
		slices.SortStableFunc(bars.Bars, func(a, b chart.Bar) int { return cmp.Compare(b.Value, a.Value) })
		bars.Bars = bars.Bars[:min(len(rows), maxBars)]
		if len(rows) > maxBars {
			bars.Title += fmt.Sprintf(" (the largest %d of %d)", maxBars, len(rows))
		}
	}
	return bars, nil
}

func (t *Table) valueLabel(row Row, shares bool) string {
	switch {
	case row.Share == nil && row.Unit != "":
		return fmt.Sprintf("Mean in %s, with 95%% interval", row.Unit)
	case row.Share == nil:
		return "Mean, with 95% interval"
	case shares:
		return fmt.Sprintf("%% of %ss, with 95%% interval", t.Per)
	}
	return fmt.Sprintf("Number of %ss, with 95%% interval", t.Per)
}

func barOf(row Row, shares bool) chart.Bar {
	bar := chart.Bar{Name: cmp.Or(groupName(row.Group), row.Answer, row.Question), Value: math.NaN()}
	band := row.Estimate
	if shares && row.Share != nil {
		band = new(row.Share.Times(100))
	}
	if band != nil {
		bar.Value = band.Value
		bar.Low = band.Low
		bar.High = band.High
	}
	return bar
}

// noValue names the group of the images that lack a field.
const noValue = "(none)"

func groupName(values []string) string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = cmp.Or(value, noValue)
	}
	return strings.Join(names, " / ")
}

// timeSlots returns a bar for every hour of the day or month of the study, or nil if the groups are
// no such times. A time without images has no bar, and the images without a time are left out.
func timeSlots(by []string, bars []chart.Bar) (slots []chart.Bar) {
	bars = slices.DeleteFunc(slices.Clone(bars), func(bar chart.Bar) bool { return bar.Name == noValue })
	if len(by) != 1 || len(bars) == 0 {
		return nil
	}
	var names []string
	switch by[0] {
	case fields.Hour:
		for hour := range 24 {
			names = append(names, strconv.Itoa(hour))
		}
	case fields.Month:
		first, _ := time.Parse(monthLayout, bars[0].Name)
		for month := range maxMonths {
			if name := first.AddDate(0, month, 0).Format(monthLayout); name <= bars[len(bars)-1].Name {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		slots = append(slots, chart.Bar{Name: name, Value: math.NaN()})
	}
	for _, bar := range bars {
		slot := slices.Index(names, bar.Name)
		if slot < 0 {
			return nil
		}
		slots[slot] = bar
	}
	return slots
}

func isMonth(value string) bool {
	_, err := time.Parse(monthLayout, value)
	return err == nil
}
