package foreground

import (
	"context"
	"image"

	"labeler/internal/imagefile"
	"labeler/internal/stats"
)

const (
	// clipSide is the longest side at which the frames of a clip are compared.
	clipSide = 448
	// The light of two frames is compared in a grid of so many areas a side.
	lightSide = 4
	// An area is lit otherwise if a colour's logarithm moves by this, and a frame if this share of its areas is.
	otherLight      = 0.2
	otherLightShare = 0.85
)

// Liveliest returns the frame of a clip that differs most from the others, which are its background. They are of one size.
func Liveliest(ctx context.Context, frames []*image.NRGBA) (*image.NRGBA, error) {
	frames, err := afterWaking(ctx, frames)
	if err != nil {
		return nil, err
	}
	size := frames[0].Rect.Size()
	if longest := max(size.X, size.Y); longest > clipSide {
		size = size.Mul(clipSide).Div(longest)
	}
	if len(frames) <= leastRank || min(size.X, size.Y) < cellSide {
		return frames[0], nil
	}
	cells := make([]grid, len(frames))
	for i, frame := range frames {
		small, err := imagefile.FromPixels(frame).Resized(ctx, size.X, size.Y)
		if err != nil {
			return nil, err
		}
		cells[i] = pixelCells(small)
	}
	r := newReferences(cells)
	novelty := make([][]float32, len(frames))
	for own, frame := range cells {
		// An animal may linger for much of a clip, so a cell is usual only if half of the frames show it.
		novelty[own] = r.novelty(frame, own, len(frames)/2)
	}
	unrest := clipUnrest(r, novelty)
	best := 0
	var most float32
	for i, values := range novelty {
		scaleByUnrest(values, unrest)
		if score := highestSquare(r, values); score > most {
			best = i
			most = score
		}
	}
	return frames[best], nil
}

// afterWaking drops the first frames for as long as the light changes all over the picture. Many cameras
// begin with a title card, or before their exposure has settled, and such a frame differs more than any animal.
func afterWaking(ctx context.Context, frames []*image.NRGBA) ([]*image.NRGBA, error) {
	most := len(frames) / 4
	var before *image.NRGBA
	for i, frame := range frames[:most+1] {
		light, err := imagefile.FromPixels(frame).Resized(ctx, lightSide, lightSide)
		if err != nil {
			return nil, err
		}
		if i > 0 && !litOtherwise(before, light) {
			return frames[i-1:], nil
		}
		before = light
	}
	return frames[most:], nil
}

// litOtherwise compares two frames that have a pixel for each area.
func litOtherwise(a, b *image.NRGBA) bool {
	changed := 0
	for area := range lightSide * lightSide {
		var most float32
		for channel := 4 * area; channel < 4*area+3; channel++ {
			change := logarithms[a.Pix[channel]] - logarithms[b.Pix[channel]]
			most = max(most, change, -change)
		}
		if most > otherLight {
			changed++
		}
	}
	return float64(changed) > otherLightShare*lightSide*lightSide
}

// clipUnrest returns the novelty that each cell shows as a matter of course, given that of each frame.
func clipUnrest(r *references, novelty [][]float32) []float32 {
	unrest := make([]float32, len(novelty[0]))
	seen := make([]float32, len(novelty))
	for cell := range unrest {
		for i := range novelty {
			seen[i] = novelty[i][cell]
		}
		unrest[cell] = stats.Median(seen)
		if r.mayHoldPrint(cell) {
			// A clock's slower digits differ in only a few of the frames.
			unrest[cell] = highest(seen, leastRank)
		}
	}
	return unrest
}

// highestSquare returns the greatest sum of a cell and those around it, since an animal is in one place.
func highestSquare(r *references, values []float32) (most float32) {
	for cell := range values {
		var sum float32
		for _, shift := range around {
			sum += values[r.shifted(cell, shift)]
		}
		most = max(most, sum)
	}
	return most
}
