package likeness

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"labeler/internal/al"
	"labeler/internal/question"
	"labeler/internal/simd"
)

// Distances are 1 - cosine, between class tokens.
const (
	// farthestCopy is the distance beyond which no two images are near-duplicates, and farthestCode the like for their codes.
	farthestCopy = 0.1
	farthestCode = 80
	// Two images stand apart from the crowd if their distance is under this share of each one's distance to its crowdRank-th neighbour.
	apart     = 0.3
	crowdRank = 8
	// Within a crowd, such as dozens of copies of one photo, images this near have their pixels compared.
	nearInCrowd = 0.03
)

// item is what the rule needs to know of a row.
type item struct {
	question.Image
	// fixed says that it shares its background with many others: it is a fixed camera's, or a video's.
	fixed bool
}

// pair is two rows that may be near-duplicates.
type pair struct {
	a, b     int32
	distance float32
	// share is the distance as a share of that to the crowd.
	share float32
}

// candidates returns the pairs that lie within farthestCopy, those that stand furthest apart from their crowd first.
func candidates(ctx context.Context, found []neighbours, view al.View) ([]pair, error) {
	crowd := make([]float32, len(found))
	var pairs []pair
	var mu sync.Mutex
	al.Parallel(len(found), 1024, func(lo, hi int) {
		var near []pair
		for row := lo; row < hi && ctx.Err() == nil; row++ {
			crowd[row] = 1
			own := &found[row]
			if own.count == 0 || own.distances[0] > farthestCode {
				continue
			}
			vector := view.Row(row)
			distances := make([]float32, own.count)
			for i, other := range own.rows[:own.count] {
				if distances[i] = cosineDistance(vector, view.Row(int(other))); distances[i] <= farthestCopy {
					near = append(near, pair{a: min(int32(row), other), b: max(int32(row), other), distance: distances[i]})
				}
			}
			if slices.Sort(distances); len(distances) >= crowdRank {
				crowd[row] = distances[crowdRank-1]
			}
		}
		mu.Lock()
		defer mu.Unlock()
		pairs = append(pairs, near...)
	})
	for i := range pairs {
		p := &pairs[i]
		p.share = (p.distance + 1e-6) / (min(crowd[p.a], crowd[p.b]) + 1e-6)
	}
	slices.SortFunc(pairs, func(p, q pair) int { return cmp.Or(cmp.Compare(p.share, q.share), int(p.a-q.a), int(p.b-q.b)) })
	return slices.CompactFunc(pairs, func(p, q pair) bool { return p.a == q.a && p.b == q.b }), ctx.Err()
}

func cosineDistance(x, y []float32) float32 {
	lengths := math.Sqrt(float64(simd.Dot(x, x)) * float64(simd.Dot(y, y)))
	return max(0, 1-simd.Dot(x, y)/float32(lengths+1e-30))
}

type verdict int

const (
	distinct verdict = iota
	duplicate
	// askPixels leaves it to the pictures themselves.
	askPixels
)

// judge is the rule. To the encoder, two frames of a fixed camera can be as close as a photo and
// its copy though only one holds a bird. So they must be one exposure, and agree pixel for pixel.
func judge(p pair, a, b item) verdict {
	timed := !a.CapturedAt.IsZero() && !b.CapturedAt.IsZero()
	twoExposures := timed && (!a.CapturedAt.Equal(b.CapturedAt) || a.Sequence != b.Sequence && a.Sequence*b.Sequence != 0)
	switch {
	case a.Missing || b.Missing || a.Source == b.Source:
		return distinct
	case (a.fixed || b.fixed) && twoExposures:
		return distinct
	case a.fixed || b.fixed:
		return askPixels
	case p.share <= apart:
		return duplicate
	case p.distance <= nearInCrowd && !twoExposures:
		return askPixels
	}
	return distinct
}
