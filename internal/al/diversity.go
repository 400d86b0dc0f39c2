package al

import "slices"

// densityDiversity is Di λ / De 1−λ of [R] 4: λ(1 − m) + (1 − λ) density, where m is
// the largest similarity to a labelled image. Both terms are scaled to run from 0 to 1.
type densityDiversity struct {
	*similarity
	lambda float32
}

func (d *densityDiversity) Criterion(l *Learner, held []int) Criterion {
	if d.similarity == nil {
		d.similarity = newSimilarity(l)
	}
	scores := minMaxScaled(d.density)
	nearest := minMaxScaled(d.toLabelled(l, held))
	for j, density := range scores {
		scores[j] = d.lambda*(1-nearest[j]) + (1-d.lambda)*density
	}
	return byScore(scores)
}

func minMaxScaled(values []float32) []float32 {
	scaled := make([]float32, len(values))
	if low, high := slices.Min(values), slices.Max(values); high > low {
		for i, value := range values {
			scaled[i] = (value - low) / (high - low)
		}
	}
	return scaled
}
