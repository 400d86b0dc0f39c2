package landmark

import (
	"image"
	"math"
	"math/rand/v2"

	"labeler/internal/encoder"
)

const (
	// A cell predicts split×split values of each point's map, since its features know where in the cell a part is.
	split    = 2
	subcells = split * split
	// mapStep is the distance between a map's values, and bumpWidth the standard deviation of a target.
	mapStep   = encoder.PatchSize / split
	bumpWidth = 7.0
	// A sample keeps each cell whose bump is above touched, and about backgroundCells of the others.
	touched         = 0.03
	backgroundCells = 80
)

// sample is the cells that one view of a labelled image teaches with.
type sample struct {
	// pose is in pixels of the view. Points from answered on were not asked, and teach nothing.
	pose     pose
	answered int
	grid     image.Point
	cells    directions
	// places holds each cell's position in the grid, and claims its random claim to be one of a head's centres.
	places []image.Point
	claims []float64
}

func newSample(s *sight, inImage pose, answered int, random *rand.Rand) *sample {
	l := &sample{pose: inImage.moved(s.view.fromImage), answered: answered, grid: s.grid, cells: directions{Width: s.cells.Width}}
	bumps := make([]float32, subcells*len(l.pose.At))
	for cell := range s.cells.count() {
		place := image.Pt(cell%s.grid.X, cell/s.grid.X)
		highest := l.bumps(bumps, place)
		if highest > touched || random.IntN(s.cells.count()) < backgroundCells {
			l.cells.Values = append(l.cells.Values, s.cells.row(cell)...)
			l.places = append(l.places, place)
			// The highest claims are a weighted sample, which favours the cells at the points.
			l.claims = append(l.claims, math.Log(random.Float64())/(highest+0.05))
		}
	}
	return l
}

// bumps writes what a cell should predict, and returns the highest value.
func (l *sample) bumps(dst []float32, place image.Point) (highest float64) {
	clear(dst)
	for k, at := range l.pose.At {
		for sub := range subcells {
			z := squared(mapPosition(split*place.X+sub%split, split*place.Y+sub/split)-at) / (bumpWidth * bumpWidth)
			// The far tail would only fill the products with slow denormal numbers.
			if z < 25 && l.pose.has(k) {
				dst[k*subcells+sub] = float32(math.Exp(-z / 2))
				highest = max(highest, float64(dst[k*subcells+sub]))
			}
		}
	}
	return highest
}
