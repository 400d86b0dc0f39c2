package labelfile

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"labeler/internal/question"
)

// cvatImage is an image of "CVAT for images 1.1".
type cvatImage struct {
	XMLName xml.Name    `xml:"image"`
	ID      int         `xml:"id,attr"`
	Name    string      `xml:"name,attr"`
	Subset  string      `xml:"subset,attr,omitempty"`
	Width   float64     `xml:"width,attr"`
	Height  float64     `xml:"height,attr"`
	Shapes  []cvatShape `xml:",any"`
}

// cvatShape is a tag, a box, a skeleton, one or more points, or an outline.
type cvatShape struct {
	XMLName    xml.Name
	Label      string          `xml:"label,attr"`
	Source     string          `xml:"source,attr,omitempty"`
	Group      string          `xml:"group_id,attr,omitempty"`
	Outside    string          `xml:"outside,attr,omitempty"`
	Occluded   string          `xml:"occluded,attr,omitempty"`
	Points     string          `xml:"points,attr,omitempty"`
	Left       *float64        `xml:"xtl,attr"`
	Top        *float64        `xml:"ytl,attr"`
	Right      *float64        `xml:"xbr,attr"`
	Bottom     *float64        `xml:"ybr,attr"`
	Attributes []cvatAttribute `xml:"attribute"`
	Parts      []cvatShape     `xml:"points"`
}

type cvatAttribute struct {
	Name  string `xml:"name,attr"`
	Value string `xml:",chardata"`
}

const (
	cvatByModel = "auto"
	cvatUnset   = "__undefined__"
	// An export's tag says in these attributes which question it answers, or what a slider's value is.
	cvatQuestion = "question"
	cvatValue    = "slider_value"
)

// readXML reads CVAT's XML, and names any other.
func readXML(b *builder, text []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	// The text has been decoded, whatever its declaration says.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	s := newSheet(formatCVAT)
	s.objects = true
	for isRoot := true; s.err == nil; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return invalid("the XML is not well formed: %v", err)
		}
		element, ok := token.(xml.StartElement)
		switch {
		case !ok:
		case isRoot && element.Name.Local != "annotations":
			return refuseXML(element.Name.Local)
		case isRoot:
			isRoot = false
		case element.Name.Local == "track":
			return invalid(`this is CVAT's XML for video; export the task as "CVAT for images"`)
		case element.Name.Local == "image":
			line, _ := decoder.InputPos()
			var image cvatImage
			if err = decoder.DecodeElement(&image, &element); err == nil {
				err = addCVATImage(b, s, line, image)
			}
			if err != nil {
				return invalid("line %d of this CVAT XML: %v", line, err)
			}
		}
	}
	return s.read(b)
}

func refuseXML(root string) error {
	switch strings.ToLower(root) {
	case "annotation":
		return invalid("this is Pascal VOC's XML for one image; convert the set to COCO or YOLO, and import that")
	case "html":
		return invalid("this is a web page, perhaps saved in place of the file that it links to")
	case "workbook":
		return invalid("this is an Excel 2003 XML workbook; save it as xlsx or as CSV")
	case "view":
		return invalid("this is the XML of a Label Studio interface; import the tasks, exported as JSON")
	}
	return invalid("this is XML that starts with <%.40s>; the only XML that is read is CVAT's", root)
}

func addCVATImage(b *builder, s *sheet, line int, image cvatImage) error {
	begin := func(shape cvatShape) {
		s.start(line, image.Name)
		s.set(columnSplit, pick(strings.EqualFold(image.Subset, splitTest), splitTest, ""))
		s.set(columnSource, pick(shape.Source == cvatByModel, sourceModel, ""))
		for _, a := range shape.Attributes {
			if a.Value != cvatUnset && a.Name != cvatQuestion && a.Name != cvatValue {
				s.setAttribute(a.Name, a.Value)
			}
		}
	}
	// Single points are the named parts of one object, unless they have been grouped into several.
	var singles []cvatShape
	for _, shape := range image.Shapes {
		if shape.XMLName.Local == "points" && !strings.Contains(shape.Points, ";") {
			singles = append(singles, shape)
			continue
		}
		begin(shape)
		if err := addCVATShape(b, s, image, shape); err != nil {
			return err
		}
	}
	slices.SortStableFunc(singles, func(a, b cvatShape) int { return cmp.Compare(a.Group, b.Group) })
	for i, shape := range singles {
		if i == 0 || shape.Group != singles[i-1].Group || shape.Source != singles[i-1].Source && slices.Contains([]string{shape.Source, singles[i-1].Source}, cvatByModel) {
			begin(shape)
		}
		if err := addCVATPoints(s, image, shape); err != nil {
			return err
		}
	}
	return nil
}

func addCVATShape(b *builder, s *sheet, image cvatImage, shape cvatShape) error {
	class := string(question.Classes)
	switch kind := shape.XMLName.Local; kind {
	case "tag":
		if value := shape.attribute(cvatValue); value != "" {
			s.setAs(string(question.Slider), shape.Label, value)
		} else {
			s.setAs(class, cmp.Or(shape.attribute(cvatQuestion), b.mainQuestion(defaultClassesName)), shape.Label)
		}
		return nil
	case "skeleton":
		s.landmarksName = pick(s.landmarksName == "" || s.landmarksName == shape.Label, shape.Label, defaultLandmarksName)
		return addCVATPoints(s, image, shape.Parts...)
	case "points":
		pairs := strings.Split(shape.Points, ";")
		parts := make([]cvatShape, len(pairs))
		for i, name := range b.nameUnnamedPoints(len(pairs)) {
			parts[i] = cvatShape{Label: name, Points: pairs[i]}
		}
		return addCVATPoints(s, image, parts...)
	case "box":
		if shape.Left == nil || shape.Top == nil || shape.Right == nil || shape.Bottom == nil {
			return errors.New("a box lacks a corner")
		}
		s.setBox(boxOfCorners(*shape.Left, *shape.Top, *shape.Right, *shape.Bottom))
	default:
		b.notef("The outlines of %.40q shapes are left out; only their labels are read.", kind)
	}
	s.setAs(class, cmp.Or(shape.attribute(cvatQuestion), b.mainQuestion(cocoClassesName)), shape.Label)
	return nil
}

func addCVATPoints(s *sheet, image cvatImage, parts ...cvatShape) error {
	s.setSize(number(image.Width), number(image.Height))
	for _, part := range parts {
		x, y, _ := strings.Cut(part.Points, ",")
		point := question.Point{X: parseFinite(strings.TrimSpace(x)), Y: parseFinite(strings.TrimSpace(y)), Hidden: part.Outside == "1"}
		if math.IsNaN(point.X+point.Y) && !point.Hidden {
			return fmt.Errorf("the point %.80q is at %.80q, which is not x,y", part.Label, part.Points)
		}
		s.setPoint(part.Label, point)
	}
	return nil
}

func (s cvatShape) attribute(name string) string {
	for _, a := range s.Attributes {
		if a.Name == name {
			return a.Value
		}
	}
	return ""
}
