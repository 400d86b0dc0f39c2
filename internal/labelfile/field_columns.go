package labelfile

import (
	"strconv"

	"labeler/internal/fields"
)

// EventColumn gives the number of an entry's event. It is empty where that is 0.
func EventColumn(eventOf func(*Entry) int) ExtraColumn {
	return ExtraColumn{"event", func(e *Entry) Cell {
		event := eventOf(e)
		return numberCell(float64(event), event != 0)
	}}
}

// FieldColumn gives one of a set's fields.
func FieldColumn(set *fields.Set, field fields.Field) ExtraColumn {
	return ExtraColumn{field.Name, func(e *Entry) Cell {
		item := e.Image
		item.Path = e.Path // a copy has the fields of its own folder
		value := set.Value(field.Name, item)
		if field.Origin == fields.FromFile && field.Name == fields.Month {
			return Date(value)
		}
		if number, err := strconv.Atoi(value); field.Numeric && err == nil {
			return Number(float64(number))
		}
		return Text(value)
	}}
}

// DetectionConfidenceColumn says how sure a detector was of a box. It is empty for other items.
func DetectionConfidenceColumn() ExtraColumn {
	return ExtraColumn{"detection_confidence", func(e *Entry) Cell { return numberCell(e.Image.Detection.Confidence, e.Image.IsBox()) }}
}
