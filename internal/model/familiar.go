package model

import (
	"slices"
	"sync"

	"labeler/internal/al"
	"labeler/internal/simd"
)

const (
	// falseAlarms is the share of items like the pool's that may be called unfamiliar.
	falseAlarms = 0.05
	// sameSubject is how many of a pool item's nearest are taken for other shots of the same
	// subject. A new item has no such twins in the pool, so they are left out of the threshold.
	sameSubject = 4
	// itemsPerTwin leaves out fewer of a small pool, where the nearest few are unlike already, and nothing would be flagged.
	itemsPerTwin = 50
	// thresholdRows is the number of pool items from which the threshold is found.
	thresholdRows = 2048
)

// familiarity tells items that are unlike all of a pool, by their highest cosine to any of it.
type familiarity struct {
	Features features `json:"features"`
	// Known has the features of a sample of the pool.
	Known     al.Matrix `json:"known"`
	Threshold float32   `json:"threshold"`

	indexOnce sync.Once
	index     *al.Neighbours
}

func (p *Pool) fitFamiliarity() *familiarity {
	f := &familiarity{Features: features{{p.token(centred), 1}}}
	if words, ok := p.wordsView(); ok && words.Missing == 0 {
		f.Features = append(f.Features, weightedBlock{blockID{centred, words.Name}, 1})
	}
	f.Known = f.Features.of(p.batch(p.sample))
	twins := min(sameSubject, f.Known.Rows/itemsPerTwin)
	// Each of the pool's items finds itself first.
	cosines := f.cosines(f.Known.Gather(al.Sample(f.Known.Rows, thresholdRows, 0)), 1+twins+1)
	slices.Sort(cosines)
	if len(cosines) > 0 {
		f.Threshold = cosines[int(falseAlarms*float64(len(cosines)))]
	}
	return f
}

// cosines returns each row's cosine to its rank-th nearest known item, or to the farthest if there are fewer.
func (f *familiarity) cosines(x al.Matrix, rank int) []float32 {
	f.indexOnce.Do(func() { f.index = al.NewNeighbours(f.Known) })
	cosines := make([]float32, x.Rows)
	for i, nearest := range f.index.Nearest(x, rank) {
		if len(nearest) > 0 {
			cosines[i] = simd.Dot(x.Row(i), f.Known.Row(nearest[len(nearest)-1]))
		}
	}
	return cosines
}

func (f *familiarity) unfamiliar(items batch, count int) []bool {
	flags := make([]bool, count)
	if f == nil {
		return flags
	}
	for i, cosine := range f.cosines(f.Features.of(items), 1) {
		flags[i] = cosine < f.Threshold
	}
	return flags
}
