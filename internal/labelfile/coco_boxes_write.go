package labelfile

import (
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"

	"labeler/internal/question"
)

const formatCOCOBoxes = "coco-boxes"

// ForBoxes returns the format that stands for f when the items are boxes: COCO without landmarks is COCO's boxes.
func (f Format) ForBoxes(questions question.Questions, only string) Format {
	if _, err := f.Choose(questions, only); f.Name != formatCOCO || err == nil {
		return f
	}
	formats := Formats()
	return formats[slices.IndexFunc(formats, func(other Format) bool { return other.Name == formatCOCOBoxes })]
}

func checkHasBoxes(c *Content, entries int) error {
	if entries > 0 && !slices.Contains(c.Extra, columnBoxLeft) {
		return question.Invalidf("format", "%s holds boxes, and these images are whole", formatCOCOBoxes)
	}
	return nil
}

// cocoBox is an annotation of COCO's detection task.
type cocoBox struct {
	ID       int    `json:"id"`
	Image    int    `json:"image_id"`
	Category int    `json:"category_id"`
	Box      [4]int `json:"bbox"`
	Area     int    `json:"area"`
	IsCrowd  int    `json:"iscrowd"`
	// Score is given only for a model's answer.
	Score      *float64 `json:"score,omitzero"`
	Annotator  string   `json:"annotator,omitzero"`
	LabelledAt string   `json:"labelled_at,omitzero"`
	Split      string   `json:"split,omitzero"`
}

// writeCOCOBoxes writes a category for each class of the one question, and an annotation for each box that has one.
func writeCOCOBoxes(c *Content, w io.Writer) error {
	type category struct {
		ID            int    `json:"id"`
		Name          string `json:"name"`
		Supercategory string `json:"supercategory"`
	}
	q := &c.Questions[0]
	categories := []category{}
	for _, class := range q.LiveClasses() {
		categories = append(categories, category{int(class.ID), class.Name, q.Name})
	}
	return writeCOCODocument(w, categories, func() (images []cocoImage[int], err error) {
		annotations := jsonList{w: w}
		lastPicture := ""
		id := 0
		err = c.Entries(func(e *Entry) error {
			answer, source := e.answer(q.ID)
			if source == "" || answer.CantTell || !e.Image.IsBox() {
				return nil
			}
			if name := e.pictureName(); name != lastPicture {
				lastPicture = name
				images = append(images, newCOCOImage(len(images)+1, e))
			}
			id++
			area := e.Image.Box
			box := cocoBox{
				ID: id, Image: len(images), Category: int(q.Resolve(answer.Class)),
				Box: [4]int{area.Min.X, area.Min.Y, area.Dx(), area.Dy()}, Area: area.Dx() * area.Dy(),
			}
			if source == sourceModel {
				box.Score = &answer.Confidence
			} else {
				box.Annotator = e.Annotator
				box.LabelledAt = formatTime(e.At)
				box.Split = c.splitOf(e)
			}
			return annotations.add(&box)
		})
		if err != nil {
			return nil, err
		}
		return images, annotations.end()
	})
}

// writeCOCODocument puts the annotations, which annotate writes, before the images, so that predictions need not be held.
func writeCOCODocument(w io.Writer, categories any, annotate func() ([]cocoImage[int], error)) error {
	listed, err := json.Marshal(categories)
	if err != nil {
		return err
	}
	const head = `{"info":{"description":"` + cocoDescription + `"},"licenses":[],` + "\n" + `"categories":%s,` + "\n" + `"annotations":`
	if _, err := fmt.Fprintf(w, head, listed); err != nil {
		return err
	}
	images, err := annotate()
	if err != nil {
		return err
	}
	if _, err := io.WriteString(w, `,"images":`); err != nil {
		return err
	}
	if err := json.MarshalWrite(w, images); err != nil {
		return err
	}
	_, err = io.WriteString(w, "}\n")
	return err
}
