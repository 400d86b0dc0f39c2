package model

import (
	"labeler/internal/al"
	"labeler/internal/simd"
)

// Similar returns the n other rows that look most like a row, the closest first.
// It reads the whole pool's class tokens once.
func (s *Snapshot) Similar(row, n int) []int {
	view := s.pool.view(tokenView)
	query := view.Row(row)
	cosines := make([]float32, s.pool.rows)
	al.Parallel(len(cosines), 1024, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			cosines[i] = cosineRank(query, view.Row(i))
		}
	})
	return al.Best(cosines, n, 0, func(i int) bool { return i != row })
}

// cosineRank rises with the cosine between a fixed query and x.
func cosineRank(query, x []float32) float32 {
	dot := simd.Dot(query, x)
	return dot * max(dot, -dot) / (simd.Dot(x, x) + 1e-30)
}

// NearestExamples returns the n taught rows that look most like an item, the closest first.
func (s *Snapshot) NearestExamples(item Item, n int) []int {
	view := s.pool.view(tokenView)
	query := item.Views[view.Name]
	if len(query) != view.Width {
		return nil
	}
	var rows []int
	var cosines []float32
	for e := range s.Examples() {
		rows = append(rows, e.Row)
		cosines = append(cosines, cosineRank(query, view.Row(e.Row)))
	}
	nearest := al.Best(cosines, n, 0, al.Any)
	for i, at := range nearest {
		nearest[i] = rows[at]
	}
	return nearest
}
