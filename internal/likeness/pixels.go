package likeness

import (
	"image"
	"math"
)

const (
	thumbnailSide = 32
	oversampling  = 4
	// tolerance is the most grey levels by which any cell of a copy differs. Saving and shrinking a photo stay under it.
	tolerance = 4
)

// thumbnail is a picture in grey, so small that compression hardly changes it.
type thumbnail [thumbnailSide * thumbnailSide]uint8

func thumbnailOf(small *image.NRGBA) *thumbnail {
	var t thumbnail
	for i := range t {
		const pixels = oversampling * oversampling
		sum := 0
		for j := range pixels {
			c := small.NRGBAAt(i%thumbnailSide*oversampling+j%oversampling, i/thumbnailSide*oversampling+j/oversampling)
			sum += 299*int(c.R) + 587*int(c.G) + 114*int(c.B)
		}
		t[i] = uint8((sum + 500*pixels) / (1000 * pixels))
	}
	return &t
}

func (t *thumbnail) moments() (mean, spread float64) {
	var squares float64
	for _, grey := range t {
		mean += float64(grey) / float64(len(t))
		squares += float64(grey) * float64(grey) / float64(len(t))
	}
	return mean, math.Sqrt(max(1, squares-mean*mean))
}

// matches reports whether two pictures agree everywhere, but for brightness and contrast. Either may be nil.
func (t *thumbnail) matches(other *thumbnail) bool {
	if t == nil || other == nil {
		return false
	}
	mean, spread := t.moments()
	otherMean, otherSpread := other.moments()
	allowed := tolerance / max(spread, otherSpread)
	for i := range t {
		if math.Abs((float64(t[i])-mean)/spread-(float64(other[i])-otherMean)/otherSpread) > allowed {
			return false
		}
	}
	return true
}
