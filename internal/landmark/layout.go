package landmark

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	// tails is the degrees of freedom of the t distributions, few enough to allow a new pose.
	tails = 4
	// usualSurprise stands in for that of one quantity of a hidden point.
	usualSurprise = 0.6
	// Points within together pixels of each other may share a peak.
	together = 2 * mapStep
)

// spread is how one quantity varied over the examples.
type spread struct{ Mean, Variance float64 }

// The quantities of a vector. Its length stays steady when an animal turns, and its parts when it does not.
const (
	across = iota
	down
	length
)

func quantity(v complex128, which int) float64 {
	switch which {
	case across:
		return real(v)
	case down:
		return imag(v)
	}
	return cmplx.Abs(v)
}

func spreadOf(vectors []complex128, which, images int) spread {
	values := make([]float64, len(vectors))
	for i, v := range vectors {
		values[i] = quantity(v, which)
	}
	mean, variance := stat.PopMeanVariance(values, nil)
	// Peaks are only as exact as the maps, and a few examples understate the spread.
	return spread{mean, (variance + mapStep*mapStep) * (1 + 2/float64(min(len(values), images)))}
}

// surprise is the negative log density, less its constant.
func (s spread) surprise(x float64) float64 {
	return (tails + 1) / 2.0 * math.Log1p((x-s.Mean)*(x-s.Mean)/s.Variance/tails)
}

// layout is what the examples say of where the points lie.
type layout struct {
	Places []place
	// Links form the tree of offsets that say the most (after Chow and Liu, 1968).
	Links []link
	// Apart lists the pairs of points that were never together.
	Apart [][2]int
}

// place is where one point lies, and how often it is hidden. Seen is 0 for a point that nobody has placed.
type place struct {
	Seen, Hidden float64
	X, Y         spread
}

// link holds those quantities of the offset from one point to another that are steadier than their places.
type link struct {
	From, To   int
	Quantities []int
	Spreads    []spread
	gain       float64
}

// newLayout learns from samples, which are views of so many images.
func newLayout(samples []*sample, images int) layout {
	points := len(samples[0].pose.At)
	l := layout{Places: make([]place, points)}
	for k := range points {
		l.Places[k] = placeOf(samples, k, images)
	}
	var links []link
	for to := range points {
		for from := range to {
			var offsets []complex128
			for _, sample := range samples {
				if p := sample.pose; p.has(from) && p.has(to) {
					offsets = append(offsets, p.At[to]-p.At[from])
				}
			}
			if len(offsets) < min(3, len(samples)) {
				continue
			}
			links = append(links, l.linkOf(from, to, offsets, images))
			if !slices.ContainsFunc(offsets, func(v complex128) bool { return cmplx.Abs(v) < together }) {
				l.Apart = append(l.Apart, [2]int{from, to})
			}
		}
	}
	l.Links = spanningTree(links, points)
	return l
}

func placeOf(samples []*sample, k, images int) (p place) {
	var positions []complex128
	each := float64(images) / float64(len(samples))
	for _, l := range samples {
		if l.pose.has(k) {
			positions = append(positions, l.pose.At[k])
			p.Seen += each
		} else if k < l.answered {
			p.Hidden += each
		}
	}
	if p.Seen > 0 {
		p.X = spreadOf(positions, across, images)
		p.Y = spreadOf(positions, down, images)
	}
	return p
}

// linkOf keeps the offset's parts or its length, whichever narrows the points' places more.
func (l layout) linkOf(from, to int, offsets []complex128, images int) link {
	a, b := l.Places[from], l.Places[to]
	alone := []float64{min(a.X.Variance, b.X.Variance), min(a.Y.Variance, b.Y.Variance), 0}
	alone[length] = math.Sqrt(alone[across] * alone[down])
	var best link
	for _, quantities := range [][]int{{across, down}, {length}} {
		candidate := link{From: from, To: to}
		for _, which := range quantities {
			s := spreadOf(offsets, which, images)
			if gain := math.Log(alone[which] / s.Variance); gain > 0 {
				candidate.Quantities = append(candidate.Quantities, which)
				candidate.Spreads = append(candidate.Spreads, s)
				// Points that are seldom seen together would seem steady by chance.
				candidate.gain += gain * float64(len(offsets)) / float64(len(offsets)+3)
			}
		}
		if candidate.gain > best.gain {
			best = candidate
		}
	}
	return best
}

// spanningTree is Kruskal's algorithm.
func spanningTree(links []link, points int) (tree []link) {
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.gain, a.gain) })
	branch := make([]int, points)
	for k := range branch {
		branch[k] = k
	}
	for _, l := range links {
		from, to := branch[l.From], branch[l.To]
		if l.gain == 0 || from == to {
			continue
		}
		tree = append(tree, l)
		for k := range branch {
			if branch[k] == from {
				branch[k] = to
			}
		}
	}
	return tree
}
