package al

import "labeler/internal/simd"

// Scores is an affine map from features to one score for each of some sentences. It is plain data.
type Scores struct {
	Weights Matrix    `json:"weights"`
	Biases  []float32 `json:"biases"`
}

// Apply returns a row for each row of x.
func (s Scores) Apply(x Matrix) Matrix {
	out := Product(x, s.Weights)
	for i := range out.Rows {
		simd.Axpy(1, s.Biases, out.Row(i))
	}
	return out
}

// Softmax turns scores into chances, in place.
func Softmax(scores []float32) {
	simd.Scale(scores, 1/simd.SoftmaxWeights(scores), scores)
}

// Chances returns the softmax of each row's scores.
func (s Scores) Chances(x Matrix) Matrix {
	out := s.Apply(x)
	Parallel(out.Rows, 256, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			Softmax(out.Row(i))
		}
	})
	return out
}

const (
	// centreShrinkage is the number of images at the sample's mean that each centre starts with.
	centreShrinkage = 3
	clusterRounds   = 3
)

// Clustered lets unlabelled images correct the scores of rival classes. Each class takes the centre of
// the images that it claims, and then also scores by nearness to that centre: a few rounds of
// expectation-maximisation for a mixture of Gaussians, whose prior for an image is the first scores' softmax.
// A score loses pull times half the squared distance.
func (s Scores) Clustered(sample Matrix, pull float32) Scores {
	mean := columnMeans(sample)
	centred := sample.less(mean)
	columns := centred.Transpose()
	current := s
	for range clusterRounds {
		claims := current.Chances(sample).Transpose()
		centres := Product(claims, columns)
		current = Scores{s.Weights.resized(s.Weights.Rows, s.Weights.Cols), make([]float32, len(s.Biases))}
		for class := range centres.Rows {
			centre := centres.Row(class)
			claimed := simd.Dot(claims.Row(class), filled(claims.Cols, 1))
			simd.Scale(centre, 1/(claimed+centreShrinkage), centre)
			simd.Axpy(pull, centre, current.Weights.Row(class))
			current.Biases[class] = s.Biases[class] - pull*(simd.Dot(centre, mean)+simd.Dot(centre, centre)/2)
		}
	}
	return current
}

// Spread returns the mean squared distance of the rows from their mean.
func Spread(x Matrix) float64 {
	centred := x.less(columnMeans(x))
	return float64(simd.Dot(centred.Data, centred.Data)) / float64(max(x.Rows, 1))
}
