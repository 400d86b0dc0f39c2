package estimate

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
	// Close means that the estimate is within the target but the band is not.
	Close Outlook = "close"
	// MoreLabels means that the target is still ahead, by the forecast's range.
	MoreLabels Outlook = "more_labels"
	// Flattened means that the curve has stopped falling, clearly short of the target.
	Flattened Outlook = "flattened"
	// Unclear means that the curve is too short, noisy or far off to extrapolate.
	Unclear Outlook = "unclear"
)

const (
	// horizon is how many times the present labels a forecast may reach.
	horizon = 10
	// fitSpan is the ratio of labels between the ends of the fitted stretch.
	fitSpan = 6
	// flatSlope is the exponent at which doubling the labels removes 7% of the error.
	flatSlope = 0.1
	// minFlatLabels keeps a slow start from being called flat.
	minFlatLabels = 100
	// slopeDrift is how far, as a share, the exponent may change from here on.
	slopeDrift = 0.3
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
func Extrapolate(curve []Step, target float64) Forecast {
	last := curve[len(curve)-1]
	switch {
	case last.High <= target:
		return Forecast{Outlook: LooksMet}
	case last.Value <= target:
		return Forecast{Outlook: Close}
	}
	slope, se, ok := recentSlope(curve)
	if !ok {
		return Forecast{Outlook: Unclear}
	}
	doubt := math.Hypot(se, slopeDrift*slope)
	fewest, near := labelsToReach(last.Labels, last.Value-(last.Value-last.Low)/z95, slope+doubt, target)
	most, _ := labelsToReach(last.Labels, last.Value+(last.High-last.Value)/z95, slope-doubt, target)
	switch {
	case near && (slope > se || most > 0):
		return Forecast{Outlook: MoreLabels, Fewest: fewest, Most: most}
	case !near && slope < flatSlope && last.Low > target && last.Labels >= minFlatLabels:
		return Forecast{Outlook: Flattened}
	default:
		return Forecast{Outlook: Unclear}
	}
}

// recentSlope returns b and its standard error. All steps are scored on the same
// audits, so more steps do not average the noise away: the error is that of the
// last step, spread over the stretch.
func recentSlope(curve []Step) (slope, se float64, ok bool) {
	last := curve[len(curve)-1]
	var xs, ys []float64
	for _, s := range curve {
		if s.Labels*fitSpan >= last.Labels && s.Labels > 0 && s.Value > 0 {
			xs = append(xs, math.Log(float64(s.Labels)))
			ys = append(ys, math.Log(s.Value))
		}
	}
	if len(xs) < minSteps || xs[len(xs)-1]-xs[0] < math.Ln2 {
		return 0, 0, false
	}
	_, rise := stat.LinearRegression(xs, ys, nil, false)
	relativeError := (last.High - last.Low) / (2 * z95 * last.Value)
	return -rise, relativeError / (xs[len(xs)-1] - xs[0]), true
}

// labelsToReach returns the further labels that take the error from level to
// target, or false if that lies beyond the horizon.
func labelsToReach(labels int, level, slope, target float64) (int, bool) {
	if level <= target {
		return 1, true
	}
	growth := math.Pow(level/target, 1/slope)
	if slope <= 0 || growth > horizon {
		return 0, false
	}
	return int(math.Ceil(float64(labels) * (growth - 1))), true
}
