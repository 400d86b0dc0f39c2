package likeness

const (
	// A centre is the majority of a sample of this many codes.
	centreSample = 64
	refinements  = 3
)

// arrange puts rows with similar codes next to each other, by halving them again and again
// around two centres. Of each two halves, the one that is more like the row before them comes first.
func arrange(rows []int32, codes []code, before *code) {
	if len(rows) < 2 {
		return
	}
	sample := make([]int32, 0, centreSample)
	for i := range min(len(rows), centreSample) {
		sample = append(sample, rows[i*len(rows)/min(len(rows), centreSample)])
	}
	first := farthest(sample, codes, &codes[sample[0]])
	second := farthest(sample, codes, &first)
	for range refinements {
		if cut := divide(sample, codes, &first, &second); cut > 0 && cut < len(sample) && len(sample) > 4 {
			first = majority(sample[:cut], codes)
			second = majority(sample[cut:], codes)
		}
	}
	if before != nil && before.distance(&second) < before.distance(&first) {
		first, second = second, first
	}
	cut := divide(rows, codes, &first, &second)
	if cut == 0 || cut == len(rows) {
		cut = len(rows) / 2
	}
	arrange(rows[:cut], codes, before)
	arrange(rows[cut:], codes, &codes[rows[cut-1]])
}

func farthest(rows []int32, codes []code, from *code) code {
	far := *from
	for _, row := range rows {
		if from.distance(&codes[row]) > from.distance(&far) {
			far = codes[row]
		}
	}
	return far
}

// divide moves to the front the rows that are nearer to the first centre, and counts them.
func divide(rows []int32, codes []code, first, second *code) (cut int) {
	for i, row := range rows {
		if first.distance(&codes[row]) <= second.distance(&codes[row]) {
			rows[i] = rows[cut]
			rows[cut] = row
			cut++
		}
	}
	return cut
}

// majority takes at most centreSample rows. It counts the votes for 64 bits at once, with a word for each binary
// digit of the counts. They start so high that a majority carries into the last digit.
func majority(rows []int32, codes []code) (centre code) {
	const digits = 8
	start := uint64(1<<(digits-1) - (len(rows)/2 + 1))
	for word := range centre {
		var counts [digits]uint64
		for digit := range counts {
			counts[digit] = -(start >> digit & 1)
		}
		for _, row := range rows {
			carry := codes[row][word]
			for digit := range counts {
				both := counts[digit] & carry
				counts[digit] ^= carry
				carry = both
			}
		}
		centre[word] = counts[digits-1]
	}
	return centre
}
