package labelfile

import (
	"image"
	"math"

	"labeler/internal/question"
)

// box is an object's area as a file gives it: in pixels, or in fractions of the image.
type box struct{ left, top, width, height float64 }

// newBox returns nil if the numbers make no box.
func newBox(left, top, width, height float64) *box {
	if !(width > 0 && height > 0) || math.IsNaN(left+top) {
		return nil
	}
	return &box{left, top, width, height}
}

func boxOfCorners(left, top, right, bottom float64) *box {
	return newBox(left, top, right-left, bottom-top)
}

func boxAround(x, y, width, height float64) *box {
	return newBox(x-width/2, y-height/2, width, height)
}

// inPixels takes a box that lies within the first pixel or so to be in fractions.
func (b box) inPixels(whole question.Image) box {
	if b.left+b.width > 1.5 || b.top+b.height > 1.5 {
		return b
	}
	width := float64(whole.Width)
	height := float64(whole.Height)
	return box{b.left * width, b.top * height, b.width * width, b.height * height}
}

func (b box) lacks(p question.Point) bool {
	return p.X < b.left || p.X > b.left+b.width || p.Y < b.top || p.Y > b.top+b.height
}

// overlap is the area that two boxes share, over the area that they cover.
func (b box) overlap(r image.Rectangle) float64 {
	width := min(b.left+b.width, float64(r.Max.X)) - max(b.left, float64(r.Min.X))
	height := min(b.top+b.height, float64(r.Max.Y)) - max(b.top, float64(r.Min.Y))
	shared := max(0, width) * max(0, height)
	return shared / (b.width*b.height + float64(r.Dx()*r.Dy()) - shared)
}
