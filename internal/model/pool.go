package model

import (
	"sync"

	"labeler/internal/al"
	"labeler/internal/simd"
)

// centringSample is the most rows whose mean centres a view.
const centringSample = 8192

// Pool is a fixed set of images, numbered by row. What is derived from it is worked
// out at first use and then frozen. It is safe for concurrent use.
type Pool struct {
	rows  int
	views []al.View
	// plain gives the papers' features: the class token, centred and of unit length.
	plain features
	// blocks are the parts of the auto model's features.
	blocks []features
}

// features returns a matrix with a row for each of the pool's rows listed. It is safe for concurrent use.
type features func(rows []int) al.Matrix

// NewPool describes the rows below rows by at least one view. Previous may be nil; otherwise
// its rows are the first of these. It is returned itself if there are no more.
func NewPool(rows int, views []al.View, previous *Pool) *Pool {
	if previous != nil && previous.rows == rows && len(previous.views) == len(views) {
		return previous
	}
	p := &Pool{rows: rows, views: views}
	p.plain = p.centred(p.view("class"))
	p.blocks = p.newBlocks()
	return p
}

// Len returns the number of rows.
func (p *Pool) Len() int { return p.rows }

// view returns the named view, or failing that the first.
func (p *Pool) view(name string) al.View {
	for _, view := range p.views {
		if view.Name == name {
			return view
		}
	}
	if len(p.views) == 0 {
		return al.View{}
	}
	return p.views[0]
}

// centred gives a view's rows less their mean, scaled to unit length.
func (p *Pool) centred(view al.View) features {
	centre := sync.OnceValue(func() []float32 {
		sample, mean := al.Sample(p.rows, centringSample, 0), make([]float32, view.Width)
		for _, row := range sample {
			simd.Axpy(1/float32(len(sample)), view.Row(row), mean)
		}
		return mean
	})
	return func(rows []int) al.Matrix {
		x, mean := al.NewMatrix(len(rows), view.Width), centre()
		al.Parallel(len(rows), 1024, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				copy(x.Row(i), view.Row(rows[i]))
				simd.Axpy(-1, mean, x.Row(i))
				al.Normalize(x.Row(i))
			}
		})
		return x
	}
}
