package results

import (
	"iter"

	"labeler/internal/sampling"
	"labeler/internal/stats"
)

// Grouping divides the images of a survey, which it names by their positions.
type Grouping struct {
	// Groups counts the groups, and GroupOf gives each image's.
	Groups  int
	GroupOf []int32
	// Events lists the images of each event, which all lie in one group. If it is nil, images are counted.
	Events [][]int32
}

// units yields what is counted: each event, or each image alone.
func (g Grouping) units() iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		for _, event := range g.Events {
			if !yield(event) {
				return
			}
		}
		alone := make([]int32, 1)
		for position := 0; g.Events == nil && position < len(g.GroupOf); position++ {
			if alone[0] = int32(position); !yield(alone) {
				return
			}
		}
	}
}

// Estimates holds, by group, a count for each live class, or one mean. A mean of nothing is NaN.
type Estimates [][]stats.Band

// Estimate returns the results of each group.
func (s *Survey) Estimate(design sampling.Design, grouping Grouping) Estimates {
	if s.question.Traits().HasClasses {
		return s.counts(design, grouping)
	}
	return s.means(design, grouping)
}

// strata holds a T for each part of a group that has audits of its own: each batch, and the images without features.
type strata[T any] struct {
	batches sampling.Batches
	// byGroup has nil for a stratum without images.
	byGroup [][]*T
}

func newStrata[T any](batches sampling.Batches, groups int) strata[T] {
	s := strata[T]{batches: batches, byGroup: make([][]*T, groups)}
	for group := range s.byGroup {
		s.byGroup[group] = make([]*T, batches.Len()+1)
	}
	return s
}

func (s strata[T]) of(group int32, it *item) *T {
	index := s.batches.Len()
	if !it.unseen {
		index = s.batches.Of(it.image)
	}
	if s.byGroup[group][index] == nil {
		s.byGroup[group][index] = new(T)
	}
	return s.byGroup[group][index]
}

// unlabelledFor returns how many unlabelled images an image speaks for.
func unlabelledFor(design sampling.Design, it *item) float64 {
	if !it.audit {
		return 0
	}
	return design.Unlabelled(it.image)
}
