// Package stats holds the statistics behind the dashboard: error bands, a
// test that may be read after every audit, learning-curve forecasts, acceptance
// thresholds and agreement between annotators. It knows only numbers.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// tail is the probability left on each side of a 95% band.
	tail = 0.025
	// z95 is the standard normal quantile of 1 − tail.
	z95 = 1.959963984540054
)

// Band is an estimate with its 95% interval.
type Band struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Metric turns the misses on a random sample of images into one error.
type Metric string

// The metrics, one for each kind of question.
const (
	// ErrorRate takes a miss of 1 for a wrong class and 0 for a right one.
	ErrorRate Metric = "error_rate"
	// RMSE takes the absolute difference between prediction and label.
	RMSE Metric = "rmse"
	// MedianDistance takes a distance for each visible landmark.
	MedianDistance Metric = "median_distance"
)

// Misses are how far the predictions for one image fell from its label: one
// number, or one for each visible landmark. They are never empty.
type Misses []float64

// Sample is a random image with its misses.
type Sample struct {
	Misses Misses
	// Weight is how many images it stands for.
	Weight float64
	// Event is shared by images that may err together. An image of no event has 0.
	Event int
}

// Band is SampleBand for independent images of equal weight.
func (m Metric) Band(images []Misses) Band {
	samples := make([]Sample, len(images))
	for i, misses := range images {
		samples[i] = Sample{Misses: misses, Weight: 1}
	}
	return m.SampleBand(samples)
}

// SampleBand estimates the metric on the population that the images were drawn from.
// It needs at least two images.
func (m Metric) SampleBand(samples []Sample) Band {
	switch m {
	case RMSE:
		return rootMeanSquare(samples)
	case MedianDistance:
		return clusteredMedian(samples)
	default:
		return rate(samples)
	}
}

// Proportion is Wilson's score interval for k events in n > 0 trials.
func Proportion(k, n int) Band { return Wilson(float64(k)/float64(n), float64(n)) }

// Wilson is the score interval for a share p of a sample that is worth n trials.
func Wilson(p, n float64) Band {
	shrink := z95 * z95 / n
	centre := (p + shrink/2) / (1 + shrink)
	half := math.Sqrt(shrink*p*(1-p)+shrink*shrink/4) / (1 + shrink)
	return Band{Value: p, Low: min(p, max(0, centre-half)), High: max(p, min(1, centre+half))}
}

// rate is Wilson's interval at the effective sample size (Korn and Graubard, 1998).
// Where the misses are all alike, and so say nothing of how events hang together, an event counts once.
func rate(samples []Sample) Band {
	m := clusteredMean(samples, func(miss float64) float64 { return miss })
	if m.mean <= 0 || m.mean >= 1 {
		return Wilson(m.mean, m.effectiveEvents)
	}
	return Wilson(m.mean, min(m.effectiveMisses, m.mean*(1-m.mean)/m.spread))
}

// rootMeanSquare models the mean square as a gamma variable with the sample's
// moments. Squared misses have a long tail that small samples usually lack, so
// the upper end is taken as if one more image had twice the largest miss seen.
func rootMeanSquare(samples []Sample) Band {
	square := func(miss float64) float64 { return miss * miss }
	var largest, weights, squaredWeights float64
	for _, s := range samples {
		largest = max(largest, s.Misses[0])
		weights += s.Weight
		squaredWeights += s.Weight * s.Weight
	}
	seen := clusteredMean(samples, square)
	feared := clusteredMean(append(slices.Clip(samples), Sample{Misses: Misses{2 * largest}, Weight: squaredWeights / weights}), square)
	value := math.Sqrt(seen.mean)
	return Band{Value: value, Low: min(value, math.Sqrt(seen.gammaQuantile(tail))), High: max(value, math.Sqrt(feared.gammaQuantile(1-tail)))}
}

// clusteredMedian is Woodruff's interval: an interval for the share of points
// below the median, mapped back through the sorted distances. Points of one
// image err together, so the share's variance is taken between images or events.
func clusteredMedian(samples []Sample) Band {
	var distances, weights []float64
	for _, s := range samples {
		for _, distance := range s.Misses {
			distances = append(distances, distance)
			weights = append(weights, s.Weight)
		}
	}
	stat.SortWeighted(distances, weights)
	quantile := func(p float64) float64 {
		if p >= 1 {
			return distances[len(distances)-1]
		}
		return stat.Quantile(p, stat.Empirical, distances, weights)
	}
	median := quantile(0.5)
	beyond := clusteredMean(samples, func(distance float64) float64 { return shareBeyond(Misses{distance}, median) })
	se := math.Sqrt(max(beyond.variance(), 0.25/beyond.effectiveMisses))
	half := min(0.5, se*studentT(max(1, beyond.events-1))+0.5/beyond.effectiveMisses)
	return Band{Value: median, Low: quantile(0.5 - half), High: quantile(0.5 + half)}
}

// studentT is the half-width of a 95% interval, in standard errors.
func studentT(freedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1 - tail)
}

func shareBeyond(misses Misses, limit float64) float64 {
	return float64(floats.Count(func(d float64) bool { return d > limit }, misses)) / float64(len(misses))
}
