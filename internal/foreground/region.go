package foreground

import (
	"image"
	"slices"

	"labeler/internal/stats"
)

const (
	// clearPatchLead is how far a patch's novelty must stand above the frame's median for it to be something.
	clearPatchLead = 0.25
	// clearPixelNovelty is the like for a cell of pixels.
	clearPixelNovelty = 2.5
	// clearSubjectLead is the like for a subject, which is measured against what most frames show.
	clearSubjectLead = 0.3
	// detailShare is the share of a subject's area under which a region is only a detail beside it.
	detailShare = 1.0 / 3
	// smallArea is one patch and its neighbours, in patches.
	smallArea = 9
)

// Region is where a frame differs most from its background, in shares of its width and height.
type Region struct {
	Left, Top, Right, Bottom float32
	// Clear says that it stands out enough to be pointed at. Every frame has a most novel place, an empty one too.
	Clear bool
}

// RegionOf reads a RegionView.
func RegionOf(view []float32) Region {
	return Region{Left: view[0], Top: view[1], Right: view[2], Bottom: view[3], Clear: view[4] > 0}
}

func (r Region) view() []float32 {
	view := []float32{r.Left, r.Top, r.Right, r.Bottom, 0}
	if r.Clear {
		view[4] = 1
	}
	return view
}

// In returns the region's pixels in a picture of that size.
func (r Region) In(width, height int) image.Rectangle {
	w, h := float32(width), float32(height)
	return image.Rect(int(r.Left*w), int(r.Top*h), int(r.Right*w+0.5), int(r.Bottom*h+0.5))
}

// findRegion trusts the patches where they see something, and otherwise looks for something smaller.
func findRegion(patches, pixels noveltyMap, input image.Point) Region {
	small := slices.Max(pixels.values) >= clearPixelNovelty
	region := patches.peak()
	region.Clear = patches.lead() >= clearPatchLead
	if !small {
		return region
	}
	fine := pixels.peak()
	// The cells of pixels overhang the image.
	across, down := float32(pixels.size.X*cellSide)/float32(input.X), float32(pixels.size.Y*cellSide)/float32(input.Y)
	fine = Region{fine.Left * across, fine.Top * down, min(fine.Right*across, 1), min(fine.Bottom*down, 1), true}
	if !region.Clear || patches.isSmall(region) {
		return fine
	}
	return region
}

// worthShowing checks a clear region against the frame's subject. One that is often there is hardly novel, so the most
// novel place may be its fin, or a bubble. A part gives way to the whole subject, and a detail elsewhere is not shown.
func worthShowing(region Region, uncommon noveltyMap) Region {
	subject := uncommon.peak()
	if uncommon.lead() < clearSubjectLead || uncommon.isSmall(subject) || region.area() >= detailShare*subject.area() {
		return region
	}
	subject.Clear = region.Left < subject.Right && subject.Left < region.Right && region.Top < subject.Bottom && subject.Top < region.Bottom
	return subject
}

// lead is how far the most novel cell stands above the median.
func (m noveltyMap) lead() float32 { return slices.Max(m.values) - stats.Median(m.values) }

func (m noveltyMap) isSmall(r Region) bool { return r.area()*float32(len(m.values)) < smallArea+0.5 }

func (r Region) area() float32 { return (r.Right - r.Left) * (r.Bottom - r.Top) }

// peak bounds the cells that are joined to the most novel one, and are at least halfway to it from the median.
func (m noveltyMap) peak() Region {
	size := m.size
	top := slices.Max(m.values)
	least := (top + stats.Median(m.values)) / 2
	start := slices.Index(m.values, top)
	found := []image.Point{{start % size.X, start / size.X}}
	seen := map[image.Point]bool{found[0]: true}
	var bounds image.Rectangle
	for i := 0; i < len(found); i++ {
		bounds = bounds.Union(image.Rectangle{found[i], found[i].Add(image.Pt(1, 1))})
		for _, shift := range around {
			next := found[i].Add(shift)
			if next.In(image.Rectangle{Max: size}) && !seen[next] && m.values[next.Y*size.X+next.X] >= least {
				seen[next] = true
				found = append(found, next)
			}
		}
	}
	w, h := float32(size.X), float32(size.Y)
	return Region{Left: float32(bounds.Min.X) / w, Top: float32(bounds.Min.Y) / h, Right: float32(bounds.Max.X) / w, Bottom: float32(bounds.Max.Y) / h}
}
