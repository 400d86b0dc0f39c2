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
		sum, difference := (x0+x4)<<constantBits+half, (x0-x4)<<constantBits+half
		rotation := (x2 + x6) * 4433
		outer, inner := rotation+x2*6270, rotation-x6*15137
		e0, e1, e2, e3 := sum+outer, difference+inner, difference-inner, sum-outer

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

// store writes the samples as bytes, each the mean of a square whose side is reduction: 1, 2 or 4.
func (b *block) store(out []uint8, stride, reduction int) {
	side := 8
	for ; reduction > 1; reduction /= 2 {
		side /= 2
		for y := range side {
			upper, lower := (*[8]int32)(b[16*y:]), (*[8]int32)(b[16*y+8:])
			for x := range side {
				b[(8*y+x)&63] = (upper[2*x&7] + upper[(2*x+1)&7] + lower[2*x&7] + lower[(2*x+1)&7] + 1 + int32(x&1)) >> 2
			}
		}
	}
	for y := range side {
		row := out[y*stride:][:side]
		for x := range row {
			row[x] = level(b[(8*y+x)&63])
		}
	}
}
