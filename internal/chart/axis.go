// Package chart draws charts as SVG that needs no script, style sheet or font file.
package chart

import (
	"math"
	"strconv"
)

// wantedTicks is about how many steps an axis is cut into.
const wantedTicks = 5

// axis maps values to positions on the page, and spans whole steps of 1, 2 or 5 times a power of ten.
type axis struct {
	low, high, step float64
	// from and to are the positions of low and high.
	from, to float64
}

type tick struct {
	At    float64
	Label string
}

func newAxis(ticks, low, high, from, to float64) axis {
	if !(high > low) {
		high = low + 1
	}
	rough := (high - low) / ticks
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	step := 10 * power
	for _, multiple := range []float64{5, 2, 1} {
		if multiple*power >= rough {
			step = multiple * power
		}
	}
	return axis{low: math.Floor(low/step) * step, high: math.Ceil(high/step) * step, step: step, from: from, to: to}
}

// position is rounded to a tenth of a pixel, which keeps files small.
func (a axis) position(value float64) float64 {
	return math.Round(10*(a.from+(value-a.low)/(a.high-a.low)*(a.to-a.from))) / 10
}

func (a axis) ticks() []tick {
	decimals := max(0, int(-math.Floor(math.Log10(a.step))))
	var ticks []tick
	for i := math.Round(a.low / a.step); i <= math.Round(a.high/a.step); i++ {
		// Adding zero turns a negative zero into a plain one.
		value := i*a.step + 0
		ticks = append(ticks, tick{a.position(value), strconv.FormatFloat(value, 'f', decimals, 64)})
	}
	return ticks
}
