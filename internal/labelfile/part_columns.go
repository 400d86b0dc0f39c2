package labelfile

import "labeler/internal/question"

// The columns that tell the items of one file apart.
const (
	columnFrame     = "frame"
	columnSeconds   = "time_s"
	columnBoxLeft   = "box_left"
	columnBoxTop    = "box_top"
	columnBoxWidth  = "box_width"
	columnBoxHeight = "box_height"
)

// ExtraColumn is a column that follows those of the answers.
type ExtraColumn struct {
	Name  string
	Value func(*Entry) Cell
}

// FrameColumns say which frame of a video, or page of a stack, an item is. They are empty for other items.
func FrameColumns() []ExtraColumn {
	return []ExtraColumn{
		{columnFrame, func(e *Entry) Cell { return numberCell(float64(e.Image.Frame), e.Image.IsNumbered()) }},
		{columnSeconds, func(e *Entry) Cell {
			return numberCell(roundTo(e.Image.Time.Seconds(), 6), e.Image.Kind == question.Frame)
		}},
	}
}

// BoxColumns say where a box lies in its upright picture, in pixels. They are empty for other items.
func BoxColumns() []ExtraColumn {
	column := func(name string, value func(question.Part) int) ExtraColumn {
		return ExtraColumn{name, func(e *Entry) Cell { return numberCell(float64(value(e.Image.Part)), e.Image.IsBox()) }}
	}
	return []ExtraColumn{
		column(columnBoxLeft, func(p question.Part) int { return p.Box.Min.X }),
		column(columnBoxTop, func(p question.Part) int { return p.Box.Min.Y }),
		column(columnBoxWidth, func(p question.Part) int { return p.Box.Dx() }),
		column(columnBoxHeight, func(p question.Part) int { return p.Box.Dy() }),
	}
}
