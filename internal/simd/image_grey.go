package simd

// SubLevels is the number of steps in one grey level of [Luma], enough to measure strong blur.
// The kernels in this file take such values, in rows that start stride apart.
const SubLevels = 16

// Luma sets each value of dst to the brightness of an RGBA pixel.
func Luma(dst []int16, pixels []uint8) {
	mustHold(pixels, 4*len(dst))
	imageKernelsFor(len(dst)).luma(dst, pixels)
}

// Halve sets dst[x] to the mean of the 2x2 square whose corner is src[2x].
func Halve(dst, src []int16, stride int) {
	mustHold(src[stride:], 2*len(dst))
	imageKernelsFor(len(dst)).halve(dst, src, stride)
}

// Median sets dst[x] to the median of the 3x3 square whose corner is src[x].
func Median(dst, src []int16, stride int) {
	mustHold(src[2*stride:], len(dst)+2)
	imageKernelsFor(len(dst)).median(dst, src, stride)
}

// Derivatives gives the sizes of the gradient and of the Laplacian in the 3x3 square whose corner is src[x].
func Derivatives(gradient, laplacian, src []int16, stride int) {
	mustHold(laplacian, len(gradient))
	mustHold(src[2*stride:], len(gradient)+2)
	imageKernelsFor(len(gradient)).derivatives(gradient, laplacian, src, stride)
}

// CountApart counts the places where x and y differ by at least a distance.
func CountApart(x, y []int16, distance int32) int32 {
	n := whole(len(x))
	return activeImage.countApart(x[:n], y[:n], distance) + countApartGo(x[n:], y[n:], distance)
}

func lumaGo(dst []int16, pixels []uint8) {
	for x := range dst {
		p := pixels[4*x:][:3]
		dst[x] = int16((77*uint32(p[0]) + 150*uint32(p[1]) + 29*uint32(p[2])) / (256 / SubLevels))
	}
}

func halveGo(dst, src []int16, stride int) {
	below := src[stride:]
	for x := range dst {
		dst[x] = (src[2*x] + src[2*x+1] + below[2*x] + below[2*x+1] + 2) >> 2
	}
}

// medianGo sorts each column. The median of nine is then the middle one of the largest low, the middle middle and the smallest high.
func medianGo(dst, src []int16, stride int) {
	type column struct{ low, middle, high int32 }
	n := len(dst) + 2
	upper, own, lower := src[:n], src[stride:][:n], src[2*stride:][:n]
	sorted := func(x int) column {
		a, b, c := int32(upper[x]), int32(own[x]), int32(lower[x])
		return column{min(a, b, c), middle(a, b, c), max(a, b, c)}
	}
	a, b := sorted(0), sorted(1)
	for x := range dst {
		c := sorted(x + 2)
		dst[x] = int16(middle(max(a.low, b.low, c.low), middle(a.middle, b.middle, c.middle), min(a.high, b.high, c.high)))
		a, b = b, c
	}
}

func middle(a, b, c int32) int32 { return max(min(a, b), min(max(a, b), c)) }

// magnitude has no branch, which noise would make unpredictable.
func magnitude(v int32) int32 { return (v ^ v>>31) - v>>31 }

func derivativesGo(gradient, laplacian, src []int16, stride int) {
	n := len(gradient)
	laplacian = laplacian[:n]
	upper, rights, lower := src[1:][:n], src[stride+2:][:n], src[2*stride+1:][:n]
	left, centre := int32(src[stride]), int32(src[stride+1])
	for x := range gradient {
		above, right, below := int32(upper[x]), int32(rights[x]), int32(lower[x])
		gradient[x] = int16((magnitude(right-left) + magnitude(below-above)) >> 1)
		laplacian[x] = int16(magnitude(left+right+above+below-4*centre) >> 2)
		left, centre = centre, right
	}
}

func countApartGo(x, y []int16, distance int32) (count int32) {
	y = y[:len(x)]
	for i, v := range x {
		count -= (distance - 1 - magnitude(int32(v)-int32(y[i]))) >> 31
	}
	return count
}
