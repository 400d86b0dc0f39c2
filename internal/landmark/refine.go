package landmark

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"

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
	// patchGain fills a byte with the values of a normalised patch.
	patchGain = 400
)

var (
	// refineSteps are the pixels between samples: coarse, then fine.
	refineSteps = []float64{2, math.Sqrt2}
	// wobbles are the turns, in radians, by which a part may differ from its body.
	wobbles = []float64{-0.35, 0, 0.35}
)

// template is how a labelled image looks close to each of its points. It holds no picture of the whole.
type template struct {
	Pose pose
	// Patches has, for each point that was placed, a normalised patch for each step and wobble.
	Patches []directions
}

const patchValues = (2*patchRadius + 1) * (2*patchRadius + 1)

// newTemplate samples the patches as if the animal were turned like the reference.
func (m *matcher) newTemplate(grey greyImage, p, reference pose) template {
	t := template{Pose: p, Patches: make([]directions, len(p.At))}
	turn, patch := matchPoses(reference, p).turn, make([]float32, patchValues)
	for k, at := range p.At {
		t.Patches[k].Width = patchValues
		for i := 0; p.has(k) && i < len(refineSteps)*len(wobbles); i++ {
			readSquare(patch, grey, at, turn*cmplx.Rect(refineSteps[i/len(wobbles)], wobbles[i%len(wobbles)]), patchRadius)
			m.normalise(patch)
			for _, v := range patch {
				t.Patches[k].Values = append(t.Patches[k].Values, int8(clamp(math.Round(float64(v)*patchGain), -math.MaxInt8, math.MaxInt8)))
			}
		}
	}
	return t
}

// rankByPose orders the templates by how well their points, moved and turned, cover those of a pose.
func rankByPose(templates []template, p pose) []template {
	misfits, order := make([]float64, len(templates)), make([]int, len(templates))
	for i, t := range templates {
		misfits[i] = matchPoses(p, t.Pose).misfit(math.Pi)
	}
	floats.ArgsortStable(misfits, order)
	ranked := make([]template, len(templates))
	for i, at := range order {
		ranked[i] = templates[at]
	}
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
		m.window = append(m.window, float32(weight(i)/total))
		m.rootWindow = append(m.rootWindow, float32(math.Sqrt(weight(i)/total)))
	}
	return m
}

// offset returns the position of the i-th sample of a square, in reading order, from its centre.
func offset(i, radius int) complex128 {
	return complex(float64(i%(2*radius+1)-radius), float64(i/(2*radius+1)-radius))
}

// readSquare fills a square around a centre. step both spaces and turns the samples.
func readSquare(dst []float32, grey greyImage, centre, step complex128, radius int) {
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
// The level is an index of refineSteps, and turn takes the reference to the pose at hand.
func (m *matcher) refine(grey greyImage, k int, guess, turn complex128, level int, ranked []template) complex128 {
	templates := 0
	for _, t := range ranked {
		for wobble := 0; t.Pose.has(k) && wobble < len(wobbles) && templates < m.templates.Rows; wobble++ {
			row := m.templates.Row(templates)
			for i, v := range t.Patches[k].row(level*len(wobbles) + wobble) {
				row[i] = float32(v) * (1.0 / patchGain)
			}
			templates++
		}
	}
	step := scaled(turn, refineSteps[level])
	if templates == 0 {
		return guess
	}
	side, tried, wide := 2*patchRadius+1, 2*reach+1, 2*(patchRadius+reach)+1
	region := make([]float32, wide*wide)
	readSquare(region, grey, guess, step, patchRadius+reach)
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

	var sum complex128
	var mass float64
	for i := range correlations.Rows {
		var weight float64
		for _, match := range correlations.Row(i) {
			weight += float64(match)
		}
		weight *= math.Exp(-squared(offset(i, reach)) / (2 * drift * drift))
		sum += scaled(offset(i, reach), weight)
		mass += weight
	}
	return guess + step*scaled(sum, 1/mass)
}
