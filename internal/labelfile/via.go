package labelfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"labeler/internal/question"
)

const formatVIA = "via"

// viaImage is an image of the VGG Image Annotator, version 2.
type viaImage struct {
	FileName   string      `json:"filename"`
	Attributes object[any] `json:"file_attributes"`
	Regions    []viaRegion `json:"regions"`
}

type viaRegion struct {
	Shape struct {
		Name   string `json:"name"`
		X      number `json:"x"`
		Y      number `json:"y"`
		Width  number `json:"width"`
		Height number `json:"height"`
		CX     number `json:"cx"`
		CY     number `json:"cy"`
	} `json:"shape_attributes"`
	Attributes object[any] `json:"region_attributes"`
}

var startsVIA = regexp.MustCompile(`^\s*\{\s*"[^"]*"\s*:\s*\{[^{}]*"filename"[^{}]*"(regions|file_attributes)"`)

// readVIAJSON reads VIA's annotations, or a project that holds them.
func readVIAJSON(b *builder, text []byte, isProject bool) error {
	var project struct {
		Images object[viaImage] `json:"_via_img_metadata"`
	}
	if err := json.Unmarshal(text, pick[any](isProject, &project, &project.Images)); err != nil {
		return explainJSON(text, err)
	}
	b.Unit = "image"
	s := newVIASheet()
	for i, m := range project.Images {
		addVIAImage(b, s, i+1, m.value)
	}
	return s.read(b)
}

// plainVIA reads VIA's CSV, which has a row a region, and JSON in its cells.
func plainVIA(b *builder, _ *table, h *header, rows []record) (*table, error) {
	s := newVIASheet()
	get := h.getter()
	var image viaImage
	first := 0
	for i, row := range rows {
		var region viaRegion
		image.Attributes = nil
		for _, cell := range []member[any]{{"file_attributes", &image.Attributes}, {"region_shape_attributes", &region.Shape}, {"region_attributes", &region.Attributes}} {
			if err := json.Unmarshal([]byte(cmp.Or(get(row, cell.name), "{}")), cell.value); err != nil {
				return nil, invalid("line %d, column %s: this VIA file should have a JSON object here", row.line, cell.name)
			}
		}
		image.FileName = get(row, "filename")
		image.Regions = append(image.Regions, region)
		if i+1 == len(rows) || get(rows[i+1], "filename") != image.FileName {
			addVIAImage(b, s, rows[first].line, image)
			image = viaImage{}
			first = i + 1
		}
	}
	return s.finish()
}

func newVIASheet() *sheet {
	s := newSheet(formatVIA)
	s.objects = true
	s.listsClasses = true
	return s
}

func addVIAImage(b *builder, s *sheet, line int, image viaImage) {
	s.start(line, image.FileName)
	for _, m := range image.Attributes {
		s.setAttribute(m.name, viaText(m.value))
	}
	var points []viaRegion
	for _, region := range image.Regions {
		switch shape := region.Shape; shape.Name {
		case "":
			continue
		case "point":
			points = append(points, region)
			continue
		case "rect":
			s.start(line, image.FileName)
			s.setBox(newBox(float64(shape.X), float64(shape.Y), float64(shape.Width), float64(shape.Height)))
		default:
			s.start(line, image.FileName)
			b.notef("The outlines of %.40q regions are left out; only their attributes are read.", shape.Name)
		}
		for _, m := range region.Attributes {
			s.setAttribute(m.name, viaText(m.value))
		}
	}
	s.start(line, image.FileName)
	for i, region := range points {
		var words []string
		for _, m := range region.Attributes {
			words = append(words, viaText(m.value))
		}
		name := cmp.Or(strings.TrimSpace(strings.Join(words, " ")), fmt.Sprint("point", i+1))
		s.setPoint(name, question.Point{X: float64(region.Shape.CX), Y: float64(region.Shape.CY)})
	}
}

// viaText gives an attribute as a cell. That of checkboxes is an object with a key for each that is ticked.
func viaText(value any) string {
	boxes, ok := value.(map[string]any)
	if !ok {
		return plainText(value)
	}
	var ticked []string
	for name, state := range boxes {
		if state == true {
			ticked = append(ticked, name)
		}
	}
	slices.Sort(ticked)
	return strings.Join(ticked, tagsSeparator)
}
