package simulate

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"
	"image/color"
	"io"
	"maps"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

//go:embed report.html
var reportSource string

var reportPage = template.Must(template.New("report").Parse(reportSource))

// palette is Okabe and Ito's, which the colour-blind can tell apart. Dashes tell further strategies apart.
var palette = []color.RGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
	{230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255},
}

// chart is one curve of every strategy.
type chart struct {
	Title  string
	Source template.URL
	curve  func(Outcome) []float64
	bound  *float64
}

// WriteReport writes one HTML page that holds the tables and the curves, and refers to no other file.
func (r *Result) WriteReport(w io.Writer) error {
	charts := []chart{{Title: r.Metric, curve: func(o Outcome) []float64 { return o.Error }, bound: r.Bound}}
	for _, name := range slices.Sorted(maps.Keys(r.Strategies[0].OtherErrors)) {
		charts = append(charts, chart{Title: name, curve: func(o Outcome) []float64 { return o.OtherErrors[name] }})
	}
	for _, counts := range []chart{
		{Title: "classes found", curve: func(o Outcome) []float64 { return o.ClassesFound }},
		{Title: "unnameable queries", curve: func(o Outcome) []float64 { return o.Unnameable }},
	} {
		if slices.ContainsFunc(r.Strategies, func(o Outcome) bool { return last(counts.curve(o)) > 0 }) {
			charts = append(charts, counts)
		}
	}
	for i := range charts {
		if err := charts[i].draw(r.Strategies); err != nil {
			return err
		}
	}
	return reportPage.Execute(w, map[string]any{"Caption": r.caption(), "Charts": charts, "Tables": r.tables(true)})
}

func (c *chart) draw(outcomes []Outcome) error {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = "queries", c.Title
	p.Add(plotter.NewGrid())
	for i, o := range outcomes {
		var points plotter.XYs
		for k, value := range c.curve(o) {
			points = append(points, plotter.XY{X: float64(k + 1), Y: value})
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return err
		}
		line.Color, line.Width, line.Dashes = palette[i%len(palette)], 1.5, plotutil.Dashes(i/len(palette))
		p.Add(line)
		p.Legend.Add(o.Name, line)
	}
	if c.bound != nil {
		line := plotter.NewFunction(func(float64) float64 { return *c.bound })
		line.Dashes = plotutil.Dashes(2)
		p.Add(line)
		p.Legend.Add("all labelled", line)
	}
	first := c.curve(outcomes[0])
	p.X.Min, p.Y.Min, p.Legend.Top = 0, 0, last(first) <= first[0]

	canvas := vgsvg.New(7*vg.Inch, 4*vg.Inch)
	p.Draw(draw.New(canvas))
	var svg bytes.Buffer
	_, err := canvas.WriteTo(&svg)
	c.Source = template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg.Bytes()))
	return err
}
