package model

import (
	"fmt"
	"testing"

	"labeler/internal/al"
	"labeler/internal/question"
)

// BenchmarkFit is the rebuild that follows each growth of a pool that is still being embedded.
func BenchmarkFit(b *testing.B) {
	for _, rows := range []int{100, 1000, 10_000} {
		b.Run(fmt.Sprint(rows, " images"), func(b *testing.B) {
			w := newWorld(rows, 20, 1)
			for b.Loop() {
				w.pool = NewPool(rows, []al.View{{Name: "class", Width: w.x.Cols, Row: w.x.Row}}, nil)
				w.fit(b, question.Questions{species}, w.examples(50), Options{})
			}
		})
	}
}

// BenchmarkHundredQueries is choosing and learning one label at a time, by each strategy.
func BenchmarkHundredQueries(b *testing.B) {
	w := newWorld(3000, 20, 1)
	for _, name := range Strategies() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				label(w.fit(b, question.Questions{species}, nil, Options{Strategy: name}), 100, w.truth)
			}
		})
	}
}
