package labelfile

import (
	"maps"
	"slices"
	"strings"

	"labeler/internal/question"
)

// pointNameColumns name the point in a table that has a row a point.
var pointNameColumns = []string{"bodypart", "bodyparts", "body_part", "keypoint", "landmark", "point", "node", "joint"}

// plainRowAPoint gathers the rows of each object, in a table that has a row a point.
func plainRowAPoint(_ *builder, t *table, h *header, rows []record) (*table, error) {
	name := h.find(pointNameColumns...)
	x := h.find("x")
	y := h.find("y")
	if name < 0 {
		return t, nil
	}
	perPoint := map[int]string{x: "_x", y: "_y"}
	var shared []int
	image := h.imageColumn(rows)
	for column, key := range h.keys {
		switch {
		case confidenceColumn.MatchString(key):
			perPoint[column] = question.ConfidenceSuffix
		case slices.Contains([]string{"v", "vis", "visible", "visibility"}, key):
			perPoint[column] = "_visible"
		case column == image || (column != name && perPoint[column] == "" && key != "" && (image < 0 || !bookkeepingColumn.MatchString(key))):
			shared = append(shared, column)
		}
	}
	var order []string
	objects := map[string][]record{}
	for _, row := range rows {
		var key strings.Builder
		for _, column := range shared {
			key.WriteString(row.cell(column) + "\x00")
		}
		if objects[key.String()] == nil {
			order = append(order, key.String())
		}
		objects[key.String()] = append(objects[key.String()], row)
	}
	s := newSheet(t.format)
	s.separator = t.separator
	s.objects = true
	for _, key := range order {
		var seen []string
		for _, row := range objects[key] {
			if seen == nil || slices.Contains(seen, row.cell(name)) {
				seen = nil
				s.records = append(s.records, record{line: row.line})
				for _, column := range shared {
					s.set(h.name(column), row.cell(column))
				}
			}
			seen = append(seen, row.cell(name))
			s.setPoint(row.cell(name), question.Point{Hidden: true})
			for _, column := range slices.Sorted(maps.Keys(perPoint)) {
				s.set(row.cell(name)+perPoint[column], row.cell(column))
			}
			if s.err != nil {
				return nil, s.err
			}
		}
	}
	return s.finish()
}
