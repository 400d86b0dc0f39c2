package model

import (
	"slices"

	"labeler/internal/al"
	"labeler/internal/simd"
)

// A view can arrive later than the others, as a second encoder's does. Until an item has it, the
// mean of the few items that look most like it in the main view stands in.
const (
	// leastArrived is the number of items that make a view worth using.
	leastArrived = 128
	// mostStandIns bounds the items among which the nearest are sought.
	mostStandIns      = 4096
	standInNeighbours = 3
)

// usable leaves out the views that too few of the rows have.
func usable(rows int, views []al.View) []al.View {
	return slices.DeleteFunc(slices.Clone(views), func(view al.View) bool {
		return view.Missing > 0 && rows-view.Missing < min(leastArrived, (rows+1)/2)
	})
}

// arrived returns the share of the pool's rows that have a view.
func (p *Pool) arrived(view al.View) float64 { return 1 - float64(view.Missing)/float64(p.rows) }

// Described counts the views that the pool's rows have, all together.
func (p *Pool) Described() (count int) {
	for _, view := range p.views {
		count += p.rows - view.Missing
	}
	return count
}

// Lags reports whether a view has since reached a quarter more of the pool's rows, or all that it will.
func (p *Pool) Lags(rows int, views []al.View) bool {
	return slices.ContainsFunc(usable(rows, views), func(view al.View) bool {
		had := p.rows - p.view(view.Name).Missing
		has := min(rows-view.Missing, p.rows)
		return has > had && (4*has >= 5*had || !view.Arriving)
	})
}

// standIns are items that have a late view, indexed by their main view.
type standIns struct {
	index *al.Neighbours
	rows  []int
}

func (p *Pool) findStandIns(view al.View) standIns {
	var rows []int
	for _, row := range al.Tour(p.rows, 0) {
		if view.Row(row) != nil {
			rows = append(rows, row)
		}
		if len(rows) == mostStandIns {
			break
		}
	}
	return standIns{al.NewNeighbours(p.values(p.token(whitened), rows)), rows}
}

// standIn fills the rows of x, one for each of the pool's listed, whose items lack the words view.
func (p *Pool) standIn(x al.Matrix, view al.View, rows []int, lacking []bool) {
	var places []int
	for i, lacks := range lacking {
		if lacks {
			places = append(places, i)
		}
	}
	if len(places) == 0 {
		return
	}
	known := p.standIns()
	nearest := known.index.Nearest(p.values(p.token(whitened), gatherRows(rows, places)), standInNeighbours)
	for k, i := range places {
		for _, at := range nearest[k] {
			simd.Axpy(1, view.Row(known.rows[at]), x.Row(i))
		}
		al.Normalize(x.Row(i))
	}
}

// wordsView returns the view in whose space sentences lie.
func (p *Pool) wordsView() (al.View, bool) {
	for _, view := range p.views {
		if view.Sentences != nil {
			return view, true
		}
	}
	return al.View{}, false
}
