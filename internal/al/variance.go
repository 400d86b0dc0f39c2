package al

// mostVariance picks the largest v: "variance" in [R], GP-Var in [L].
// The entropy ½ ln(2πe v) ranks the same way.
type mostVariance struct{}

func (mostVariance) Criterion(*Learner, []int) Criterion {
	return Criterion{Gain: func(_ int, v float32) float32 { return v }}
}
