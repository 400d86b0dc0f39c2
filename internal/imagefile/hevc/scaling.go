package hevc

// scalingMatrix weighs a block's coefficients. A block larger than 8 x 8 repeats each weight, and has its own first one.
type scalingMatrix struct {
	weights [8][8]uint8
	first   uint8
}

// scalingLists has a matrix for each size of block from 4 x 4, and each component.
// The last three of a size are for blocks predicted from other pictures.
type scalingLists [4][6]scalingMatrix

const flatWeight = 16

// defaultWeights are in diagonal order (table 7-6).
var defaultWeights = [64]uint8{
	16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 17, 16, 17, 16, 17, 18, 17, 18, 18, 17, 18, 21, 19, 20, 21, 20, 19, 21, 24, 22, 22, 24,
	24, 22, 22, 24, 25, 25, 27, 30, 27, 25, 25, 29, 31, 35, 35, 31, 29, 36, 41, 44, 41, 36, 47, 54, 54, 47, 65, 70, 65, 88, 88, 115,
}

var flatMatrix = newScalingMatrix(3, func(int) uint8 { return flatWeight })

var defaultScaling = func() (lists *scalingLists) {
	lists = new(scalingLists)
	sloped := newScalingMatrix(3, func(i int) uint8 { return defaultWeights[i] })
	for i := range lists[0] {
		lists[0][i] = flatMatrix
		for size := 1; size < len(lists); size++ {
			lists[size][i] = sloped
		}
	}
	return lists
}()

func newScalingMatrix(log2 int, weight func(i int) uint8) (m scalingMatrix) {
	for i, at := range scans[log2][diagonal].places[:1<<(2*log2)] {
		m.weights[at.y][at.x] = weight(i)
	}
	m.first = m.weights[0][0]
	return m
}

// readScalingLists follows 7.3.4.
func readScalingLists(r *bitReader) *scalingLists {
	lists := *defaultScaling
	for size := range lists {
		step := 1
		if size == 3 {
			// The largest blocks have lists for luma alone.
			step = 3
			copy(lists[3][1:3], lists[2][1:3])
		}
		for i := 0; i < len(lists[size]); i += step {
			if r.flag() {
				lists[size][i] = readScalingMatrix(r, size)
			} else {
				lists[size][i] = lists[size][i-step*r.upTo(i/step)]
			}
		}
	}
	return &lists
}

func readScalingMatrix(r *bitReader, size int) scalingMatrix {
	weight := uint8(8)
	if size > 1 {
		weight += uint8(r.signed(-7, 247))
	}
	first := weight
	m := newScalingMatrix(min(size+2, 3), func(int) uint8 {
		weight += uint8(r.signed(-128, 127))
		return weight
	})
	if size > 1 {
		m.first = first
	}
	return m
}
