package al

// random is passive learning. Every candidate ties, and the seed breaks ties uniformly.
type random struct{}

func (random) Criterion(*Learner, []int) Criterion {
	return Criterion{Gain: func(int, float32) float32 { return 0 }, IgnoreHeld: true}
}
