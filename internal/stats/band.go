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

// Band estimates the metric on the population that the images were drawn from.
// It needs at least two images.
func (m Metric) Band(images []Misses) Band {
	misses := slices.Concat(images...)
	switch m {
	case RMSE:
		return rootMeanSquare(misses)
	case MedianDistance:
		return clusteredMedian(images, misses)
	default:
		return Proportion(int(floats.Sum(misses)), len(misses))
	}
}

// Proportion is Wilson's score interval for k events in n > 0 trials.
func Proportion(k, n int) Band {
	p, shrink := float64(k)/float64(n), z95*z95/float64(n)
	centre := (p + shrink/2) / (1 + shrink)
	half := math.Sqrt(shrink*p*(1-p)+shrink*shrink/4) / (1 + shrink)
	return Band{Value: p, Low: min(p, max(0, centre-half)), High: max(p, min(1, centre+half))}
}

// rootMeanSquare models the mean square as a gamma variable with the sample's
// moments. Squared misses have a long tail that small samples usually lack, so
// the upper end is taken as if one more image had four times the largest
// square seen. It overwrites misses.
func rootMeanSquare(misses Misses) Band {
	squares := floats.MulTo(misses, misses, misses)
	value := math.Sqrt(stat.Mean(squares, nil))
	low := math.Sqrt(meanQuantile(squares, tail))
	high := math.Sqrt(meanQuantile(append(squares, 4*floats.Max(squares)), 1-tail))
	return Band{Value: value, Low: min(low, value), High: max(high, value)}
}

// meanQuantile is a quantile of the gamma law matched to the mean of xs ≥ 0.
func meanQuantile(xs []float64, p float64) float64 {
	mean, variance := stat.MeanVariance(xs, nil)
	variance /= float64(len(xs))
	if variance <= 1e-12*mean*mean {
		return mean
	}
	return distuv.Gamma{Alpha: mean * mean / variance, Beta: mean / variance}.Quantile(p)
}

// clusteredMedian is Woodruff's interval: an interval for the share of points
// below the median, mapped back through the sorted distances. Points of one
// image err together, so the share's variance is taken between images.
func clusteredMedian(images []Misses, all Misses) Band {
	slices.Sort(all)
	median := stat.Quantile(0.5, stat.Empirical, all, nil)
	var spread float64
	for _, image := range images {
		excess := (shareBeyond(image, median) - 0.5) * float64(len(image))
		spread += excess * excess
	}
	n, points := float64(len(images)), float64(len(all))
	se := math.Sqrt(max(spread*n/(n-1), points/4)) / points
	half := min(0.5, se*distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-tail)+0.5/points)
	return Band{
		Value: median,
		Low:   stat.Quantile(0.5-half, stat.Empirical, all, nil),
		High:  stat.Quantile(0.5+half, stat.Empirical, all, nil),
	}
}

func shareBeyond(misses Misses, limit float64) float64 {
	return float64(floats.Count(func(d float64) bool { return d > limit }, misses)) / float64(len(misses))
}
