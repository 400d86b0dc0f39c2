package simd

// The cosine transform keeps constantBits of each cosine, and extraBits between its two passes.
// These are libjpeg's precisions, so its samples are matched exactly.
const (
	constantBits = 13
	extraBits    = 2
	firstShift   = constantBits - extraBits
	secondShift  = constantBits + extraBits + 3
)

// InverseDCT writes the 8x8 samples of a JPEG block, whose coefficients are row by row.
func InverseDCT(dst []uint8, stride int, coefficients *[64]int32) {
	mustHold(dst[8:], 7*stride)
	activeImage.inverseDCT(dst, stride, coefficients)
}

// InverseDCT4 writes a block at half its size, from the 4x4 coefficients of lowest frequency.
func InverseDCT4(dst []uint8, stride int, coefficients *[64]int32) {
	mustHold(dst[4:], 3*stride)
	activeImage.inverseDCT4(dst, stride, coefficients)
}

// Level turns a sample that is centred on zero into a byte.
func Level(v int32) uint8 { return uint8(min(max(v+128, 0), 255)) }

func inverseDCTGo(dst []uint8, stride int, coefficients *[64]int32) {
	var turned, samples [64]int32
	transformColumns(&turned, coefficients, firstShift)
	transformColumns(&samples, &turned, secondShift)
	for y := range 8 {
		row := (*[8]uint8)(dst[y*stride:])
		for x := range row {
			row[x] = Level(samples[8*y+x])
		}
	}
}

// transformColumns writes the inverse cosine transform of each column of in as a row of out,
// by the factorisation of Loeffler, Ligtenberg and Moschytz (1989).
func transformColumns(out, in *[64]int32, shift uint8) {
	shift &= 31
	half := int32(1) << shift >> 1
	for i := range 8 {
		x0, x2, x4, x6 := in[i], in[i+16], in[i+32], in[i+48]
		x1, x3, x5, x7 := in[i+8], in[i+24], in[i+40], in[i+56]
		row := (*[8]int32)(out[8*i:])
		if x1|x2|x3|x4|x5|x6|x7 == 0 {
			v := (x0<<constantBits + half) >> shift
			*row = [8]int32{v, v, v, v, v, v, v, v}
			continue
		}
		e0, e1, e2, e3 := fourPoints(x0, x2, x4, x6, half)
		shared := (x1 + x3 + x5 + x7) * 9633
		p17 := (x1 + x7) * -7373
		p35 := (x3 + x5) * -20995
		p37 := (x3+x7)*-16069 + shared
		p15 := (x1+x5)*-3196 + shared
		o0 := x1*12299 + p17 + p15
		o1 := x3*25172 + p35 + p37
		o2 := x5*16819 + p35 + p15
		o3 := x7*2446 + p17 + p37

		row[0], row[7] = (e0+o0)>>shift, (e0-o0)>>shift
		row[1], row[6] = (e1+o1)>>shift, (e1-o1)>>shift
		row[2], row[5] = (e2+o2)>>shift, (e2-o2)>>shift
		row[3], row[4] = (e3+o3)>>shift, (e3-o3)>>shift
	}
}

// fourPoints is the inverse transform of length four, which is also the even half of that of eight.
// Its results are scaled by constantBits, and have half added.
func fourPoints(x0, x1, x2, x3, half int32) (a, b, c, d int32) {
	sum := (x0+x2)<<constantBits + half
	difference := (x0-x2)<<constantBits + half
	outer := x1*10703 + x3*4433
	inner := x1*4433 - x3*10704
	return sum + outer, difference + inner, difference - inner, sum - outer
}

func inverseDCT4Go(dst []uint8, stride int, c *[64]int32) {
	var t [4][4]int32
	for i := range t {
		t[0][i], t[1][i], t[2][i], t[3][i] = fourPoints(c[i], c[i+8], c[i+16], c[i+24], 1<<(firstShift-1))
	}
	for y := range t {
		r := &t[y]
		r[0], r[1], r[2], r[3] = fourPoints(r[0]>>firstShift, r[1]>>firstShift, r[2]>>firstShift, r[3]>>firstShift, 1<<(secondShift-1))
		row := (*[4]uint8)(dst[y*stride:])
		for x := range row {
			row[x] = Level(r[x] >> secondShift)
		}
	}
}
