package stats

import (
	"math"
	"slices"
)

const (
	// pivot is the log odds, those of 90%, at which a calibration's shift applies whatever its tilt.
	pivot = 2.1972245773362196
	// The standard deviations of the prior, which holds that the model's own confidence is right.
	shiftSpread = 1.5
	tiltSpread  = 0.4
	// minTilt keeps surer guesses surer, so that calibration never reorders them.
	minTilt = -0.9
	// surest bounds a confidence, and so its log odds.
	surest = 1 - 1e-6

	// A slider's standard deviation is scaled so that this share of misses lies within z90 of it.
	covered = 0.9
	z90     = 1.6448536269514722
	// spreadPriorAudits is how many audits the model's own standard deviation is worth.
	spreadPriorAudits = 5
)

// Calibration corrects how sure a model says it is, for one question in one batch.
// The zero value changes nothing.
type Calibration struct {
	// Shift and Tilt map a confidence's log odds x to x + Shift + Tilt·(x − pivot).
	Shift float64 `json:"shift,omitempty"`
	Tilt  float64 `json:"tilt,omitempty"`
	// Widening is the logarithm of the factor on a slider's standard deviation.
	Widening float64 `json:"widening,omitempty"`
}

// Confidence returns the chance that a guess given with confidence c is right.
func (k Calibration) Confidence(c float64) float64 {
	if k.Shift == 0 && k.Tilt == 0 {
		return c
	}
	x := logOdds(c)
	return Logistic(x + k.Shift + k.Tilt*(x-pivot))
}

// SD returns a slider's corrected standard deviation.
func (k Calibration) SD(sd float64) float64 { return sd * math.Exp(k.Widening) }

func logOdds(p float64) float64 {
	p = min(max(p, 1-surest), surest)
	return math.Log(p / (1 - p))
}

// CalibrateConfidence is Platt scaling with a Gaussian prior, by Newton's method with short steps.
func CalibrateConfidence[C comparable](trials []Trial[C]) Calibration {
	const rounds, longestStep, tolerance = 50, 0.5, 1e-6
	offsets := make([]float64, len(trials))
	for i, trial := range trials {
		offsets[i] = logOdds(trial.Confidence) - pivot
	}
	var k Calibration
	for range rounds {
		// These are the gradient and the negated Hessian of the log posterior.
		shiftCurvature := 1 / (shiftSpread * shiftSpread)
		tiltCurvature := 1 / (tiltSpread * tiltSpread)
		shiftSlope := -k.Shift * shiftCurvature
		tiltSlope := -k.Tilt * tiltCurvature
		var cross float64
		for i, x := range offsets {
			p := Logistic(pivot + k.Shift + (1+k.Tilt)*x)
			miss := -p
			if trials[i].Right {
				miss++
			}
			shiftSlope += miss
			tiltSlope += miss * x
			shiftCurvature += p * (1 - p)
			tiltCurvature += p * (1 - p) * x * x
			cross += p * (1 - p) * x
		}
		determinant := shiftCurvature*tiltCurvature - cross*cross
		tilt := max(minTilt-k.Tilt, (shiftCurvature*tiltSlope-cross*shiftSlope)/determinant)
		shift := (shiftSlope - cross*tilt) / shiftCurvature
		length := math.Hypot(shift, tilt)
		if length < tolerance {
			break
		}
		k.Shift += shift * min(1, longestStep/length)
		k.Tilt += tilt * min(1, longestStep/length)
	}
	return k
}

// CalibrateSpread takes the conformal quantile of misses, each in its stated standard deviations.
func CalibrateSpread(misses []float64) Calibration {
	if len(misses) == 0 {
		return Calibration{}
	}
	n := float64(len(misses))
	rank := min(len(misses), int(math.Ceil(covered*(n+1))))
	quantile := slices.Sorted(slices.Values(misses))[rank-1]
	if quantile == 0 || math.IsInf(quantile, 0) || math.IsNaN(quantile) {
		return Calibration{}
	}
	return Calibration{Widening: math.Log(quantile/z90) * n / (n + spreadPriorAudits)}
}
