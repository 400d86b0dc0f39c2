package exchange

import (
	"slices"

	"labeler/internal/labelfile"
	"labeler/internal/question"
)

// chooseExtraColumns lists, in their published order, the columns that apply to the exported files.
func (x *Export) chooseExtraColumns() {
	x.extra = slices.Concat(
		x.auditColumn(),
		x.acceptedColumn(),
		x.partColumns(),
		x.eventColumn(),
		x.fieldColumns(),
		x.confidenceColumn(),
		x.sourceColumns(),
		x.namesCheckColumn(),
	)
	if x.Format.ByEvent {
		x.extra = x.fieldColumns()
	}
	x.content.Extra = nil
	for _, column := range x.extra {
		x.content.Extra = append(x.content.Extra, column.Name)
	}
}

func (x *Export) extraCells(e *labelfile.Entry) []labelfile.Cell {
	cells := make([]labelfile.Cell, len(x.extra))
	for i, column := range x.extra {
		cells[i] = column.Value(e)
	}
	return cells
}

// auditColumn marks the labelled images that were drawn at random, on which an estimate may rest.
func (x *Export) auditColumn() []labelfile.ExtraColumn {
	if x.ledger.Counts().Audits == 0 {
		return nil
	}
	return []labelfile.ExtraColumn{{Name: "audit", Value: func(e *labelfile.Entry) labelfile.Cell {
		return labelfile.Flag(x.ledger.Consensus(e.Image.ID).Purpose == question.Audit)
	}}}
}

// namesCheckColumn lets an import tell this export from an earlier one, in which some name meant another class.
func (x *Export) namesCheckColumn() []labelfile.ExtraColumn {
	check := x.ledger.Questions().NamesCheck()
	if check == "" {
		return nil
	}
	return []labelfile.ExtraColumn{{Name: labelfile.ColumnNamesCheck, Value: func(*labelfile.Entry) labelfile.Cell { return labelfile.Text(check) }}}
}
