package al

import (
	"cmp"
	"math"
	"slices"
)

// Best returns the indices of the k highest scores that are open, best first.
// Ties fall in an order drawn from the seed. It asks open only about scores that would enter.
func Best(scores []float32, k int, seed uint64, open func(i int) bool) []int {
	if k <= 0 {
		return nil
	}
	order := func(a, b int) int {
		if scores[a] != scores[b] {
			return cmp.Compare(scores[b], scores[a])
		}
		return cmp.Compare(shuffled(a, seed), shuffled(b, seed))
	}
	var kept []int
	bar := float32(math.Inf(-1))
	last := -1
	trim := func() {
		slices.SortFunc(kept, order)
		kept = kept[:min(k, len(kept))]
	}
	for i, score := range scores {
		if score < bar || last >= 0 && order(i, last) > 0 || !open(i) {
			continue
		}
		if kept = append(kept, i); len(kept) == 2*k {
			trim()
			last = kept[k-1]
			bar = scores[last]
		}
	}
	trim()
	return kept
}

// shuffled hashes an index, with the mixing step of SplitMix64.
func shuffled(i int, seed uint64) uint64 {
	z := (uint64(i)+1)*0x9e3779b97f4a7c15 + seed*0xd1342543de82ef95
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Any leaves every index open.
func Any(int) bool { return true }
