package model

import (
	"slices"

	"labeler/internal/al"
	"labeler/internal/foreground"
)

// foregroundBlocks describe the frames of fixed cameras, each with its share of the plain blocks' relevance.
// Any item may lack them, and then has zeros there, which leaves the kernel to its other blocks.
var foregroundBlocks = []weightedBlock{
	{blockID{centred, foreground.View}, 0.55},
	{blockID{summary, foreground.NoveltyView}, 0.08},
	{blockID{centred, foreground.CloseUpView}, 0.3},
}

// tokenBesideForeground is the share that the centred class token keeps.
const tokenBesideForeground = 0.27

// isOptional says that items may lack a view.
func isOptional(view string) bool {
	return slices.ContainsFunc(foregroundBlocks, func(b weightedBlock) bool { return b.ID.View == view })
}

func isAbsent(row []float32) bool {
	return !slices.ContainsFunc(row, func(value float32) bool { return value != 0 })
}

// presentRows returns the rows of a view that a block is fitted to.
func presentRows(view string, x al.Matrix) al.Matrix {
	if !isOptional(view) {
		return x
	}
	return x.Gather(slices.DeleteFunc(al.Sequence(0, x.Rows), func(i int) bool { return isAbsent(x.Row(i)) }))
}

// measurePresence returns, for each foreground view, about what share of the rows have it.
func (p *Pool) measurePresence() map[string]float64 {
	shares := map[string]float64{}
	rows := al.Sample(p.rows, summaryRows, 0)
	for _, view := range p.views {
		if isOptional(view.Name) && len(rows) > 0 {
			shares[view.Name] = float64(presentRows(view.Name, p.input(blockID{centred, view.Name}, rows)).Rows) / float64(len(rows))
		}
	}
	return shares
}

// plainBlocks are those that owe nothing to an item's neighbours, with their shares.
func (p *Pool) plainBlocks() []weightedBlock {
	presence := p.presence()
	if presence[foreground.View] == 0 {
		return []weightedBlock{{p.token(centred), 1}}
	}
	blocks := []weightedBlock{{p.token(centred), tokenBesideForeground}}
	for _, block := range foregroundBlocks {
		if presence[block.ID.View] > 0 {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// ReadsForeground reports whether the model was taught on the frames of fixed cameras.
func (m *Model) ReadsForeground() bool {
	return slices.ContainsFunc(m.views, func(view Shape) bool { return isOptional(view.Name) })
}
