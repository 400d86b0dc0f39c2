package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Step is a point of a learning curve: the error after so many labels.
type Step struct {
	Labels int `json:"labels"`
	Band
}

// Outlook says how a learning curve stands to a target error.
type Outlook string

// The outlooks.
const (
	// LooksMet means that the whole band is within the target.
	LooksMet Outlook = "looks_met"
	// Close means that the estimate is within the target or too near to tell, but the band is not.
	Close Outlook = "close"
	// MoreLabels means that the target is still ahead, by the forecast's range.
	MoreLabels Outlook = "more_labels"
	// Flattened means that the curve has stopped falling, clearly short of the target.
	Flattened Outlook = "flattened"
	// Unchecked means that a batch has too few audits for any advice.
	Unchecked Outlook = "unchecked"
	// Unclear means that the curve is too short, noisy or far off to extrapolate.
	Unclear Outlook = "unclear"
)

const (
	// horizon is how many times the present labels a forecast may reach.
	horizon = 10
	// fitSpan is the ratio of labels between the ends of the fitted stretch.
	fitSpan = 4
	// flatSlope is the exponent at which doubling the labels removes 7% of the error.
	flatSlope = 0.1
	// minClassLabels skips the start of a class curve, which steepens once the classes have been found.
	minClassLabels = 50
	// minFlatLabels keeps a slow start from being called flat.
	minFlatLabels = 100
	// slopeDrift is how far, as a share, the exponent may change from here on.
	slopeDrift = 0.35
	minSteps   = 4
)

// Forecast is an outlook and, for MoreLabels, the further labels needed.
type Forecast struct {
	Outlook Outlook `json:"outlook"`
	Fewest  int     `json:"fewest,omitempty"`
	// Most is zero when the far end lies beyond ten times the present labels.
	Most int `json:"most,omitempty"`
}

// Extrapolate fits error ∝ labels^−b to the recent part of a non-empty curve
// and follows it to the target. The range starts one standard error either side
// of the last step, and lets b vary by its own error and by slopeDrift. It is a
// guide and carries no guarantee: that is what Verify is for.
func (m Metric) Extrapolate(curve []Step, target float64) Forecast {
	last := curve[len(curve)-1]
	switch {
	case last.High <= target:
		return Forecast{Outlook: LooksMet}
	case last.Value <= target:
		return Forecast{Outlook: Close}
	}
	slope, span, ok := m.recentSlope(curve)
	if !ok || m == ErrorRate && last.Labels < minClassLabels {
		return Forecast{Outlook: Unclear}
	}
	// All steps are scored on the same audits, so more steps do not average the noise
	// away: the slope's error is that of the last step, spread over the stretch.
	gap, se := m.level(last.Value)-m.level(target), (m.level(last.Value)-m.level(last.Low))/z95
	doubt := math.Hypot(se/span, slopeDrift*slope)
	fewest, near := labelsToClose(last.Labels, gap-se, slope+doubt)
	most, _ := labelsToClose(last.Labels, gap+se, slope-doubt)
	switch {
	case gap < se && most == 0:
		return Forecast{Outlook: Close}
	case near && slope > se/span:
		return Forecast{Outlook: MoreLabels, Fewest: fewest, Most: most}
	case !near && slope < flatSlope && last.Low > target && last.Labels >= minFlatLabels:
		return Forecast{Outlook: Flattened}
	default:
		return Forecast{Outlook: Unclear}
	}
}

// level is the scale on which a curve falls in a straight line against log labels.
// An error rate is taken as odds, since near 1 it cannot but start slowly.
func (m Metric) level(err float64) float64 {
	if m == ErrorRate {
		return math.Log(err / (1 - min(err, 0.99)))
	}
	return math.Log(err)
}

// recentSlope returns b, and the logarithm of the ratio of labels that it was fitted over.
func (m Metric) recentSlope(curve []Step) (slope, span float64, ok bool) {
	var xs, ys []float64
	for _, s := range curve {
		if s.Labels*fitSpan >= curve[len(curve)-1].Labels && s.Value > 0 {
			xs, ys = append(xs, math.Log(float64(s.Labels))), append(ys, m.level(s.Value))
		}
	}
	if len(xs) < minSteps {
		return 0, 0, false
	}
	_, rise := stat.LinearRegression(xs, ys, nil, false)
	span = xs[len(xs)-1] - xs[0]
	return -rise, span, span >= math.Ln2
}

// labelsToClose returns the further labels that lower the level by gap, or false if that lies beyond the horizon.
func labelsToClose(labels int, gap, slope float64) (int, bool) {
	if gap <= 0 {
		return 1, true
	}
	growth := math.Exp(gap / slope)
	if slope <= 0 || growth > horizon {
		return 0, false
	}
	return int(math.Ceil(float64(labels) * (growth - 1))), true
}
