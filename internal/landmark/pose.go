package landmark

import (
	"cmp"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"

	"labeler/internal/question"
)

// pose is where each point lies, and how much that counts: 1 for a person's point, and 0 for a hidden one.
type pose struct {
	At     []complex128
	Weight []float64
}

func newPose(points int) pose { return pose{make([]complex128, points), make([]float64, points)} }

func poseOf(answer question.Answer, points int) pose {
	p := newPose(points)
	for k := range points {
		if point := answer.Point(k); !point.Hidden {
			p.At[k] = complex(point.X, point.Y)
			p.Weight[k] = 1
		}
	}
	return p
}

func (p pose) has(k int) bool { return p.Weight[k] > 0 }

// byPoints orders poses by how many points they have.
func byPoints(a, b pose) int { return cmp.Compare(floats.Sum(a.Weight), floats.Sum(b.Weight)) }

func (p pose) moved(by func(complex128) complex128) pose {
	moved := pose{make([]complex128, len(p.At)), p.Weight}
	for k, at := range p.At {
		moved.At[k] = by(at)
	}
	return moved
}

func (p pose) mirrored() pose { return p.moved(mirror) }

// mirror exchanges left and right.
func mirror(p complex128) complex128 { return -cmplx.Conj(p) }

// bounds returns the top left and bottom right of the points that count.
func (p pose) bounds() (low, high complex128) {
	found := false
	for k, at := range p.At {
		if !p.has(k) {
			continue
		}
		if !found {
			low = at
			high = at
			found = true
		}
		low = complex(min(real(low), real(at)), min(imag(low), imag(at)))
		high = complex(max(real(high), real(at)), max(imag(high), imag(at)))
	}
	return low, high
}

// match is the shift, rotation and scale that best lay one pose over another (Procrustes analysis).
type match struct {
	// from and to are the poses' centres. turn is a unit rotation, and scale the ratio of their sizes.
	from, to, turn complex128
	scale          float64
	// product is the correlation of the centred poses, whose phase is turn's.
	product complex128
	// shared counts the points that both have. With fewer than two, only the shift is known.
	shared int
}

func matchPoses(from, to pose) match {
	m := match{turn: 1, scale: 1}
	var total, fromSize, toSize float64
	for k := range from.At {
		if weight := from.Weight[k] * to.Weight[k]; weight > 0 {
			m.shared++
			total += weight
			m.from += scaled(from.At[k], weight)
			m.to += scaled(to.At[k], weight)
		}
	}
	if m.shared == 0 {
		return m
	}
	m.from = scaled(m.from, 1/total)
	m.to = scaled(m.to, 1/total)
	var product complex128
	for k := range from.At {
		weight := from.Weight[k] * to.Weight[k] / total
		a, b := from.At[k]-m.from, to.At[k]-m.to
		product += scaled(b*cmplx.Conj(a), weight)
		fromSize += weight * squared(a)
		toSize += weight * squared(b)
	}
	if min(fromSize, toSize) < 1e-9 {
		m.shared = 1
		return m
	}
	m.product = scaled(product, 1/math.Sqrt(fromSize*toSize))
	m.turn = cmplx.Rect(1, cmplx.Phase(product))
	m.scale = math.Sqrt(toSize / fromSize)
	return m
}

func (m match) apply(p complex128) complex128 { return m.to + scaled((p-m.from)*m.turn, m.scale) }

// misfit is what remains after a turn of at most limit radians: 0 for the same shape, 1 for no likeness.
func (m match) misfit(limit float64) float64 {
	return 1 - cmplx.Abs(m.product)*math.Cos(max(0, math.Abs(cmplx.Phase(m.product))-limit))
}
