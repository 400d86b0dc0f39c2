package labelfile

import (
	"cmp"
	"encoding/xml"
	"io"
	"slices"

	"labeler/internal/question"
)

// cvatLabel declares a label in the file's head.
type cvatLabel struct {
	Name       string            `xml:"name"`
	Type       string            `xml:"type"`
	Parent     string            `xml:"parent,omitempty"`
	Attributes []cvatDeclaration `xml:"attributes>attribute"`
}

type cvatDeclaration struct {
	Name    string `xml:"name"`
	Mutable string `xml:"mutable"`
	Input   string `xml:"input_type"`
	Default string `xml:"default_value"`
	Values  string `xml:"values"`
}

// writeCVAT writes classes as tags, or on the box of an item that is one, and landmarks as skeletons.
func writeCVAT(c *Content, w io.Writer) error {
	meta := struct {
		XMLName xml.Name    `xml:"meta"`
		Mode    string      `xml:"task>mode"`
		Labels  []cvatLabel `xml:"task>labels>label"`
	}{Mode: "annotation", Labels: cvatLabels(c)}
	if _, err := io.WriteString(w, xml.Header+"<annotations>\n  <version>1.1</version>\n"); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("  ", "  ")
	if err := encoder.Encode(meta); err != nil {
		return err
	}
	image := cvatImage{ID: -1}
	flush := func() error {
		if len(image.Shapes) == 0 {
			return nil
		}
		return encoder.Encode(image)
	}
	err := c.Entries(func(e *Entry) error {
		if name := e.pictureName(); name != image.Name {
			if err := flush(); err != nil {
				return err
			}
			whole := e.whole()
			image = cvatImage{ID: image.ID + 1, Name: name, Subset: pick(c.Split || e.Test, c.splitOf(e), ""), Width: float64(whole.Width), Height: float64(whole.Height)}
		}
		image.Shapes = append(image.Shapes, cvatShapes(c, e)...)
		return nil
	})
	if err := cmp.Or(err, flush()); err != nil {
		return err
	}
	_, err = io.WriteString(w, "\n</annotations>\n")
	return err
}

// namesQuestions reports whether a class alone would not say which question it answers.
func namesQuestions(c *Content) bool {
	return c.OmitsQuestions || len(slices.DeleteFunc(slices.Clone(c.Questions), func(q question.Question) bool { return !q.Traits().HasClasses })) > 1
}

func cvatLabels(c *Content) (labels []cvatLabel) {
	declared := map[string]bool{}
	text := func(name string) []cvatDeclaration {
		return []cvatDeclaration{{Name: name, Mutable: "False", Input: "text"}}
	}
	for _, q := range c.Questions {
		switch traits := q.Traits(); {
		case traits.HasRange:
			labels = append(labels, cvatLabel{Name: q.Name, Type: "any", Attributes: text(cvatValue)})
		case traits.HasPoints:
			labels = append(labels, cvatLabel{Name: q.Name, Type: "skeleton"})
			for _, point := range q.Points {
				labels = append(labels, cvatLabel{Name: point, Type: "points", Parent: q.Name})
			}
		}
		classes := q.LiveClasses()
		if holdsSeveral(q.Kind) {
			classes = append(classes, question.Class{Name: question.NoTagName})
		}
		for _, class := range classes {
			if !declared[class.Name] {
				declared[class.Name] = true
				labels = append(labels, cvatLabel{Name: class.Name, Type: "any", Attributes: pick(namesQuestions(c), text(cvatQuestion), nil)})
			}
		}
	}
	return labels
}

func cvatShapes(c *Content, e *Entry) (shapes []cvatShape) {
	for i := range c.Questions {
		q := &c.Questions[i]
		answer, source := e.answer(q.ID)
		if source == "" || LeavesCellsEmpty(answer.Answer) {
			continue
		}
		shape := cvatShape{XMLName: xml.Name{Local: "tag"}, Label: q.Name, Source: pick(source == sourceModel, cvatByModel, "manual")}
		if area := e.Image.Box; e.Image.IsBox() && !q.Traits().HasPoints {
			shape.XMLName.Local = "box"
			shape.Occluded = "0"
			shape.Left = new(float64(area.Min.X))
			shape.Top = new(float64(area.Min.Y))
			shape.Right = new(float64(area.Max.X))
			shape.Bottom = new(float64(area.Max.Y))
		}
		switch traits := q.Traits(); {
		case traits.HasRange:
			shape.Attributes = []cvatAttribute{{cvatValue, formatNumber(answer.Value)}}
			shapes = append(shapes, shape)
		case traits.HasPoints:
			shape.XMLName.Local = "skeleton"
			for i, name := range q.Points {
				p := e.inWhole(answer.Point(i))
				at := formatNumber(p.X) + "," + formatNumber(p.Y)
				shape.Parts = append(shape.Parts, cvatShape{Label: name, Source: shape.Source, Outside: pick(p.Hidden, "1", "0"), Occluded: "0", Points: at})
			}
			shapes = append(shapes, shape)
		case namesQuestions(c):
			shape.Attributes = []cvatAttribute{{cvatQuestion, q.Name}}
		}
		for _, shape.Label = range namesOrNone(q, answer.Answer) {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}
