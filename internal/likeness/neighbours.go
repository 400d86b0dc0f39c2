package likeness

import (
	"context"
	"slices"

	"labeler/internal/al"
)

const (
	// kept is how many neighbours each row keeps.
	kept = 10
	// The codes are sorted in this many ways, each starting at another bit.
	sortings = 32
	// Each row is compared with at least leastReach rows on either side of it in each sorting,
	// and with more for as long as all the comparisons stay within the budget.
	leastReach       = 8
	comparisonBudget = 1 << 27
	// rowBits of a sorting key hold the row.
	rowBits = 26
)

// neighbours are the nearest rows found so far, the nearest first.
type neighbours struct {
	rows      [kept]int32
	distances [kept]uint16
	count     uint8
}

// limit is the distance from which a row is of no interest.
func (n *neighbours) limit() int {
	if n.count < kept {
		return codeBits + 1
	}
	return int(n.distances[kept-1])
}

func (n *neighbours) add(row int32, distance int) {
	if slices.Contains(n.rows[:n.count], row) {
		return
	}
	n.count = min(n.count+1, kept)
	at := int(n.count) - 1
	for ; at > 0 && int(n.distances[at-1]) > distance; at-- {
		n.rows[at] = n.rows[at-1]
		n.distances[at] = n.distances[at-1]
	}
	n.rows[at] = row
	n.distances[at] = uint16(distance)
}

// nearest finds each code's neighbours, in a time of order n log n. Codes that differ in few bits
// are all but sure to share the first bits of some sorting. A small pool is searched exhaustively.
func nearest(ctx context.Context, codes []code) ([]neighbours, error) {
	n := len(codes)
	passes := sortings
	reach := max(leastReach, comparisonBudget/(2*sortings*max(1, n)))
	if 2*sortings*reach >= n {
		passes = 1
		reach = n
	}
	found := make([]neighbours, n)
	keys := make([]uint64, n)
	sorted := make([]code, n)
	rowAt := func(position int) int32 { return int32(keys[position] & (1<<rowBits - 1)) }
	for pass := 0; pass < passes && ctx.Err() == nil; pass++ {
		for row := range codes {
			keys[row] = codes[row].from(pass*codeBits/sortings)>>rowBits<<rowBits | uint64(row)
		}
		slices.Sort(keys)
		for position := range sorted {
			sorted[position] = codes[rowAt(position)]
		}
		al.Parallel(n, 512, func(lo, hi int) {
			for position := lo; position < hi; position++ {
				own := &found[rowAt(position)]
				limit := own.limit()
				compare := func(other int) {
					if distance := sorted[position].distance(&sorted[other]); distance < limit {
						own.add(rowAt(other), distance)
						limit = own.limit()
					}
				}
				// Outwards, so that each of many equal codes keeps those beside it, and all are chained together.
				for step := 1; step <= reach; step++ {
					if position-step >= 0 {
						compare(position - step)
					}
					if position+step < n {
						compare(position + step)
					}
				}
			}
		})
	}
	return found, ctx.Err()
}
