package al

import (
	"math"
	"slices"
)

// densitySample is the most candidates that a density is summed over.
const densitySample = 8192

// similarity holds what EGAL and its parts need, all in cosine similarity.
type similarity struct {
	unit Matrix
	// alpha is the mean similarity of all pairs, less half their standard deviation.
	alpha float32
	// density is each candidate's sum of similarities of at least alpha.
	density []float32
	// nearest is each candidate's largest similarity to the first labelled images.
	nearest  []float32
	labelled int
}

func newSimilarity(l *Learner) *similarity {
	s := &similarity{unit: unitRows(l.work.x.Slice(0, l.candidates)), density: make([]float32, l.candidates), nearest: filled(l.candidates, -1)}
	others := Sample(l.candidates, densitySample, l.seed)
	sample := s.unit.Gather(others)
	eachPair := func(visit func(j int, cosine float32)) {
		inBlocks(l.candidates, locateBlock, func(lo, hi int) {
			cosines := Product(s.unit.Slice(lo, hi), sample)
			for j := lo; j < hi; j++ {
				for k, cosine := range cosines.Row(j - lo) {
					if others[k] != j {
						visit(j, cosine)
					}
				}
			}
		})
	}
	var pairs, sum, squares float64
	eachPair(func(_ int, cosine float32) {
		pairs++
		sum += float64(cosine)
		squares += float64(cosine * cosine)
	})
	mean := sum / max(pairs, 1)
	s.alpha = float32(mean - math.Sqrt(max(squares/max(pairs, 1)-mean*mean, 0))/2)
	eachPair(func(j int, cosine float32) {
		if cosine >= s.alpha {
			s.density[j] += cosine
		}
	})
	return s
}

// toLabelled returns each candidate's largest similarity to a labelled or held image.
func (s *similarity) toLabelled(l *Learner, held []int) []float32 {
	x := l.model.x
	s.approach(s.nearest, unitRows(x.Slice(s.labelled, x.Rows)))
	s.labelled = x.Rows
	nearest := slices.Clone(s.nearest)
	s.approach(nearest, s.unit.Gather(held))
	return nearest
}

func (s *similarity) approach(nearest []float32, unit Matrix) {
	inBlocks(unit.Rows, observeBlock, func(lo, hi int) {
		cosines := Product(unit.Slice(lo, hi), s.unit)
		for i := range cosines.Rows {
			for j, cosine := range cosines.Row(i) {
				nearest[j] = max(nearest[j], cosine)
			}
		}
	})
}

func unitRows(x Matrix) Matrix {
	unit := x.resized(x.Rows, x.Cols)
	for i := range unit.Rows {
		Normalize(unit.Row(i))
	}
	return unit
}
