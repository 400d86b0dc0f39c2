package hevc

// The orders in which coefficients are coded.
const (
	diagonal = iota
	horizontal
	vertical
)

type place struct{ x, y uint8 }

// scan is an order of the places in a square (6.5.3 to 6.5.5).
type scan struct {
	places [64]place
	// index is by row and column.
	index [8][8]uint8
}

// scans are by the base-2 logarithm of the side, and by order.
var scans = func() (all [4][3]scan) {
	for log2 := range all {
		side := 1 << log2
		i := 0
		for sum := range 2*side - 1 {
			for x := max(0, sum-side+1); x <= min(sum, side-1); x++ {
				all[log2][diagonal].set(i, x, sum-x)
				all[log2][horizontal].set(i, i%side, i/side)
				all[log2][vertical].set(i, i/side, i%side)
				i++
			}
		}
	}
	return all
}()

func (s *scan) set(i, x, y int) {
	s.places[i] = place{uint8(x), uint8(y)}
	s.index[y][x] = uint8(i)
}

// wholeBlock is the pattern of a 4 x 4 block, which is one group of coefficients.
const wholeBlock = 4

// significanceContexts picks the context that says whether a coefficient is not zero (9.3.4.2.5). It is by order, pattern and
// index in the group. A pattern has 1 if the group to the right has coefficients, and 2 if the one below has.
var significanceContexts = func() (all [3][wholeBlock + 1][16]uint8) {
	inWholeBlock := [4][4]uint8{{0, 1, 4, 5}, {2, 3, 4, 5}, {6, 6, 8, 8}, {7, 7, 8, 8}}
	for order := range all {
		for i, at := range scans[2][order].places[:16] {
			all[order][0][i] = 2 - min((at.x+at.y+1)/2, 2)
			all[order][1][i] = 2 - min(at.y, 2)
			all[order][2][i] = 2 - min(at.x, 2)
			all[order][3][i] = 2
			all[order][wholeBlock][i] = inWholeBlock[at.y][at.x]
		}
	}
	return all
}()
