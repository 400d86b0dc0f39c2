package model

import (
	"math"
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
)

const (
	// calibrationLabels is how many labels, the latest, are left out.
	calibrationLabels = 1000
	// coverage is that of the interval which is made to hold, and coverageWidth its half-width in standard deviations.
	coverage, coverageWidth = 0.9, 1.6449
	// uniformSD is the spread of a slider about which nothing is known, as a share of its range.
	uniformSD = 0.2887
)

// calibration turns a task's posterior into chances and standard deviations that would
// have held for its labels, each left out in turn. It never changes once made.
type calibration struct {
	// curve gives the confidence in a class.
	curve confidenceCurve
	// scales holds, by output, the factor from √(v+s) to a standard deviation. It is nil for classes.
	scales []float64
}

// calibrate is called by Fit once the task's model has its labels.
func calibrate(t *task) calibration {
	var c calibration
	switch t.kind() {
	case question.Classes:
		c.curve = fitConfidence(t)
	case question.Slider:
		c.scales = coveringScales(t)
	case question.Landmarks:
		c.scales = []float64{}
	}
	return c
}

// latestLeftOut returns the leave-one-out posterior at the latest labels, and their targets.
func latestLeftOut(t *task) (al.Posterior, al.Matrix) {
	_, y := t.model.Labels()
	first := max(y.Rows-calibrationLabels, 0)
	return t.model.LeaveOneOutAt(al.Sequence(first, y.Rows)), y.Slice(first, y.Rows)
}

// coveringScales takes the conformal quantile of each slider's standardised left-out errors.
// Until there are enough of them, it errs on the wide side.
func coveringScales(t *task) []float64 {
	posterior, y := latestLeftOut(t)
	scales := make([]float64, al.FirstAnswer+len(t.questions))
	for output := al.FirstAnswer; output < len(scales); output++ {
		var errors []float64
		for i := range y.Rows {
			if target := y.At(i, output); !al.IsMissing(target) {
				errors = append(errors, math.Abs(float64(target)-t.value(posterior, i, output))/t.spread(posterior, i, output))
			}
		}
		slices.Sort(errors)
		scales[output] = 2 * uniformSD
		if rank := int(math.Ceil(coverage * float64(len(errors)+1))); rank <= len(errors) {
			scales[output] = errors[rank-1] / coverageWidth
		}
	}
	return scales
}

// spread is √(v+s).
func (t *task) spread(p al.Posterior, i, output int) float64 {
	return math.Sqrt(float64(p.Variance(i, output) + t.model.Noise()))
}

// needsVariance says whether guesses read the posterior's variances.
func (c calibration) needsVariance() bool { return c.scales != nil }

// classChances returns the chance of each of t.classes at image i, given that it is nameable.
func (c calibration) classChances(t *task, p al.Posterior, i int) []float32 {
	return c.curve.chances(t.classMeans(p, i), len(t.rows))
}

// unnameableChance compares the unnameable output with its strongest rival.
func (calibration) unnameableChance(t *task, p al.Posterior, i int) float64 {
	unnameable := max(p.Mean(i, al.Unnameable), 0)
	if unnameable == 0 {
		return 0
	}
	rival := p.Mean(i, al.Ones) - unnameable
	if t.kind() == question.Classes {
		rival = 0
		for _, mean := range t.classMeans(p, i) {
			rival = max(rival, mean)
		}
	}
	return float64(unnameable / (unnameable + max(rival, 1e-6)))
}

// sd is in the unit of the output's targets.
func (c calibration) sd(t *task, p al.Posterior, i, output int) float64 {
	return c.scales[output] * t.spread(p, i, output)
}
