package learn

import (
	"math"
	"slices"

	"labeler/internal/al"
	"labeler/internal/schema"
	"labeler/internal/simd"
)

const (
	// typicalSharpness is the softmax's factor until the labels say otherwise, and sharpnessSpread that of its logarithm.
	typicalSharpness, sharpnessSpread = 7, 0.3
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
	// sharpness multiplies the class means in a softmax.
	sharpness float32
	// scales holds, by output, the factor from √(v+s) to a standard deviation. It is nil for classes.
	scales []float64
}

// calibrate is called by Fit once the task's model has its labels.
func calibrate(t *task) calibration {
	c := calibration{sharpness: typicalSharpness}
	switch t.kind() {
	case schema.Classes:
		c.sharpness = likeliestSharpness(t)
	case schema.Slider:
		c.scales = coveringScales(t)
	case schema.Landmarks:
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

// likeliestSharpness searches a grid for the most probable factor.
func likeliestSharpness(t *task) float32 {
	posterior, y := latestLeftOut(t)
	var means [][]float32
	var given []int
	for i := range y.Rows {
		if class := slices.Index(y.Row(i)[al.FirstAnswer:], 1); class >= 0 {
			means, given = append(means, t.classMeans(posterior, i)), append(given, class)
		}
	}
	best, leastLoss := float32(0), math.Inf(1)
	for shift := -1.5; shift <= 1.5; shift += 0.05 {
		sharpness, loss := float32(typicalSharpness*math.Exp(shift)), shift*shift/(2*sharpnessSpread*sharpnessSpread)
		for i, class := range given {
			loss -= math.Log(float64(softmax(means[i], sharpness)[class]) + 1e-9)
		}
		if loss < leastLoss {
			best, leastLoss = sharpness, loss
		}
	}
	return best
}

// softmax leaves a share for a class not seen yet, whose mean is 0.
func softmax(means []float32, sharpness float32) []float32 {
	weights := slices.Repeat([]float32{float32(math.Inf(-1))}, simd.Padded(len(means)+1))
	weights[len(means)] = 0
	simd.Scale(weights[:len(means)], sharpness, means)
	simd.Scale(weights, 1/simd.SoftmaxWeights(weights), weights)
	return weights[:len(means)]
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
	return softmax(t.classMeans(p, i), c.sharpness)
}

// unnameableChance compares the unnameable output with its strongest rival.
func (calibration) unnameableChance(t *task, p al.Posterior, i int) float64 {
	unnameable := max(p.Mean(i, al.Unnameable), 0)
	if unnameable == 0 {
		return 0
	}
	rival := p.Mean(i, al.Ones) - unnameable
	if t.kind() == schema.Classes {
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
