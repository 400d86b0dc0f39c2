package al

import "labeler/internal/simd"

// mahalanobis picks the largest (x − m)ᵀ(S + sI)⁻¹(x − m), where m is the mean of
// the labelled images and S their scatter. Each label adds one term uuᵀ to S
// (Welford), so a linear process that observes the u has c(x,z) = xᵀ s(S + sI)⁻¹ z.
type mahalanobis struct {
	linear *Learner
	mean   []float32
}

func (m *mahalanobis) Criterion(l *Learner, _ []int) Criterion {
	if m.linear == nil {
		x := l.work.x.Slice(0, l.candidates)
		m.mean = make([]float32, x.Cols)
		m.linear = NewLearner(NewModel(NewLSR(Linear{}, l.model.Noise(), x.Cols)), x, Plan{Strategy: random{}})
	}
	if l.model.x.Rows == 0 {
		return random{}.Criterion(l, nil)
	}
	m.learn(l.model.x)
	process := m.linear.guide
	toMean := process.covariance(process.locate(rowMatrix(m.mean)), m.linear.work).Row(0)
	// The term c(m,m) is the same for all candidates.
	return Criterion{Gain: func(j int, _ float32) float32 { return m.linear.variance[j] - 2*toMean[j] }}
}

func (m *mahalanobis) learn(labelled Matrix) {
	before := m.linear.model.x.Rows
	terms := NewMatrix(labelled.Rows-before, labelled.Cols)
	at := []int(nil)
	for k := range terms.Rows {
		n := float32(before + k + 1)
		offset := labelled.Slice(before+k, before+k+1).resized(1, labelled.Cols).Data
		simd.Axpy(-1, m.mean, offset)
		simd.Axpy(sqrt((n-1)/n), offset, terms.Row(k))
		simd.Axpy(1/n, offset, m.mean)
		at = append(at, Outside)
	}
	m.linear.Observe(at, terms, NewMatrix(terms.Rows, FirstAnswer))
}
