package al

import (
	"iter"
	"math/rand/v2"
	"slices"
)

// Reference says over which images the change of outputs is averaged ([L] 4.2).
// The zero value takes every candidate, which is exact.
type Reference struct {
	// Size limits the set to a random subset of the candidates ([L] eq. 6).
	Size int
	// Centroids takes Size k-means centroids in place of that subset.
	Centroids bool
}

// choose returns the working set, and the reference images' indices in it.
func (r Reference) choose(candidates Matrix, seed uint64) (Matrix, []int) {
	n := candidates.Rows
	switch {
	case r.Size == 0 || r.Size >= n:
		return candidates, Sequence(0, n)
	case r.Centroids:
		work := candidates.resized(n+r.Size, candidates.Cols)
		work.Slice(n, work.Rows).set(Centroids(candidates, r.Size, seed))
		return work, Sequence(n, work.Rows)
	}
	return candidates, Sample(n, r.Size, seed)
}

// Sequence returns the indices from lo up to hi.
func Sequence(lo, hi int) []int {
	indices := make([]int, hi-lo)
	for i := range indices {
		indices[i] = lo + i
	}
	return indices
}

// Sample returns size distinct indices below n, or all if there are fewer, drawn
// uniformly and sorted. It takes time in proportion to size (Floyd's method).
func Sample(n, size int, seed uint64) []int {
	if size >= n {
		return Sequence(0, n)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	taken := make(map[int]bool, size)
	sample := make([]int, 0, size)
	for last := n - size; last < n; last++ {
		i := random.IntN(last + 1)
		if taken[i] {
			i = last
		}
		taken[i] = true
		sample = append(sample, i)
	}
	slices.Sort(sample)
	return sample
}

// Tour yields every index below n once, scattered, from a position on. With each comes the position at which to take it up again.
func Tour(n, position int) iter.Seq2[int, int] {
	// A prime step beyond any pool's size reaches every index.
	const step = 2_654_435_761
	return func(yield func(next, index int) bool) {
		for visited := range n {
			at := (position%n + visited) % n
			if !yield((at+1)%n, int(uint64(at)*step%uint64(n))) {
				return
			}
		}
	}
}
