package imagefile

import (
	"image"

	"github.com/kovidgoyal/imaging"
)

// orientation is the EXIF tag, 1 to 8, that says how stored pixels are turned upright.
type orientation int

const upright orientation = 1

// size turns a stored size into an upright one, and back.
func (o orientation) size(s image.Point) image.Point {
	if o >= 5 {
		return image.Pt(s.Y, s.X)
	}
	return s
}

func (o orientation) apply(img *image.NRGBA) *image.NRGBA {
	if o == upright {
		return img
	}
	turns := [...]func(image.Image) image.Image{
		2: imaging.FlipH, 3: imaging.Rotate180, 4: imaging.FlipV, 5: imaging.Transpose,
		6: imaging.Rotate270, 7: imaging.Transverse, 8: imaging.Rotate90,
	}
	return imaging.AsNRGBA(turns[o](img))
}
