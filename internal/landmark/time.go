package landmark

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"

	"labeler/internal/stats"
)

const (
	// A point is expected to move by pace times its median step, against the body, and by at least leastStep pixels of the view.
	pace      = 2.0
	leastStep = 4.0
	// leap is the likelihood of any move however far, and vanishing that of a point's being hidden or showing again.
	leap      = 1e-3
	vanishing = 0.05
	// Neighbouring frames make the same mistakes, so each one's belief counts only to this power.
	ownSay = 0.7
)

// alongTime returns the looks with each belief revised by those before and after it, by the forward-backward algorithm.
func alongTime(looks []look) []look {
	revised := slices.Clone(looks)
	if len(looks) < 2 {
		return revised
	}
	for i := range revised {
		revised[i].beliefs = slices.Clone(looks[i].beliefs)
	}
	drifts := make([]complex128, len(looks))
	for i := 1; i < len(looks); i++ {
		drifts[i] = bodyDrift(looks[i-1].pose, looks[i].pose)
	}
	for k := range looks[0].beliefs {
		for i, chances := range newChain(looks, drifts, k).chances() {
			revised[i].beliefs[k].chances = chances
		}
	}
	return revised
}

// bodyDrift is the median move of the points. Fewer than three cannot outvote a wrong one.
func bodyDrift(before, after pose) complex128 {
	var xs, ys []float64
	for k := range before.At {
		if before.has(k) && after.has(k) {
			xs = append(xs, real(after.At[k]-before.At[k]))
			ys = append(ys, imag(after.At[k]-before.At[k]))
		}
	}
	if len(xs) < 3 {
		return 0
	}
	return complex(stats.Median(xs), stats.Median(ys))
}

// chain is one point through time.
type chain struct {
	looks  []look
	drifts []complex128
	point  int
	// step is how far the point is expected to move, in pixels of the image.
	step float64
}

func newChain(looks []look, drifts []complex128, k int) chain {
	var steps []float64
	for i := 1; i < len(looks); i++ {
		steps = append(steps, cmplx.Abs(looks[i].pose.At[k]-looks[i-1].pose.At[k]-drifts[i]))
	}
	return chain{looks, drifts, k, max(pace*stats.Median(steps), leastStep*looks[0].view.step())}
}

// move returns the likelihood of going from one choice in frame i−1 to one in frame i.
func (c chain) move(i, from, to int) float64 {
	before, after := c.looks[i-1].beliefs[c.point].peaks, c.looks[i].beliefs[c.point].peaks
	switch wasHidden, isHidden := from == len(before), to == len(after); {
	case wasHidden && isHidden:
		return 0.5
	case wasHidden || isHidden:
		return vanishing
	}
	moved := c.looks[i].view.toImage(after[to].at) - c.looks[i-1].view.toImage(before[from].at)
	// A foot stays put while the body moves on.
	z := 1 + min(squared(moved), squared(moved-c.drifts[i]))/(c.step*c.step*tails)
	return leap + 1/(z*z*z)
}

func (c chain) chances() [][]float64 {
	own, forward := make([][]float64, len(c.looks)), make([][]float64, len(c.looks))
	for i, l := range c.looks {
		for to, chance := range l.beliefs[c.point].chances {
			own[i] = append(own[i], math.Pow(chance+1e-9, ownSay))
			reached := 1.0
			if i > 0 {
				reached = 0
				for from, before := range forward[i-1] {
					reached += before * c.move(i, from, to)
				}
			}
			forward[i] = append(forward[i], reached*own[i][to])
		}
		floats.Scale(1/floats.Sum(forward[i]), forward[i])
	}
	back := slices.Repeat([]float64{1}, len(own[len(own)-1]))
	for i := len(c.looks) - 1; i > 0; i-- {
		earlier := make([]float64, len(own[i-1]))
		for from := range earlier {
			for to, later := range back {
				earlier[from] += c.move(i, from, to) * own[i][to] * later
			}
		}
		floats.Scale(1/floats.Sum(earlier), earlier)
		floats.Mul(forward[i-1], earlier)
		floats.Scale(1/floats.Sum(forward[i-1]), forward[i-1])
		back = earlier
	}
	return forward
}
