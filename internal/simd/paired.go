package simd

const (
	// pairedWords is the number of words that a paired format serves with two multiplications.
	pairedWords = 3
	// PairedInputs divides the number of inputs of the weights that [PackWeights] can pair.
	PairedInputs = pairedWords * 4 * block

	signBits = 0x8080_8080
)

// pair readies a panel of rounded weights, which begins with the line that its sums start from.
// It flips the sign bits of each first word, so that adding it cancels an input's offset.
func pair(lines []uint32, depth int) {
	starts := lines[:panel]
	clear(starts)
	for step := 1; step < depth; step += pairedWords {
		first, second, third := lines[step*panel:][:panel], lines[(step+1)*panel:][:panel], lines[(step+2)*panel:][:panel]
		for j := range starts {
			// This is what the kernel sums for inputs of zero.
			starts[j] -= uint32(dotBytes(second[j]^signBits, first[j]) + dotBytes(signBits, third[j]))
			first[j] ^= signBits
		}
	}
}

// pairSumsGo ends each row with the sum of the products of its first and second words of three.
func pairSumsGo(a []uint32, stride, rows, depth int) {
	for i := range rows {
		row, sum := a[i*stride:][:depth+trailer], int32(0)
		for step := 0; step < depth; step += pairedWords {
			sum += dotBytes(row[step], row[step+1]^signBits)
		}
		row[depth+1] = uint32(sum)
	}
}

// sumPaired adds the paired products of a row of inputs to the first word of a panel's column.
func sumPaired(row, column []uint32) int32 {
	sum := int32(column[0])
	for step := 0; step < len(row); step += pairedWords {
		first, second, third := column[(step+1)*panel], column[(step+2)*panel], column[(step+3)*panel]
		sum += dotBytes(addBytes(row[step], second), addBytes(row[step+1], first)) + dotBytes(row[step+2], third)
	}
	return sum
}

func dotBytes(unsigned, signed uint32) int32 {
	return int32(uint8(unsigned))*int32(int8(signed)) +
		int32(uint8(unsigned>>8))*int32(int8(signed>>8)) +
		int32(uint8(unsigned>>16))*int32(int8(signed>>16)) +
		int32(unsigned>>24)*int32(int8(signed>>24))
}

// addBytes carries nothing from one byte to the next.
func addBytes(a, b uint32) uint32 { return (a&^signBits + b&^signBits) ^ (a^b)&signBits }
