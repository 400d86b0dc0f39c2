package chart

import (
	_ "embed"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"
)

// The page, and the margins around the plotted area, in pixels.
const (
	pageWidth    = 720
	pageHeight   = 380
	marginLeft   = 64
	marginTop    = 12
	marginBottom = 48
	legendWidth  = 170
	legendRow    = 20
)

// palette is Okabe and Ito's, which the colour-blind can tell apart.
var palette = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"}

//go:embed lines.svg
var linesSource string

var linesTemplate = template.Must(template.New("lines").Parse(linesSource))

// Lines is a chart of curves whose axes include zero.
type Lines struct {
	XLabel, YLabel string
	Curves         []Curve
}

// Curve is one line. A point whose Y is not finite is left out.
type Curve struct {
	Name string
	X, Y []float64
	// Low and High, if given, are the edges of a band around it.
	Low, High []float64
	// Dashed marks a reference line. Curves beyond the palette are dashed too.
	Dashed bool
}

type drawnCurve struct {
	Name, Colour, Points, Band string
	Dashed                     bool
	LegendY                    int
}

// SVG returns an svg element, fit for a page or for a file of its own. Names in it are escaped.
func (l Lines) SVG() (template.HTML, error) {
	x, y := l.axes()
	var curves []drawnCurve
	for i, curve := range l.Curves {
		var points strings.Builder
		for k, value := range curve.Y {
			if finite(value) {
				fmt.Fprintf(&points, "%v,%v ", x.position(curve.X[k]), y.position(value))
			}
		}
		curves = append(curves, drawnCurve{
			Name:    curve.Name,
			Colour:  palette[i%len(palette)],
			Points:  points.String(),
			Band:    curve.band(x, y),
			Dashed:  curve.Dashed || i >= len(palette),
			LegendY: marginTop + (i+1)*legendRow,
		})
	}
	var svg strings.Builder
	err := linesTemplate.Execute(&svg, map[string]any{
		"Width": pageWidth, "Height": pageHeight,
		"Left": x.from, "Right": x.to, "Centre": (x.from + x.to) / 2,
		"Bottom": y.from, "Top": y.to, "Middle": (y.from + y.to) / 2,
		"XLabel": l.XLabel, "XTicks": x.ticks(),
		"YLabel": l.YLabel, "YTicks": y.ticks(),
		"Curves": curves,
	})
	return template.HTML(svg.String()), err
}

// band returns the corners of the curve's band, along its top and back along its bottom.
func (c Curve) band(x, y axis) string {
	var corners strings.Builder
	for k, high := range c.High {
		fmt.Fprintf(&corners, "%v,%v ", x.position(c.X[k]), y.position(high))
	}
	for k, low := range slices.Backward(c.Low) {
		fmt.Fprintf(&corners, "%v,%v ", x.position(c.X[k]), y.position(low))
	}
	return corners.String()
}

func (l Lines) axes() (x, y axis) {
	var right, low, high float64
	for _, curve := range l.Curves {
		for k, value := range curve.Y {
			if finite(value) {
				right = max(right, curve.X[k])
				low = min(low, value)
				high = max(high, value)
			}
		}
		for _, edge := range curve.High {
			high = max(high, edge)
		}
	}
	return newAxis(wantedTicks, 0, right, marginLeft, pageWidth-legendWidth), newAxis(wantedTicks, low, high, pageHeight-marginBottom, marginTop)
}

func finite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }
