package al

import "labeler/internal/simd"

// Support is what labels say about a hint h, a guess at an output that needed no label. If the output
// is w·h plus a draw from the process, whose covariance with its noise is σ²A, then the log likelihood is
//
//	−(Misfit − 2w·Agreement + w²·Weight) / 2σ²
type Support struct {
	// Misfit is yᵀA⁻¹y, Agreement hᵀA⁻¹y and Weight hᵀA⁻¹h.
	Misfit, Agreement, Weight float64
	// Labels counts the targets that are not Missing.
	Labels int
}

// Supports returns the support for each column of hints, from the same column of the targets y.
// With centred, both count from their means, as for an output whose level is learnt apart.
func Supports(kernel Kernel, noise float32, x, y, hints Matrix, centred bool) []Support {
	supports := make([]Support, y.Cols)
	if y.Rows == 0 {
		return supports
	}
	targets := y.Transpose()
	hints = hints.Transpose()
	for output := range supports {
		known := present(y, output)
		supports[output].Labels = len(known)
		keepOnly(targets.Row(output), known, centred)
		keepOnly(hints.Row(output), known, centred)
	}
	root := inverseRoot(kernel.Between(x, x), noise)
	targets = Product(targets, root)
	hints = Product(hints, root)
	for output := range supports {
		s := &supports[output]
		s.Misfit = float64(simd.Dot(targets.Row(output), targets.Row(output)))
		s.Agreement = float64(simd.Dot(hints.Row(output), targets.Row(output)))
		s.Weight = float64(simd.Dot(hints.Row(output), hints.Row(output)))
	}
	return supports
}

// keepOnly sets all but the known values to 0.
func keepOnly(values []float32, known []int, centred bool) {
	kept := gather(values, known)
	var mean float32
	if centred {
		mean = simd.Dot(kept, filled(len(kept), 1)) / float32(max(len(kept), 1))
	}
	clear(values)
	for k, i := range known {
		values[i] = kept[k] - mean
	}
}

// Trust is a normal belief about the weight w of a hint.
type Trust struct{ Mean, Spread float64 }

// Given returns the most probable w, if the process has this σ².
func (t Trust) Given(s Support, variance float64) float64 {
	precision := 1 / (t.Spread * t.Spread)
	return (t.Mean*precision + s.Agreement/variance) / (precision + s.Weight/variance)
}

// Variance estimates σ² at the best w. The usual value counts as two labels, so that a few cannot make it 0.
func (s Support) Variance(usual float64) float64 {
	const usualLabels = 2
	misfit := s.Misfit
	if s.Weight > 0 {
		misfit -= s.Agreement * s.Agreement / s.Weight
	}
	return (max(misfit, 0) + usualLabels*usual) / float64(s.Labels+usualLabels)
}

// Together returns the support for one w that all the outputs share. They count as one.
func Together(supports []Support) (all Support) {
	for _, s := range supports {
		all.Misfit += s.Misfit
		all.Agreement += s.Agreement
		all.Weight += s.Weight
		all.Labels = max(all.Labels, s.Labels)
	}
	return all
}
