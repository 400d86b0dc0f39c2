package al

import (
	"context"
	"math"
	"slices"

	"labeler/internal/simd"
)

const (
	tuningSteps = 15
	// firstStep and longestStep are in the logarithm of a hyperparameter.
	firstStep   = 0.5
	longestStep = 1.0
	// leastNoise keeps K + sI within what float32 can factor.
	leastNoise = 3e-4
)

// Hyperparameters describe the kernel exp(−Σ_b θ_b (1 − x_b·z_b)) over blocks b of unit
// features, which is an RBF kernel on the blocks side by side, each scaled by √θ_b.
type Hyperparameters struct {
	// Relevance is θ.
	Relevance []float64
	Noise     float64
}

// Evidence is labelled images that bear on the hyperparameters.
type Evidence struct {
	// distances holds |x_b − z_b|²/2 for each block, which is 1 − x_b·z_b unless an image lacks the block.
	distances []Matrix
	// targets is centred, with a row an output.
	targets Matrix
}

// NewEvidence takes the images' features block by block, and their targets.
// A Missing target counts as the output's mean.
func NewEvidence(blocks []Matrix, y Matrix) Evidence {
	e := Evidence{targets: y.Transpose()}
	for _, x := range blocks {
		distance := Product(x, x)
		halfNorms := make([]float32, x.Rows)
		for i := range halfNorms {
			halfNorms[i] = distance.At(i, i) / 2
		}
		for i := range x.Rows {
			row := distance.Row(i)
			for j, dot := range row {
				row[j] = max(halfNorms[i]+halfNorms[j]-dot, 0)
			}
		}
		e.distances = append(e.distances, distance)
	}
	for output := range e.targets.Rows {
		targets := e.targets.Row(output)
		known := slices.DeleteFunc(slices.Clone(targets), IsMissing)
		mean := columnMeans(rowMatrix(known).Transpose())[0]
		for i, target := range targets {
			if targets[i] = target - mean; IsMissing(target) {
				targets[i] = 0
			}
		}
	}
	return e
}

// addGradient adds the gradient, in log θ and last log s, of the log marginal likelihood with
// the targets' scale profiled out: −(n/2) log Σ yᵀA⁻¹y − ½ log |A|, where A = K + sI.
// All outputs together count as one, since classes and coordinates are far from independent.
func (e Evidence) addGradient(gradient []float64, h Hyperparameters) {
	n := e.targets.Cols
	kernel := NewMatrix(n, n)
	for b, distance := range e.distances {
		simd.Axpy(-float32(h.Relevance[b]), distance.Data, kernel.Data)
	}
	simd.Exp(kernel.Data)
	root := inverseRoot(kernel, float32(h.Noise)).Transpose()
	inverse := Product(root, root)
	alpha := Product(e.targets, inverse)
	misfit := simd.Dot(alpha.Data, e.targets.Data)
	if misfit <= 0 {
		return
	}
	// Twice the gradient in A is n ααᵀ/misfit − A⁻¹.
	alpha = alpha.Transpose()
	slope := Product(alpha, alpha)
	simd.Scale(slope.Data, float32(n)/misfit, slope.Data)
	simd.Axpy(-1, inverse.Data, slope.Data)
	for i := range n {
		gradient[len(e.distances)] += h.Noise * float64(slope.At(i, i)) / 2
	}
	for i, k := range kernel.Data {
		slope.Data[i] *= k
	}
	for b, distance := range e.distances {
		gradient[b] -= h.Relevance[b] * float64(simd.Dot(slope.Data, distance.Data)) / 2
	}
}

// Tune returns the most probable hyperparameters, given the evidence and a log-normal prior whose
// medians are those of typical. It climbs by the gradient's signs alone (Rprop), which float32 gets right.
func Tune(ctx context.Context, typical Hyperparameters, spread float64, evidence ...Evidence) Hyperparameters {
	medians := append(slices.Clone(typical.Relevance), typical.Noise)
	shifts := make([]float64, len(medians))
	previous := make([]float64, len(medians))
	steps := slices.Repeat([]float64{firstStep}, len(medians))
	h := Hyperparameters{Relevance: slices.Clone(typical.Relevance), Noise: typical.Noise}
	for round := 0; round < tuningSteps && ctx.Err() == nil; round++ {
		gradient := make([]float64, len(medians))
		for _, e := range evidence {
			e.addGradient(gradient, h)
		}
		for i := range shifts {
			slope := gradient[i] - shifts[i]/(spread*spread)
			if turn := slope * previous[i]; turn < 0 {
				steps[i] /= 2
				slope = 0
			} else if turn > 0 {
				steps[i] = min(steps[i]*1.2, longestStep)
			}
			if previous[i] = slope; slope != 0 {
				shifts[i] += math.Copysign(steps[i], slope)
			}
		}
		for b := range h.Relevance {
			h.Relevance[b] = medians[b] * math.Exp(shifts[b])
		}
		h.Noise = max(typical.Noise*math.Exp(shifts[len(h.Relevance)]), leastNoise)
	}
	return h
}
