package hevc

import "math"

// pair holds two 32-bit numbers as low + high<<32. Sums and multiples of pairs are those of their halves,
// so each pass of a transform does two lines at once.
type pair int64

func pairOf(low, high int) pair { return pair(low + high<<32) }

// rounded returns the halves, each divided by 1<<shift.
func (p pair) rounded(shift int) (low, high int) {
	p += pairOf(1, 1) << ((shift - 1) & 31)
	return int(int32(p)) >> (shift & 31), int(p+1<<31) >> 32 >> (shift & 31)
}

// line is two rows or two columns of a block.
type line [32]pair

// residual gathers a block's coefficients, and adds their inverse transform to its prediction. Between blocks, its lines are zero.
type residual struct {
	columns, rows [16]line
	// lastX and lastY bound the coefficients that are not zero.
	lastX, lastY int

	// A level is multiplied by scale and by its weight in matrix, which covers 1<<repeat places each way, and divided by 1<<shift.
	matrix               *scalingMatrix
	repeat, scale, shift int
}

func clip16(n int) int { return clamp(n, math.MinInt16, math.MaxInt16) }

func (r *residual) put(x, y, level int) {
	weight := r.matrix.weights[y>>(r.repeat&3)&7][x>>(r.repeat&3)&7]
	if x|y == 0 {
		weight = r.matrix.first
	}
	scaled := clip16((level*int(weight)*r.scale>>((r.shift-1)&31) + 1) >> 1)
	r.columns[x>>1&15][y&31] += pair(scaled) << (x & 1 * 32)
	r.lastX = max(r.lastX, x)
	r.lastY = max(r.lastY, y)
}

func (r *residual) reset() {
	for x := range r.lastX/2 + 1 {
		clear(r.columns[x][:r.lastY+1])
	}
	r.lastX = 0
	r.lastY = 0
}

// addUntransformed takes each coefficient, times 1<<up and over 1<<down, as the difference of a sample.
func (r *residual) addUntransformed(out *square, up, down int) {
	for y := range r.lastY + 1 {
		row := out.row(y)
		for x := 0; x <= r.lastX; x += 2 {
			low, high := (r.columns[x/2][y] << up).rounded(down)
			row[x] = out.clip(int(row[x]) + low)
			row[x+1] = out.clip(int(row[x+1]) + high)
		}
	}
	r.reset()
}

// firstShift follows the transform of the columns.
const firstShift = 7

// addTransformed follows 8.6.4.2.
func (r *residual) addTransformed(out *square, sine bool, shift int) {
	if r.lastX|r.lastY == 0 && !sine {
		r.addConstant(out, shift)
		return
	}
	var result line
	for x := 0; x <= r.lastX; x += 2 {
		result.invert(&r.columns[x/2], out.side, r.lastY, sine)
		for y := 0; y < out.side; y += 2 {
			upperLeft, upperRight := result[y&31].rounded(firstShift)
			lowerLeft, lowerRight := result[(y+1)&31].rounded(firstShift)
			rows := &r.rows[y>>1&15]
			rows[x&31] = pairOf(clip16(upperLeft), clip16(lowerLeft))
			rows[(x+1)&31] = pairOf(clip16(upperRight), clip16(lowerRight))
		}
	}
	for y := 0; y < out.side; y += 2 {
		rows := &r.rows[y/2]
		result.invert(rows, out.side, r.lastX, sine)
		clear(rows[:r.lastX|1+1])
		addPairs(out.row(y), out.row(y+1), result[:out.side], shift, out.brightest)
	}
	r.reset()
}

func addPairs(upper, lower []uint16, differences []pair, shift, brightest int) {
	upper = upper[:len(differences)]
	lower = lower[:len(differences)]
	for x, difference := range differences {
		above, below := difference.rounded(shift)
		above += int(upper[x])
		below += int(lower[x])
		if uint(above|below) > uint(brightest) {
			above = clamp(above, 0, brightest)
			below = clamp(below, 0, brightest)
		}
		upper[x] = uint16(above)
		lower[x] = uint16(below)
	}
}

// addConstant is the transform of a block that has only its first coefficient.
func (r *residual) addConstant(out *square, shift int) {
	column, _ := (64 * r.columns[0][0]).rounded(firstShift)
	difference, _ := pair(64 * column).rounded(shift)
	r.columns[0][0] = 0
	for y := range out.side {
		row := out.row(y)
		for x, sample := range row {
			row[x] = out.clip(int(sample) + difference)
		}
	}
}
