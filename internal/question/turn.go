package question

import (
	"image"
	"math"
	"slices"
)

// Turn says that an item's orientation has changed, and with it the place of everything in its picture.
type Turn struct {
	Image ImageID
	// LastLabel is the last label, of any item, from before the turn.
	LastLabel LabelID
	// From and To are as in EXIF.
	From, To int
	// Width and Height are those of the upright item before the turn.
	Width, Height int
}

// mirroring is how an orientation sets stored pixels upright: mirrored across and down, and then transposed.
type mirroring struct{ across, down, transposed bool }

func mirroringOf(orientation int) mirroring {
	return mirroring{
		across:     slices.Contains([]int{2, 3, 7, 8}, orientation),
		down:       slices.Contains([]int{3, 4, 6, 7}, orientation),
		transposed: orientation >= 5,
	}
}

// Point returns where a point of the picture now lies.
func (t Turn) Point(p Point) Point {
	if p.Hidden {
		return p
	}
	from := mirroringOf(t.From)
	to := mirroringOf(t.To)
	size := Point{X: float64(t.Width), Y: float64(t.Height)}
	if from.transposed {
		p.X, p.Y = p.Y, p.X
		size.X, size.Y = size.Y, size.X
	}
	if from.across != to.across {
		p.X = mirrored(p.X, size.X)
	}
	if from.down != to.down {
		p.Y = mirrored(p.Y, size.Y)
	}
	if to.transposed {
		p.X, p.Y = p.Y, p.X
	}
	return p
}

// mirrored drops the digits that subtraction would add to an export.
func mirrored(value, length float64) float64 { return math.Round((length-value)*1e9) / 1e9 }

// Box returns where an area of the picture now lies.
func (t Turn) Box(box image.Rectangle) image.Rectangle {
	a := t.Point(Point{X: float64(box.Min.X), Y: float64(box.Min.Y)})
	b := t.Point(Point{X: float64(box.Max.X), Y: float64(box.Max.Y)})
	return image.Rect(int(a.X), int(a.Y), int(b.X), int(b.Y))
}

// Answers returns a copy of answers with their points turned.
func (t Turn) Answers(answers Answers) Answers {
	turned := slices.Clone(answers)
	for i := range turned {
		turned[i].Points = slices.Clone(turned[i].Points)
		for j, point := range turned[i].Points {
			turned[i].Points[j] = t.Point(point)
		}
	}
	return turned
}
