package model

import (
	"slices"
	"sync"

	"labeler/internal/al"
)

const (
	// tokenView is the encoder's main output. A pool without it takes its first view in its place.
	tokenView = "class"

	// centringRows is the most rows whose mean centres a view.
	centringRows = 8192
	// graphRows is the most items that are smoothed together. Others take after their nearest among these.
	graphRows = 16_384
	// summaryRows is the number of items from which a view's principal components are found.
	summaryRows = 2048

	whitenedWidth = 256
	summaryWidth  = 32
)

// Pool is a fixed set of items, numbered by row. Each block is fitted to
// it at first use, and then never changes. It is safe for concurrent use.
type Pool struct {
	rows  int
	views []al.View
	// sample is the sorted rows whose blocks are kept in memory.
	sample []int
	// familiarity and presence are worked out at first use.
	familiarity func() *familiarity
	presence    func() map[string]float64

	mu     sync.Mutex
	blocks map[blockID]func() fittedBlock
	// standIns serves the items that lack the words view.
	standIns func() standIns
	clarity  func() float64
}

// fittedBlock is a block with its values at the pool's sample. They are empty if they are cheap to work out.
type fittedBlock struct {
	*block
	atSample al.Matrix
}

// NewPool describes the rows below rows by at least one view. Previous may be nil; otherwise
// its rows are the first of these. It is returned itself if there is nothing new.
func NewPool(rows int, views []al.View, previous *Pool) *Pool {
	if previous != nil && previous.rows == rows && previous.HasViews(rows, views) && !previous.Lags(rows, views) {
		return previous
	}
	p := &Pool{rows: rows, views: usable(rows, views), sample: al.Sample(rows, graphRows, 0), blocks: map[blockID]func() fittedBlock{}}
	p.familiarity = sync.OnceValue(p.fitFamiliarity)
	p.presence = sync.OnceValue(p.measurePresence)
	p.clarity = sync.OnceValue(p.findClarity)
	p.standIns = sync.OnceValue(func() standIns {
		view, _ := p.wordsView()
		return p.findStandIns(view)
	})
	return p
}

// Len returns the number of rows.
func (p *Pool) Len() int { return p.rows }

// HasViews reports whether a pool of so many rows would use the same of these views, going by their names.
func (p *Pool) HasViews(rows int, views []al.View) bool {
	return slices.EqualFunc(p.views, usable(rows, views), func(a, b al.View) bool { return a.Name == b.Name })
}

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

// token returns a block of the main view.
func (p *Pool) token(s step) blockID { return blockID{s, p.view(tokenView).Name} }

// batch describes the listed rows.
func (p *Pool) batch(rows []int) batch {
	return newBatch(func(id blockID) al.Matrix { return p.values(id, rows) })
}

// values returns a block at the listed rows.
func (p *Pool) values(id blockID, rows []int) al.Matrix {
	fitted := p.fitted(id)
	if fitted.atSample.Rows == 0 {
		return fitted.apply(p.input(id, rows))
	}
	x := al.NewMatrix(len(rows), fitted.atSample.Cols)
	var others, places []int
	for i, row := range rows {
		if at, found := slices.BinarySearch(p.sample, row); found {
			copy(x.Row(i), fitted.atSample.Row(at))
		} else {
			others = append(others, row)
			places = append(places, i)
		}
	}
	if len(others) > 0 {
		fresh := fitted.apply(p.input(id, others))
		for k, i := range places {
			copy(x.Row(i), fresh.Row(k))
		}
	}
	return x
}

// input returns what a block is made from, at the listed rows.
func (p *Pool) input(id blockID, rows []int) al.Matrix {
	if from, ok := id.input(); ok {
		return p.values(from, rows)
	}
	view := p.view(id.View)
	x := al.NewMatrix(len(rows), view.Width)
	lacking := make([]bool, len(rows))
	al.Parallel(len(rows), 1024, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			lacking[i] = copy(x.Row(i), view.Row(rows[i])) == 0
		}
	})
	if view.Sentences != nil {
		p.standIn(x, view, rows, lacking)
	}
	return x
}

func (p *Pool) fitted(id blockID) fittedBlock {
	p.mu.Lock()
	once := p.blocks[id]
	if once == nil {
		once = sync.OnceValue(func() fittedBlock { return p.fit(id) })
		p.blocks[id] = once
	}
	p.mu.Unlock()
	return once()
}

func (p *Pool) fit(id blockID) fittedBlock {
	b := &block{ID: id}
	var atSample al.Matrix
	switch id.Step {
	case unit:
		b.Projection = &al.Projection{Mean: make([]float32, p.view(id.View).Width)}
	case centred:
		b.Projection = al.Centre(presentRows(id.View, p.input(id, al.Sample(p.rows, centringRows, 0))))
	case whitened:
		x := p.input(id, p.sample)
		b.Projection = al.WhitenNeighbours(x, whitenedWidth)
		atSample = b.apply(x)
	case smoothed:
		b.Graph = al.NewGraph(p.fitted(blockID{whitened, id.View}).atSample)
		b.Graph.Whole = len(p.sample) == p.rows
		atSample = b.Graph.Smoothed()
	case summary:
		b.Projection = al.Summarize(presentRows(id.View, p.input(id, al.Sample(p.rows, summaryRows, 0))), summaryWidth)
		atSample = b.apply(p.input(id, p.sample))
	}
	return fittedBlock{b, atSample}
}

// withInputs adds a block to a list that lacks it, after all that it is made from.
func (p *Pool) withInputs(blocks []*block, id blockID) []*block {
	if slices.ContainsFunc(blocks, func(b *block) bool { return b.ID == id }) {
		return blocks
	}
	if from, ok := id.input(); ok {
		blocks = p.withInputs(blocks, from)
	}
	return append(blocks, p.fitted(id).block)
}
