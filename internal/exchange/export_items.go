package exchange

import (
	"cmp"
	"slices"

	"labeler/internal/fields"
	"labeler/internal/labelfile"
	"labeler/internal/question"
)

// anyItem says whether an exported item meets a condition.
func (x *Export) anyItem(meets func(question.Image) bool) bool {
	return slices.ContainsFunc(x.files, func(file question.File) bool {
		item, _ := x.images.Image(file.Image)
		return meets(item)
	})
}

// partColumns tell the items of one file apart.
func (x *Export) partColumns() (columns []labelfile.ExtraColumn) {
	if x.anyItem(question.Image.IsNumbered) {
		columns = labelfile.FrameColumns()
	}
	if x.anyItem(question.Image.IsBox) {
		columns = append(columns, labelfile.BoxColumns()...)
	}
	return columns
}

// eventColumn is left out where no file tells its time and none is a video, as events would then only repeat the file names.
func (x *Export) eventColumn() []labelfile.ExtraColumn {
	if !x.anyItem(func(item question.Image) bool {
		return !item.CapturedAt.IsZero() || item.Kind == question.Frame || item.Kind == question.Clip
	}) {
		return nil
	}
	return []labelfile.ExtraColumn{labelfile.EventColumn(func(e *labelfile.Entry) int { return x.fields.Event(e.Image.ID) })}
}

func (x *Export) fieldColumns() (columns []labelfile.ExtraColumn) {
	for _, field := range x.fields.All() {
		if !x.Format.ByEvent || field.Name != fields.Sequence && field.Name != fields.Detection {
			columns = append(columns, labelfile.FieldColumn(x.fields.Set, field))
		}
	}
	return columns
}

// confidenceColumn is left out for boxes that people drew, whose confidence is 1.
func (x *Export) confidenceColumn() []labelfile.ExtraColumn {
	if !x.anyItem(func(item question.Image) bool { return item.IsBox() && item.Detection.Confidence != 1 }) {
		return nil
	}
	return []labelfile.ExtraColumn{labelfile.DetectionConfidenceColumn()}
}

// orderByEvent lists each item once, by event and then by time. An item that is in no event makes one of its own.
func (x *Export) orderByEvent() {
	x.events = map[question.ImageID]labelfile.Event{}
	known := map[int]labelfile.Event{}
	last := x.fields.Events().Len()
	var items []question.Image
	for _, file := range x.files {
		if _, copied := x.events[file.Image]; copied {
			continue
		}
		item, _ := x.images.Image(file.Image)
		items = append(items, item)
		number := x.fields.Event(item.ID)
		if number == 0 {
			last++
			number = last
		}
		event, seen := known[number]
		if !seen {
			event = x.describeEvent(number, item)
		} else if item.Missing {
			event.Images++
		}
		known[number] = event
		x.events[item.ID] = event
	}
	slices.SortStableFunc(items, func(a, b question.Image) int {
		return cmp.Or(x.events[a.ID].Number-x.events[b.ID].Number, a.CapturedAt.Compare(b.CapturedAt))
	})
	x.files = x.files[:0]
	for _, item := range items {
		x.events[item.ID] = known[x.events[item.ID].Number]
		x.files = append(x.files, question.File{Path: item.Path, Image: item.ID})
	}
}

func (x *Export) describeEvent(number int, item question.Image) labelfile.Event {
	event := labelfile.Event{Number: number, Images: 1, Start: item.CapturedAt, End: item.CapturedAt}
	for _, id := range x.fields.EventItems(item.ID) {
		other, _ := x.images.Image(id)
		if id != item.ID {
			event.Images++
		}
		if other.CapturedAt.Before(event.Start) {
			event.Start = other.CapturedAt
		}
		if other.CapturedAt.After(event.End) {
			event.End = other.CapturedAt
		}
	}
	return event
}
