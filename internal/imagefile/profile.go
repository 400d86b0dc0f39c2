package imagefile

import (
	"bytes"
	"image"
	"image/color"
	"sync"

	"github.com/kovidgoyal/imaging"
	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// toSRGB converts img by an ICC profile for the given colour space. As in browsers,
// a profile that is damaged or meant for another space is ignored: ok is then false.
func toSRGB(img image.Image, profile []byte, space icc.ColorSpace) (converted image.Image, ok bool) {
	parsed, err := icc.DecodeProfile(bytes.NewReader(profile))
	if err != nil || parsed.Header.DataColorSpace != space || parsed.IsSRGB() {
		return img, false
	}
	if converted, err = imaging.ConvertToSRGB(parsed, imaging.Relative, true, img); err != nil {
		return img, false
	}
	return converted, true
}

// convertInks applies the profile of a CMYK or grey image, which must be done before it becomes RGB.
func convertInks(img image.Image, profile []byte) image.Image {
	switch img.(type) {
	case *image.CMYK:
		img, _ = toSRGB(img, profile, icc.ColorSpaceCMYK)
	case *image.Gray:
		img, _ = toSRGB(img, profile, icc.ColorSpaceGray)
	}
	return img
}

// latticeStep is the distance between the colours for which a profile is evaluated exactly.
const (
	latticeStep = 5
	latticeSide = 255/latticeStep + 2 // one spare, so that 255 has a neighbour
	maxLattices = 16
)

// lattices remembers, for each profile met, the sRGB value of each lattice colour: nil if none changes.
// A camera writes the same profile into every photo, and a look-up is many times cheaper than the profile.
var lattices = struct {
	sync.Mutex
	of map[string]*image.NRGBA
}{of: map[string]*image.NRGBA{}}

func latticeFor(profile []byte) *image.NRGBA {
	lattices.Lock()
	defer lattices.Unlock()
	if lattice, ok := lattices.of[string(profile)]; ok {
		return lattice
	}
	level := func(i int) uint16 { return uint16(min(i*latticeStep, 255) * 0x101) }
	colours := image.NewNRGBA64(image.Rect(0, 0, latticeSide, latticeSide*latticeSide))
	for y := range colours.Rect.Dy() {
		for x := range latticeSide {
			colours.SetNRGBA64(x, y, color.NRGBA64{level(x), level(y % latticeSide), level(y / latticeSide), 0xffff})
		}
	}
	var lattice *image.NRGBA
	if converted, ok := toSRGB(colours, profile, icc.ColorSpaceRGB); ok {
		lattice = imaging.Clone(converted)
	}
	if len(lattices.of) == maxLattices {
		clear(lattices.of)
	}
	lattices.of[string(profile)] = lattice
	return lattice
}

// convertColours applies an RGB profile in place, by tetrahedral interpolation in its lattice.
func convertColours(img *image.NRGBA, profile []byte) {
	if len(profile) == 0 {
		return
	}
	lattice := latticeFor(profile)
	if lattice == nil {
		return
	}
	const red, green, blue = 4, 4 * latticeSide, 4 * latticeSide * latticeSide
	for p := img.Pix; len(p) >= 4; p = p[4:] {
		r, g, b := int32(p[0]), int32(p[1]), int32(p[2])
		// Each channel's remainder and stride share a number, so that sorting the one sorts the other.
		x, y, z := r%latticeStep<<16|red, g%latticeStep<<16|green, b%latticeStep<<16|blue
		first, last := max(x, y, z), min(x, y, z)
		second := x + y + z - first - last
		c0 := lattice.Pix[r/latticeStep*red+g/latticeStep*green+b/latticeStep*blue:]
		c1, c2, c3 := c0[first&0xffff:], c0[(first+second)&0xffff:], c0[red+green+blue:]
		w0, w1, w2, w3 := latticeStep-first>>16, first>>16-second>>16, second>>16-last>>16, last>>16
		for i := range 3 {
			p[i] = uint8((w0*int32(c0[i]) + w1*int32(c1[i]) + w2*int32(c2[i]) + w3*int32(c3[i]) + latticeStep/2) / latticeStep)
		}
	}
}
