package landmark

import (
	"image"
	"math"
	"math/cmplx"
	"slices"

	"labeler/internal/encoder"
	"labeler/internal/stats"
)

const (
	// A crop gains nothing if the points span this share of the image's area, or follow no one shape.
	fillsImage = 0.45
	shapeless  = 0.3
	// A crop has more cells for more points, and a margin that is a share of the shape's length.
	baseCells, cellsAPoint, mostCells = 60, 20, 520
	margin                            = 0.28
	// lean is the most, in radians, that an animal seen from the side is tilted.
	lean = 0.6
	// A change of size within steadySize, as a logarithm, is mostly a change of posture.
	steadySize = 0.15
	// loneShare is the share of the image's diagonal that a crop around a single point spans.
	loneShare = 0.2
)

// framing is how a crop is laid over the animal.
type framing struct {
	// Shape is the usual pose, in pixels of a crop of Grid cells.
	Shape pose
	Grid  image.Point
	// Upright says that the animal is seen from the side, so that it turns by being mirrored and not rotated.
	// Mirrors says that the labels show it facing both ways.
	Upright, Mirrors bool
	// Step is the usual length of a crop's pixel, as a share of the image's diagonal. The labels range from Least to Most.
	Step, Least, Most float64
}

// outline is a labelled pose, with the size of its image.
type outline struct {
	pose pose
	size image.Point
}

// frameFor returns nil if the points are best placed on the whole image.
func frameFor(outlines []outline) *framing {
	outlines = slices.DeleteFunc(slices.Clone(outlines), func(o outline) bool { return !slices.Contains(o.pose.Weight, 1) })
	if len(outlines) == 0 {
		return nil
	}
	var areas []float64
	for _, o := range outlines {
		low, high := o.pose.bounds()
		areas = append(areas, real(high-low)*imag(high-low)/float64(o.size.X*o.size.Y))
	}
	if stats.Median(areas) > fillsImage {
		return nil
	}
	fullest := slices.MaxFunc(outlines, func(a, b outline) int { return byPoints(a.pose, b.pose) })
	f := &framing{Shape: fullest.pose, Upright: upright(fullest.pose, outlines)}
	for range 3 {
		f.Shape = f.meanShape(outlines)
	}
	f.layOut()
	var steps, misfits []float64
	for _, o := range outlines {
		if m, mirrored := f.match(o.pose); m.shared > 1 {
			f.Mirrors = f.Mirrors || mirrored
			steps = append(steps, m.scale/diagonal(o.size))
			misfits = append(misfits, m.misfit(math.Pi))
		}
	}
	if len(steps) == 0 {
		steps = []float64{loneShare / float64(f.Grid.X*encoder.PatchSize)}
	} else if stats.Median(misfits) > shapeless {
		return nil
	}
	f.Step = stats.Median(steps)
	f.Least = max(slices.Min(steps), f.Step/4)
	f.Most = min(slices.Max(steps), f.Step*4)
	return f
}

// upright says whether nearly every pose is as like the reference when tilted a little, and perhaps mirrored, as when turned freely.
func upright(reference pose, outlines []outline) bool {
	turned := 0
	for _, o := range outlines {
		plain := matchPoses(reference, o.pose)
		tilted := min(plain.misfit(lean), matchPoses(reference.mirrored(), o.pose).misfit(lean))
		if tilted > 1.3*plain.misfit(math.Pi)+0.005 {
			turned++
		}
	}
	return 8*turned < len(outlines)
}

// match lays the shape, or its mirror image, over a pose.
func (f *framing) match(p pose) (m match, mirrored bool) {
	m = matchPoses(f.Shape, p)
	if f.Upright {
		if other := matchPoses(f.Shape.mirrored(), p); other.misfit(lean) < m.misfit(lean) {
			return other, true
		}
	}
	return m, false
}

// meanShape averages the poses, each laid over the shape so far.
func (f *framing) meanShape(outlines []outline) pose {
	mean := newPose(len(f.Shape.At))
	for _, o := range outlines {
		p := o.pose
		if _, mirrored := f.match(p); mirrored {
			p = p.mirrored()
		}
		m := matchPoses(p, f.Shape)
		for k, at := range p.At {
			if p.has(k) && m.shared > 0 {
				mean.Weight[k]++
				mean.At[k] += scaled(m.apply(at)-mean.At[k], 1/mean.Weight[k])
			}
		}
	}
	for k := range mean.Weight {
		mean.Weight[k] = min(mean.Weight[k], 1)
	}
	return mean
}

// layOut chooses the grid, and puts the shape in its middle.
func (f *framing) layOut() {
	if !f.Upright {
		// Lying along the crop, the animal wastes the fewest cells.
		centre := matchPoses(f.Shape, f.Shape).from
		var moment complex128
		for k, at := range f.Shape.At {
			moment += scaled((at-centre)*(at-centre), f.Shape.Weight[k])
		}
		f.Shape = f.Shape.moved(func(p complex128) complex128 { return p * cmplx.Rect(1, -cmplx.Phase(moment)/2) })
	}
	low, high := f.Shape.bounds()
	length := max(real(high-low), imag(high-low), 1e-3)
	area := high - low + scaled(1+1i, 2*margin*length)
	cell := math.Sqrt(real(area) * imag(area) / float64(min(baseCells+cellsAPoint*len(f.Shape.At), mostCells)))
	f.Grid = image.Pt(int(math.Round(real(area)/cell)), int(math.Round(imag(area)/cell)))
	f.Shape = f.Shape.moved(func(p complex128) complex128 {
		return middle(f.Grid) + scaled(p-(low+high)/2, encoder.PatchSize/cell)
	})
}

// detail returns the diagonal that an image needs for the crops to be sharp.
func (f *framing) detail() float64 { return 1.3 / f.Least }

// over returns the crop that fits a pose. Unless the labels show that the animal turns by being mirrored,
// the pose cannot tell that from a half turn, and the crop is mirrored only if wasMirrored.
func (f *framing) over(p pose, size image.Point, wasMirrored bool) view {
	m, mirrored := f.match(p)
	if !f.Mirrors && mirrored != wasMirrored {
		mirrored = wasMirrored
		if m = matchPoses(f.Shape, p); mirrored {
			m = matchPoses(f.Shape.mirrored(), p)
		}
	}
	usual := f.Step * diagonal(size)
	change := 0.0
	if m.shared > 1 {
		change = math.Log(m.scale / usual)
		change = clamp(change-clamp(0.7*change, -steadySize, steadySize), math.Log(f.Least/f.Step/2), math.Log(2*f.Most/f.Step))
	} else if m.shared == 0 {
		m.from = middle(f.Grid)
		m.to = corner(size) / 2
	}
	m.scale = usual * math.Exp(change)
	across := scaled(m.turn, m.scale)
	if mirrored {
		return view{m.apply(0), -across, across * 1i}
	}
	return view{m.apply(0), across, across * 1i}
}

// next returns the crop that fits what a look saw.
func (f *framing) next(l look) view { return f.over(l.pose, l.size, l.view.mirrored()) }

// apart says how much two crops differ: the farthest that a corner moves, as a share of a crop's diagonal.
func (f *framing) apart(a, b view) float64 {
	far, worst := 2*middle(f.Grid), 0.0
	for _, p := range []complex128{0, far, complex(real(far), 0)} {
		worst = max(worst, cmplx.Abs(a.fromImage(b.toImage(p))-p))
	}
	return worst / cmplx.Abs(far)
}
