package imagefile

import (
	"bytes"
	"image"
	"math/bits"

	"labeler/internal/imagefile/hevc"
)

// The codes of ITU-T H.273 that are not read as BT.601.
const (
	identityMatrix = 0
	bt709Matrix    = 1
	bt2020Matrix   = 9
)

var heicRatios = map[image.Point]image.YCbCrSubsampleRatio{
	{0, 0}: image.YCbCrSubsampleRatio444, {1, 0}: image.YCbCrSubsampleRatio422, {1, 1}: image.YCbCrSubsampleRatio420,
}

// heicColours converts an area of a picture to 8-bit RGB. Reduced, it has chroma for every pixel.
func heicColours(picture *hevc.Picture, area image.Rectangle, by int) *image.NRGBA {
	planes, colours := picture.Planes, picture.Colours
	img := &image.YCbCr{Rect: image.Rectangle{Max: reducedSize(area.Size(), image.Pt(by, by))}}
	img.Y, img.YStride = meanSamples(&planes[0], area, by, colours.FullRange)
	if len(planes) == 1 {
		img.Cb = bytes.Repeat([]uint8{128}, img.YStride)
		img.Cr = img.Cb
	} else {
		img.Cb, img.CStride = meanSamples(&planes[1], area, by, false)
		img.Cr, _ = meanSamples(&planes[2], area, by, false)
		if by == 1 {
			img.SubsampleRatio = heicRatios[planes[1].Shift]
		}
		if colours.HasMatrix && colours.Matrix == identityMatrix && planes[1].Shift.X == 0 {
			return fromGreenBlueRed(img)
		}
	}
	weights, ok := map[int]lumaWeights{bt709Matrix: bt709, bt2020Matrix: bt2020}[colours.Matrix]
	if !ok {
		weights = bt601
	}
	return fromYCbCr(img, newColourMatrix(weights, colours.FullRange))
}

func fromGreenBlueRed(planes *image.YCbCr) *image.NRGBA {
	out := image.NewNRGBA(planes.Rect)
	for i, green := range planes.Y {
		copy(out.Pix[4*i:], []uint8{planes.Cr[i], green, planes.Cb[i], 255})
	}
	return out
}

// meanSamples returns, in 8 bits, the plane's mean over each square of luma of side by, and the length of a row.
// With fullRange, the brightest level stays the brightest. Otherwise the added bits are a fraction, as in video.
func meanSamples(plane *hevc.Plane, area image.Rectangle, by int, fullRange bool) ([]uint8, int) {
	area = plane.Samples(area)
	step := image.Pt(max(by>>plane.Shift.X, 1), max(by>>plane.Shift.Y, 1))
	size := reducedSize(area.Size(), step)
	level := levelScale{factor: 1 << 24 >> (plane.Depth - 8), shift: 24 + bits.TrailingZeros(uint(step.X*step.Y))}
	if fullRange {
		level.factor = 255 << 24 / (1<<plane.Depth - 1)
	}
	out := make([]uint8, size.X*size.Y)
	sums := make([]uint32, size.X*step.X)
	// The last row and column are repeated to fill their squares.
	rowAt := func(y int) []uint16 { return plane.Row(min(area.Min.Y+y, area.Max.Y-1))[area.Min.X:area.Max.X] }
	for y := range size.Y {
		if step.X == 1 && step.Y == 1 {
			level.convert(out[y*size.X:], rowAt(y))
			continue
		}
		clear(sums)
		for i := range step.Y {
			addRow(sums, rowAt(y*step.Y+i))
		}
		for x := area.Dx(); x < len(sums); x++ {
			sums[x] = sums[x-1]
		}
		level.convertSums(out[y*size.X:][:size.X], sums, step.X)
	}
	return out, size.X
}

func addRow(sums []uint32, samples []uint16) {
	sums = sums[:len(samples)]
	for x, sample := range samples {
		sums[x] += uint32(sample)
	}
}

// levelScale turns a sum of samples into an 8-bit level.
type levelScale struct{ factor, shift int }

func (s levelScale) of(sum int) uint8 {
	return uint8(min((sum*s.factor>>((s.shift-1)&63)+1)>>1, 255))
}

func (s levelScale) convert(out []uint8, samples []uint16) {
	out = out[:len(samples)]
	for x, sample := range samples {
		out[x] = s.of(int(sample))
	}
}

func (s levelScale) convertSums(out []uint8, sums []uint32, step int) {
	for x := range out {
		total := 0
		for _, sum := range sums[x*step:][:step] {
			total += int(sum)
		}
		out[x] = s.of(total)
	}
}
