package stats

import "math"

// Residual is an audit's true value less the predicted one.
type Residual struct {
	Value float64
	// Weight is how many unlabelled images the audit stands for.
	Weight float64
}

// MeanSquare is the weighted mean of the squared residuals, or 0 if there are none.
func MeanSquare(residuals []Residual) float64 {
	var weights, squares float64
	for _, r := range residuals {
		weights += r.Weight
		squares += r.Weight * r.Value * r.Value
	}
	if weights == 0 {
		return 0
	}
	return squares / weights
}

// Offset estimates the mean residual over so many unlabelled images, from at least one audit.
//
// It is Student's interval, with two additions. A few audits can agree by chance, so their variance
// counts one more whose square is feared. And the side of a long tail is lengthened by
// the first term of the Edgeworth expansion (Hall, 1992). Images may be +Inf, for a whole population.
func Offset(residuals []Residual, feared, images float64) Band {
	var weights, squaredWeights, sum float64
	for _, r := range residuals {
		weights += r.Weight
		squaredWeights += r.Weight * r.Weight
		sum += r.Weight * r.Value
	}
	mean := sum / weights
	audits := weights * weights / squaredWeights
	var second, third, scatter float64
	for _, r := range residuals {
		share := r.Weight / weights
		deviation := r.Value - mean
		scatter += share * deviation * deviation
		second += share * share * deviation * deviation
		third += share * share * share * deviation * deviation * deviation
	}
	prior := max(feared, scatter) / audits
	half := studentT(audits) * math.Sqrt(second+prior/audits+(scatter+prior)/images)
	var skew float64
	if second > 0 {
		skew = third / second * (2*z95*z95 + 1) / 6
	}
	return Band{Value: mean, Low: mean - half + min(skew, 0), High: mean + half + max(skew, 0)}
}
