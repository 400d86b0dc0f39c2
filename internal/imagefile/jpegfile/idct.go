package jpegfile

// block holds 8x8 coefficients or samples, row by row.
type block [64]int32

// The transform keeps constantBits of each cosine, and extraBits between its two passes.
// These are libjpeg's precisions, so its samples are matched exactly.
const (
	constantBits = 13
	extraBits    = 2
)

// inverse turns coefficients into samples centred on zero, in place.
func (b *block) inverse() {
	var turned block
	transformColumns(&turned, b, constantBits-extraBits)
	transformColumns(b, &turned, constantBits+extraBits+3)
}

// transformColumns writes the inverse cosine transform of each column of in as a row of out,
// by the factorisation of Loeffler, Ligtenberg and Moschytz (1989).
func transformColumns(out, in *block, shift uint8) {
	shift &= 31
	half := int32(1) << shift >> 1
	for i := range 8 {
		x0, x1, x2, x3, x4, x5, x6, x7 := in[i], in[i+8], in[i+16], in[i+24], in[i+32], in[i+40], in[i+48], in[i+56]
		row := (*[8]int32)(out[8*i:])
		if x1|x2|x3|x4|x5|x6|x7 == 0 {
			v := (x0<<constantBits + half) >> shift
			*row = [8]int32{v, v, v, v, v, v, v, v}
			continue
		}
		e0, e1, e2, e3 := fourPoints(x0<<constantBits+half, x2, x4<<constantBits, x6)
		shared := (x1 + x3 + x5 + x7) * 9633
		p17, p35 := (x1+x7)*-7373, (x3+x5)*-20995
		p37, p15 := shared-(x3+x7)*16069, shared-(x1+x5)*3196
		o0, o1, o2, o3 := x1*12299+p17+p15, x3*25172+p35+p37, x5*16819+p35+p15, x7*2446+p17+p37

		row[0], row[7] = (e0+o0)>>shift, (e0-o0)>>shift
		row[1], row[6] = (e1+o1)>>shift, (e1-o1)>>shift
		row[2], row[5] = (e2+o2)>>shift, (e2-o2)>>shift
		row[3], row[4] = (e3+o3)>>shift, (e3-o3)>>shift
	}
}

// level turns a centred sample into a byte.
func level(v int32) uint8 {
	if v += 128; uint32(v) > 255 {
		return uint8(^v >> 31)
	}
	return uint8(v)
}

// fourPoints is the inverse transform of length four, which is also the even half of that of eight.
// x0 and x2 come scaled by constantBits.
func fourPoints(x0, x1, x2, x3 int32) (a, b, c, d int32) {
	outer, inner := x1*10703+x3*4433, x1*4433-x3*10704
	return x0 + x2 + outer, x0 - x2 + inner, x0 - x2 - inner, x0 + x2 - outer
}

// store writes the samples as bytes.
func (b *block) store(out []uint8, stride int) {
	for y := range 8 {
		row := (*[8]uint8)(out[y*stride:])
		for x := range row {
			row[x] = level(b[8*y+x])
		}
	}
}

// storeReduced writes 4x4 or 2x2 samples straight from the coefficients of lowest frequency.
func (b *block) storeReduced(out []uint8, stride, side int) {
	const first, second = constantBits - extraBits, constantBits + extraBits + 3
	var t [4][4]int32
	for i := range 4 {
		t[0][i], t[1][i], t[2][i], t[3][i] = fourPoints(b[i]<<constantBits+1<<(first-1), b[i+8], b[i+16]<<constantBits, b[i+24])
	}
	for y := range t {
		r := &t[y]
		r[0], r[1], r[2], r[3] = fourPoints(r[0]>>first<<constantBits+1<<(second-1), r[1]>>first, r[2]>>first<<constantBits, r[3]>>first)
		if side == 4 {
			row := (*[4]uint8)(out[y*stride:])
			row[0], row[1], row[2], row[3] = level(r[0]>>second), level(r[1]>>second), level(r[2]>>second), level(r[3]>>second)
		} else if y&1 == 1 {
			above, row := &t[y-1], (*[2]uint8)(out[y/2*stride:])
			row[0], row[1] = level((above[0]+above[1]+r[0]+r[1])>>(second+2)), level((above[2]+above[3]+r[2]+r[3])>>(second+2))
		}
	}
}
