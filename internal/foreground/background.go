package foreground

import (
	"image"
	"slices"

	"labeler/internal/stats"
)

const (
	// framesPerRank sets how many references must be like a cell for it to be usual: one in so many, and two at least.
	// An animal that lingers is in a few of them itself.
	framesPerRank = 28
	leastRank     = 2
	// commonEvery is the like for a cell to be common, as the scene behind a frequent subject is.
	commonEvery = 3
	// pixelReferences is the most frames whose pixels are kept.
	pixelReferences = 64
	// stampShare is the share of the height, at the top and at the bottom, in which cameras print the time.
	stampShare = 0.15
	// stampReach is how many cells to either side of changing print are taken to be print too.
	stampReach = 2
	// leastUnrest keeps a scene in which nothing ever moves from making an event of noise.
	leastUnrest = 0.01
)

// sways lets a patch match its neighbours, since plants sway and cameras creep.
var sways = []image.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}

// background is what one camera usually sees, by day or by night.
type background struct {
	patches, pixels *references
	// unrest is the most novelty that each cell of pixels shows as a matter of course: leaves, water, a clock.
	unrest []float32
	// stamp is the novelty that a patch owes to what the camera prints on it.
	stamp []float32
	// places gives each reference's place, by its path.
	places map[string]int
}

// sample is one reference frame.
type sample struct {
	path            string
	patches, pixels grid
}

func newBackground(samples []sample) *background {
	b := &background{places: map[string]int{}}
	var patches, pixels []grid
	for i, s := range samples {
		b.places[s.path] = i
		patches = append(patches, s.patches)
		if i < pixelReferences {
			pixels = append(pixels, s.pixels)
		}
	}
	b.patches = newReferences(patches)
	b.pixels = newReferences(pixels)
	// The second highest leaves out one passing animal.
	b.unrest = usualNovelty(b.pixels, pixels, 2)
	b.stamp = usualNovelty(b.patches, patches, len(patches)/4, sways...)
	typical := stats.Median(b.stamp)
	for cell, usual := range b.stamp {
		b.stamp[cell] = 0
		if b.patches.mayHoldPrint(cell) {
			b.stamp[cell] = max(usual-typical, 0)
		}
	}
	return b
}

func rankAmong(r *references) int { return max(r.frames/framesPerRank, leastRank) }

// usualNovelty takes each cell's rank-th highest novelty over the references themselves.
func usualNovelty(r *references, frames []grid, rank int, shifts ...image.Point) []float32 {
	seen := make([][]float32, r.size.X*r.size.Y)
	for own, frame := range frames {
		for cell, novelty := range r.novelty(frame, own, rankAmong(r), shifts...) {
			seen[cell] = append(seen[cell], novelty)
		}
	}
	measured := make([]float32, len(seen))
	for cell := range seen {
		measured[cell] = highest(seen[cell], rank)
	}
	usual := slices.Clone(measured)
	for cell := range usual {
		for x := -stampReach; x <= stampReach && r.mayHoldPrint(cell); x++ {
			usual[cell] = max(usual[cell], measured[r.shifted(cell, image.Pt(x, 0))])
		}
	}
	return usual
}

func (r *references) mayHoldPrint(cell int) bool {
	y := cell / r.size.X
	return float64(min(y, r.size.Y-1-y)) < stampShare*float64(r.size.Y)
}

// noveltyMap says how unusual each cell of a frame is.
type noveltyMap struct {
	size   image.Point
	values []float32
}

func (b *background) place(path string, r *references) int {
	if place, ok := b.places[path]; ok && place < r.frames {
		return place
	}
	return notAReference
}

// patchNovelty runs from 0 to 1, and is low where rank references are alike. It is blurred a little, since an animal spans patches and noise does not.
func (b *background) patchNovelty(path string, frame grid, rank int) noveltyMap {
	sharp := b.patches.novelty(frame, b.place(path, b.patches), rank, sways...)
	for cell := range sharp {
		sharp[cell] = max(sharp[cell]-b.stamp[cell], 0)
	}
	blurred := make([]float32, len(sharp))
	for cell, novelty := range sharp {
		blurred[cell] = novelty / 2
		for _, shift := range around {
			blurred[cell] += sharp[b.patches.shifted(cell, shift)] / float32(2*len(around))
		}
	}
	return noveltyMap{frame.size, blurred}
}

var around = []image.Point{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {0, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}

// pixelNovelty is in units of what is to be expected, of each cell and in this frame's light.
func (b *background) pixelNovelty(path string, frame grid) noveltyMap {
	values := b.pixels.novelty(frame, b.place(path, b.pixels), rankAmong(b.pixels))
	scaleByUnrest(values, b.unrest)
	return noveltyMap{frame.size, values}
}

func scaleByUnrest(novelty, unrest []float32) {
	typical := stats.Median(novelty)
	for cell := range novelty {
		novelty[cell] /= unrest[cell] + typical + leastUnrest
	}
}

// bytes is about the memory that the background takes.
func (b *background) bytes(width int) int {
	cells := func(r *references) int { return r.size.X * r.size.Y * r.frames }
	return cells(b.patches)*width + cells(b.pixels)*3*cellSide*cellSide
}
