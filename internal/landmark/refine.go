package landmark

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"labeler/internal/simd"
)

const (
	// A patch has patchRadius samples each side of its centre, and is tried up to reach samples from the guess.
	patchRadius = 8
	reach       = 6
	// drift is how far a guess is expected to be out, in samples.
	drift = 3.5
	// temperature turns a correlation into a weight: a match better by this much counts e times as much.
	temperature = 0.05
	// flatness, in grey levels, keeps noise on an even surface from looking like a pattern.
	flatness     = 4.0
	maxTemplates = 12
)

var (
	// refineSteps are the pixels between samples: coarse, then fine.
	refineSteps = []float64{2, math.Sqrt2}
	// wobbles are the turns, in radians, by which a part may differ from its body.
	wobbles = []float64{-0.35, 0, 0.35}
)

// template is a labelled image as a stage saw it.
type template struct {
	Grey greyImage
	Pose pose
}

// likeness is a template seen from the image at hand.
type likeness struct {
	template
	// turn is the unit rotation that takes the image's pose to the template's, and misfit what then remains.
	turn   complex128
	misfit float64
}

// rankByPose orders the templates by how well their points, moved and turned, cover those of a pose.
func rankByPose(templates []template, p pose) []likeness {
	ranked := make([]likeness, len(templates))
	for i, t := range templates {
		m := matchPoses(p, t.Pose)
		ranked[i] = likeness{t, m.turn, m.misfit(math.Pi)}
	}
	slices.SortStableFunc(ranked, func(a, b likeness) int { return cmp.Compare(a.misfit, b.misfit) })
	return ranked
}

// matcher compares patches by their correlation under a Gaussian window.
type matcher struct {
	window, rootWindow []float32
	patches, templates simd.Matrix
	packed             simd.Packed
}

func newMatcher() *matcher {
	side, tried := 2*patchRadius+1, 2*reach+1
	m := &matcher{patches: simd.NewMatrix(tried*tried, side*side), templates: simd.NewMatrix(maxTemplates*len(wobbles), side*side)}
	var total float64
	weight := func(i int) float64 {
		return math.Exp(-2 * squared(offset(i, patchRadius)) / float64(patchRadius*patchRadius))
	}
	for i := range side * side {
		total += weight(i)
	}
	for i := range side * side {
		m.window, m.rootWindow = append(m.window, float32(weight(i)/total)), append(m.rootWindow, float32(math.Sqrt(weight(i)/total)))
	}
	return m
}

// offset returns the position of the i-th sample of a square, in reading order, from its centre.
func offset(i, radius int) complex128 {
	return complex(float64(i%(2*radius+1)-radius), float64(i/(2*radius+1)-radius))
}

// sample fills a square around a centre. step both spaces and turns the samples.
func sample(dst []float32, grey greyImage, centre, step complex128, radius int) {
	for i := range dst {
		dst[i] = grey.at(centre + step*offset(i, radius))
	}
}

func (m *matcher) normalise(patch []float32) {
	mean := simd.Dot(patch, m.window)
	for i, root := range m.rootWindow {
		patch[i] = (patch[i] - mean) * root
	}
	simd.Scale(patch, float32(1/math.Sqrt(float64(simd.Dot(patch, patch))+flatness*flatness)), patch)
}

// refine moves point k towards where the image looks as the examples do around theirs.
func (m *matcher) refine(grey greyImage, k int, guess complex128, step float64, ranked []likeness) complex128 {
	templates := 0
	for _, e := range ranked {
		if !e.Pose.has(k) || templates == m.templates.Rows {
			continue
		}
		for _, wobble := range wobbles {
			sample(m.templates.Row(templates), e.Grey, e.Pose.At[k], e.turn*cmplx.Rect(step, wobble), patchRadius)
			m.normalise(m.templates.Row(templates))
			templates++
		}
	}
	if templates == 0 {
		return guess
	}
	side, tried, wide := 2*patchRadius+1, 2*reach+1, 2*(patchRadius+reach)+1
	region := make([]float32, wide*wide)
	sample(region, grey, guess, complex(step, 0), patchRadius+reach)
	for i := range m.patches.Rows {
		for y := range side {
			copy(m.patches.Row(i)[y*side:][:side], region[(i/tried+y)*wide+i%tried:])
		}
		m.normalise(m.patches.Row(i))
	}
	correlations := simd.NewMatrix(m.patches.Rows, templates)
	m.packed.Set(m.templates.RowRange(0, templates))
	simd.Mul(correlations, m.patches, &m.packed, nil)
	simd.Scale(correlations.Data, float32(1/temperature), correlations.Data)
	simd.Exp(correlations.Data)

	var sum, mass complex128
	for i := range correlations.Rows {
		var weight float64
		for _, match := range correlations.Row(i) {
			weight += float64(match)
		}
		weight *= math.Exp(-squared(offset(i, reach)) / (2 * drift * drift))
		sum, mass = sum+offset(i, reach)*complex(step*weight, 0), mass+complex(weight, 0)
	}
	return guess + sum/mass
}
