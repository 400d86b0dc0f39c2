package simulate

import (
	_ "embed"
	"html/template"
	"io"
	"maps"
	"slices"

	"labeler/internal/chart"
)

//go:embed report.html
var reportSource string

var reportPage = template.Must(template.New("report").Parse(reportSource))

// WriteReport writes one HTML page that holds the tables and the curves, and refers to no other file.
func (r *Result) WriteReport(w io.Writer) error {
	errorChart := r.chart(r.Metric, func(o Outcome) []float64 { return o.Error })
	if r.Bound != nil {
		queries := float64(len(r.Strategies[0].Error))
		bound := chart.Curve{Name: "all labelled", X: []float64{0, queries}, Y: []float64{*r.Bound, *r.Bound}, Dashed: true}
		errorChart.Curves = append(errorChart.Curves, bound)
	}
	charts := []chart.Lines{errorChart}
	for _, name := range slices.Sorted(maps.Keys(r.Strategies[0].OtherErrors)) {
		charts = append(charts, r.chart(name, func(o Outcome) []float64 { return o.OtherErrors[name] }))
	}
	for _, counts := range []chart.Lines{
		r.chart("classes found", func(o Outcome) []float64 { return o.ClassesFound }),
		r.chart("unnameable queries", func(o Outcome) []float64 { return o.Unnameable }),
	} {
		if slices.ContainsFunc(counts.Curves, func(c chart.Curve) bool { return last(c.Y) > 0 }) {
			charts = append(charts, counts)
		}
	}
	return reportPage.Execute(w, map[string]any{"Caption": r.caption(), "Charts": charts, "Tables": r.tables(true)})
}

// chart has one curve for each strategy.
func (r *Result) chart(title string, values func(Outcome) []float64) chart.Lines {
	lines := chart.Lines{XLabel: "queries", YLabel: title}
	for _, outcome := range r.Strategies {
		curve := chart.Curve{Name: outcome.Name, Y: values(outcome)}
		for k := range curve.Y {
			curve.X = append(curve.X, float64(k+1))
		}
		lines.Curves = append(lines.Curves, curve)
	}
	return lines
}
