// Package landmark places named points on an image, from a few labelled ones, and tracks them through a film.
//
// A kernel regression maps each cell of the encoder's dense features to a bump at every point (head.go),
// and the points' usual layout picks among each map's peaks (layout.go, belief.go). That is done on the whole
// image to find the animal, and again on a crop that is turned and scaled to fit it (framing.go, search.go).
// Matching pixels against the labelled images settles where in its cell a point lies (refine.go).
//
// Positions inside the package are complex numbers, x + iy.
package landmark

import (
	"context"
	"image"
	"math"
	"math/cmplx"

	"labeler/internal/encoder"
	"labeler/internal/imagefile"
)

// view takes a pixel of the encoder's input to one of the full-size image: origin + x·across + y·down.
type view struct{ origin, across, down complex128 }

// wholeView shows all of an image on a grid of cells.
func wholeView(size, grid image.Point) view {
	input := grid.Mul(encoder.PatchSize)
	return view{
		across: complex(float64(size.X)/float64(input.X), 0),
		down:   complex(0, float64(size.Y)/float64(input.Y)),
	}
}

func (v view) toImage(p complex128) complex128 {
	return v.origin + scaled(v.across, real(p)) + scaled(v.down, imag(p))
}

func (v view) fromImage(p complex128) complex128 {
	p -= v.origin
	area := cross(v.across, v.down)
	return complex(cross(p, v.down)/area, cross(v.across, p)/area)
}

func (v view) mirrored() bool { return cross(v.across, v.down) < 0 }

// step returns the image's pixels in one of the view's.
func (v view) step() float64 { return math.Sqrt(math.Abs(cross(v.across, v.down))) }

// turned returns the view multiplied by a rotation and scale, about one of its own points.
func (v view) turned(about, by complex128) view {
	fixed := v.toImage(about)
	return view{fixed + (v.origin-fixed)*by, v.across * by, v.down * by}
}

// flipped returns the view with left and right exchanged about one of its own points.
func (v view) flipped(about complex128) view {
	return view{v.origin + scaled(v.across, 2*real(about)), -v.across, v.down}
}

func (v view) shifted(by complex128) view { return view{v.toImage(by), v.across, v.down} }

// middle returns the centre of a grid of cells, in pixels.
func middle(grid image.Point) complex128 { return corner(grid) * encoder.PatchSize / 2 }

func corner(size image.Point) complex128 { return complex(float64(size.X), float64(size.Y)) }

func diagonal(size image.Point) float64 { return cmplx.Abs(corner(size)) }

func cross(a, b complex128) float64 { return real(a)*imag(b) - imag(a)*real(b) }

func scaled(p complex128, by float64) complex128 { return complex(real(p)*by, imag(p)*by) }

func squared(p complex128) float64 { return real(p)*real(p) + imag(p)*imag(p) }

func clamp(x, low, high float64) float64 {
	if x > high {
		return high
	} else if x >= low {
		return x
	}
	return low
}

// scene is an image's pixels, which may be fewer than those of its full size.
type scene struct {
	pixels *image.NRGBA
	size   image.Point
}

// detailed returns the size at which an image has a diagonal of at most detail pixels.
func detailed(size image.Point, detail float64) image.Point {
	shrink := min(1, detail/diagonal(size))
	return image.Pt(int(math.Ceil(float64(size.X)*shrink)), int(math.Ceil(float64(size.Y)*shrink)))
}

func sceneOf(ctx context.Context, picture *imagefile.Picture, detail float64) (scene, error) {
	size := image.Pt(picture.Width, picture.Height)
	wanted := detailed(size, detail)
	pixels, err := picture.Resized(ctx, wanted.X, wanted.Y)
	return scene{pixels, size}, err
}

// render draws what a view shows, repeating the image's edge outwards.
func (s scene) render(v view, grid image.Point) *image.NRGBA {
	out := image.NewNRGBA(image.Rectangle{Max: grid.Mul(encoder.PatchSize)})
	have := s.pixels.Rect.Size()
	toPixels := func(p complex128) complex128 {
		return complex(real(p)*float64(have.X)/float64(s.size.X), imag(p)*float64(have.Y)/float64(s.size.Y))
	}
	v = view{toPixels(v.origin) - (0.5 + 0.5i), toPixels(v.across), toPixels(v.down)}
	// A view that shrinks the image averages several samples for each pixel.
	samples := int(clamp(math.Round(v.step()), 1, 4))
	var offsets []complex128
	for i := range samples * samples {
		offsets = append(offsets, v.toImage(scaled(complex(float64(i%samples)+0.5, float64(i/samples)+0.5), 1/float64(samples))))
	}
	weight := uint32(len(offsets)) << 16
	for y := range out.Rect.Dy() {
		row := out.Pix[y*out.Stride:][:out.Stride]
		for x := range out.Rect.Dx() {
			at := scaled(v.across, float64(x)) + scaled(v.down, float64(y))
			sum := [3]uint32{weight / 2, weight / 2, weight / 2}
			for _, offset := range offsets {
				addSample(&sum, s.pixels, at+offset)
			}
			*(*[4]uint8)(row[4*x:]) = [4]uint8{uint8(sum[0] / weight), uint8(sum[1] / weight), uint8(sum[2] / weight), 0xff}
		}
	}
	return out
}

// addSample adds the colour between four pixels, times 2¹⁶.
func addSample(sum *[3]uint32, img *image.NRGBA, at complex128) {
	lastX, lastY := img.Rect.Max.X-1, img.Rect.Max.Y-1
	x := int(clamp(real(at), 0, float64(lastX)) * 256)
	y := int(clamp(imag(at), 0, float64(lastY)) * 256)
	across, down := uint32(x&255), uint32(y&255)
	upper := y>>8*img.Stride + x>>8*4
	lower := upper + min(1, lastY-y>>8)*img.Stride
	right := 4 * min(1, lastX-x>>8)
	a, b := (*[3]uint8)(img.Pix[upper:]), (*[3]uint8)(img.Pix[upper+right:])
	c, d := (*[3]uint8)(img.Pix[lower:]), (*[3]uint8)(img.Pix[lower+right:])
	for i := range sum {
		sum[i] += (uint32(a[i])*(256-across)+uint32(b[i])*across)*(256-down) + (uint32(c[i])*(256-across)+uint32(d[i])*across)*down
	}
}
