package labelfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"labeler/internal/question"
)

// studioOwn are the columns that Label Studio adds to its CSV and its JSON-MIN.
var studioOwn = []string{"id", "annotation_id", "lead_time", "created_at", "agreement"}

// studioCell is a result as those two formats give it: its value, with the size of the image.
type studioCell struct {
	studioValue
	ImageWidth  number `json:"original_width"`
	ImageHeight number `json:"original_height"`
}

// plainLabelStudio unpacks the cells that hold JSON.
func plainLabelStudio(b *builder, _ *table, h *header, rows []record) (*table, error) {
	s := newSheet(formatLabelStudio)
	s.listsClasses = true
	image := h.imageColumn(rows)
	if image < 0 {
		return nil, invalid("this Label Studio export has no column of images")
	}
	for _, key := range studioOwn {
		s.hints[key] = UseNothing
	}
	get := h.getter()
	for _, row := range rows {
		begin := func() {
			s.start(row.line, row.cell(image))
			person := get(row, columnAnnotator)
			s.set(columnAnnotator, pick(isNumber(person), "label-studio-"+person, person))
			s.set(columnLabelledAt, cmp.Or(get(row, "updated_at"), get(row, "created_at")))
		}
		begin()
		var regions []member[studioCell]
		for column, key := range h.keys {
			if column == image || key == "" || key == columnAnnotator || key == "updated_at" {
				continue
			}
			name := h.name(column)
			cells := unpackStudioCell(row.cell(column))
			if cells == nil {
				s.setAttribute(name, row.cell(column))
			}
			for _, cell := range cells {
				switch value := cmp.Or(cell.Number, cell.Rating); {
				case cell.X != nil && cell.Y != nil:
					regions = append(regions, member[studioCell]{name, cell})
				case value != nil:
					s.setAs(string(question.Slider), name, formatNumber(float64(*value)))
				case len(cell.classes()) > 0:
					s.setAs(string(question.Classes), name, strings.Join(cell.classes(), tagsSeparator))
				default:
					b.notef("Some results of %.80q are of a type that is left out.", name)
				}
			}
		}
		// The points of a task share a row, and each box has its own.
		slices.SortStableFunc(regions, func(a, b member[studioCell]) int { return len(b.value.Keypoints) - len(a.value.Keypoints) })
		for i, m := range regions {
			if i == 0 || len(m.value.Keypoints) == 0 {
				begin()
			}
			if err := addStudioRegion(s, m.name, m.value); err != nil {
				return nil, errorAt(b.Unit, row.line, err)
			}
		}
	}
	return s.finish()
}

func addStudioRegion(s *sheet, name string, cell studioCell) error {
	if len(cell.Keypoints) == 0 {
		s.setBox(cell.box())
		s.setAs(string(question.Classes), name, strings.Join(cell.classes(), tagsSeparator))
		return nil
	}
	point, err := cell.point(cell.ImageWidth, cell.ImageHeight)
	if err != nil {
		return question.Invalidf(name, "%v", err)
	}
	s.landmarksName = name
	s.setSize(cell.ImageWidth, cell.ImageHeight)
	s.setPoint(cell.Keypoints[0], point)
	return nil
}

// unpackStudioCell returns nil for a cell that is plain text.
func unpackStudioCell(text string) (cells []studioCell) {
	if strings.HasPrefix(text, "{") {
		text = "[" + text + "]"
	}
	if !strings.HasPrefix(text, "[") || json.Unmarshal([]byte(text), &cells) != nil {
		return nil
	}
	return cells
}
