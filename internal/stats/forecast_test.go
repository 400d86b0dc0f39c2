package stats

import (
	"math"
	"testing"
)

func curveOf(labels int, errorAfter func(labels float64) float64) []Step {
	const audits = 400
	var curve []Step
	for n := 5; n <= labels; n += 5 {
		wrong := math.Round(errorAfter(float64(n)) * audits)
		curve = append(curve, Step{Labels: n, Band: Proportion(int(wrong), audits)})
	}
	return curve
}

func powerLaw(n float64) float64 { return 2 / math.Sqrt(n) }

func TestForecastBracketsAPowerLaw(t *testing.T) {
	// The error is 0.14 at 200 labels and 0.1 at 400.
	got := ErrorRate.Extrapolate(curveOf(200, powerLaw), 0.1)
	if got.Outlook != MoreLabels || got.Fewest > 200 || got.Fewest < 40 || got.Most < 200 || got.Most > 1000 {
		t.Errorf("got %+v", got)
	}
}

func TestOutlooks(t *testing.T) {
	plateau := func(n float64) float64 { return 0.3 + 0.6*math.Exp(-n/10) }
	for name, c := range map[string]struct {
		curve  []Step
		target float64
		want   Outlook
	}{
		"band under the target":     {curveOf(200, powerLaw), 0.2, LooksMet},
		"band across the target":    {curveOf(200, powerLaw), 0.15, Close},
		"far off but still falling": {curveOf(200, powerLaw), 0.001, Unclear},
		"plateau":                   {curveOf(400, plateau), 0.1, Flattened},
		"slow start":                {curveOf(40, func(float64) float64 { return 0.9 }), 0.1, Unclear},
		"one step":                  {curveOf(5, powerLaw), 0.1, Unclear},
	} {
		if got := ErrorRate.Extrapolate(c.curve, c.target); got.Outlook != c.want {
			t.Errorf("%s: got %+v, want %s", name, got, c.want)
		}
	}
}
