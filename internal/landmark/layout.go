package landmark

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// evidence is the power to which a peak's height counts against the layout.
	evidence = 3.0
	// placeWeight is how much a point's usual place in the frame counts: little, since animals and cameras move.
	placeWeight = 0.25
	// linkWeight is how much each of a point's maxLinks offsets counts. They repeat one another.
	linkWeight = 0.5
	maxLinks   = 2
	sweeps     = 4
	// A point that was hidden in half the labels is called hidden below this share of its usual peak.
	hiddenBelow = 0.3
)

// tails is the degrees of freedom of the t distributions, few enough to allow a new pose.
const tails = 4

// spread is how one quantity varied over the examples.
type spread struct{ mean, variance float64 }

func spreadOf(values []float64) spread {
	n := float64(len(values))
	s := spread{mean: floats.Sum(values) / n}
	for _, v := range values {
		s.variance += (v - s.mean) * (v - s.mean) / n
	}
	// Peaks are only as exact as the maps, and a few examples understate the spread.
	s.variance += mapStep * mapStep * (1 + 2/n)
	return s
}

// surprise is the negative log density, less its constant.
func (s spread) surprise(x float64) float64 {
	return (tails + 1) / 2.0 * math.Log1p((x-s.mean)*(x-s.mean)/s.variance/tails)
}

// vectorSpread is how a position or an offset varied. Its length stays steady when an animal turns, and its parts when it does not.
type vectorSpread struct{ x, y, length spread }

func vectorSpreadOf(vectors []complex128) vectorSpread {
	of := func(part func(complex128) float64) spread {
		values := make([]float64, len(vectors))
		for i, v := range vectors {
			values[i] = part(v)
		}
		return spreadOf(values)
	}
	return vectorSpread{of(func(v complex128) float64 { return real(v) }), of(func(v complex128) float64 { return imag(v) }), of(cmplx.Abs)}
}

func (s vectorSpread) surprise(v complex128) float64 {
	return s.x.surprise(real(v)) + s.y.surprise(imag(v)) + s.length.surprise(math.Sqrt(squared(v)))
}

func (s vectorSpread) looseness() float64 { return s.x.variance * s.y.variance * s.length.variance }

// usualSurprise stands in for that of a vector to a hidden point.
const usualSurprise = 1.5

// layout is what the examples say of where one point lies.
type layout struct {
	seen, hidden int
	place        vectorSpread
	// links lead to the points from which this one's offset is steadiest.
	links []link
}

type link struct {
	to     int
	offset vectorSpread
}

func layoutOf(examples []example, k int) (l layout) {
	var vectors []complex128
	for _, e := range examples {
		if e.visible[k] {
			vectors = append(vectors, e.points[k])
		}
	}
	if l.seen, l.hidden = len(vectors), len(examples)-len(vectors); l.seen == 0 {
		return l
	}
	l.place = vectorSpreadOf(vectors)
	for other := range examples[0].points {
		vectors = vectors[:0]
		for _, e := range examples {
			if other != k && e.visible[k] && e.visible[other] {
				vectors = append(vectors, e.points[k]-e.points[other])
			}
		}
		// A point that is seldom seen with this one would seem steady by chance.
		if 2*len(vectors) > l.seen {
			l.links = append(l.links, link{other, vectorSpreadOf(vectors)})
		}
	}
	slices.SortStableFunc(l.links, func(a, b link) int { return cmp.Compare(a.offset.looseness(), b.offset.looseness()) })
	l.links = l.links[:min(len(l.links), maxLinks)]
	return l
}

// choice is a point's peaks, with the chance of each and, last, of its being hidden.
type choice struct {
	peaks   []peak
	alone   []float64 // log scores without the other points
	chances []float64
}

func (l layout) weigh(peaks []peak, usualPeak float64) choice {
	if l.seen == 0 {
		return choice{alone: []float64{0}, chances: []float64{1}}
	}
	c := choice{peaks: peaks}
	for _, p := range peaks {
		c.alone = append(c.alone, evidence*math.Log(p.height)-placeWeight*l.place.surprise(p.at))
	}
	odds := float64(l.hidden) / float64(l.seen)
	c.alone = append(c.alone, evidence*math.Log(max(hiddenBelow*usualPeak, faintest))-placeWeight*usualSurprise+math.Log(odds))
	c.chances = softmax(slices.Clone(c.alone))
	return c
}

// agree lets each point's chances answer to those of the points that it is linked to, a few times over.
func agree(layouts []layout, choices []choice) {
	for range sweeps {
		for k, l := range layouts {
			c := &choices[k]
			scores := slices.Clone(c.alone)
			for _, link := range l.links {
				other := choices[link.to]
				for i, p := range c.peaks {
					fit := other.chances[len(other.peaks)] * math.Exp(-usualSurprise)
					for j, q := range other.peaks {
						fit += other.chances[j] * math.Exp(-link.offset.surprise(p.at-q.at))
					}
					scores[i] += linkWeight * math.Log(fit)
				}
				scores[len(c.peaks)] -= linkWeight * usualSurprise
			}
			c.chances = softmax(scores)
		}
	}
}

func softmax(scores []float64) []float64 {
	total := floats.LogSumExp(scores)
	for i, score := range scores {
		scores[i] = math.Exp(score - total)
	}
	return scores
}
