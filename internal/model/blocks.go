package model

import (
	"slices"
	"sync"

	"labeler/internal/al"
)

const (
	// graphRows is the most images that are smoothed together. Others take after their nearest among these.
	graphRows = 16_384
	// summaryRows is the number of images from which a view's principal components are found.
	summaryRows = 2048

	tokenWidth   = 256
	summaryWidth = 32
)

// The first blocks come from the class token. A summary of each view follows them.
const (
	smoothedBlock = iota
	whitenedBlock
)

// newBlocks returns the descriptions of an image among which auto's kernel weighs, each of unit length.
// None depends on a label, and each is worked out at first use.
func (p *Pool) newBlocks() []features {
	sample := al.Sample(p.rows, graphRows, 0)
	whitened := remembered(sample, p.plain, func() (al.Matrix, transform) {
		x := p.plain(sample)
		whiten := al.WhitenNeighbours(x, tokenWidth)
		return whiten(x), whiten
	})
	blocks := []features{
		smoothedBlock: remembered(sample, whitened, func() (al.Matrix, transform) { return al.Smooth(whitened(sample)) }),
		whitenedBlock: whitened,
	}
	for _, view := range p.views {
		raw := rawFeatures(view)
		blocks = append(blocks, remembered(sample, raw, func() (al.Matrix, transform) {
			summarize := al.Summarize(raw(al.Sample(p.rows, summaryRows, 0)), summaryWidth)
			return summarize(raw(sample)), summarize
		}))
	}
	return blocks
}

type transform = func(al.Matrix) al.Matrix

// remembered looks up the sorted sample's rows in what prepare returns, and transforms the input of any others.
func remembered(sample []int, input features, prepare func() (al.Matrix, transform)) features {
	prepared := sync.OnceValues(prepare)
	return func(rows []int) al.Matrix {
		known, transform := prepared()
		x := al.NewMatrix(len(rows), known.Cols)
		var others, places []int
		for i, row := range rows {
			if at, found := slices.BinarySearch(sample, row); found {
				copy(x.Row(i), known.Row(at))
			} else {
				others, places = append(others, row), append(places, i)
			}
		}
		if len(others) > 0 {
			fresh := transform(input(others))
			for k, i := range places {
				copy(x.Row(i), fresh.Row(k))
			}
		}
		return x
	}
}

func rawFeatures(view al.View) features {
	return func(rows []int) al.Matrix {
		x := al.NewMatrix(len(rows), view.Width)
		for i, row := range rows {
			copy(x.Row(i), view.Row(row))
		}
		return x
	}
}
