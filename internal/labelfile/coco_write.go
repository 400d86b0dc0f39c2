package labelfile

import (
	"fmt"
	"io"
	"math"

	"github.com/go-json-experiment/json"

	"labeler/internal/question"
)

// COCO's ids are numbers when written; files from elsewhere also use text.
type (
	cocoImage[ID any] struct {
		ID       ID     `json:"id"`
		FileName string `json:"file_name"`
		Width    number `json:"width"`
		Height   number `json:"height"`
	}
	cocoCategory[ID any] struct {
		ID            ID       `json:"id"`
		Name          string   `json:"name"`
		Supercategory string   `json:"supercategory"`
		Keypoints     []string `json:"keypoints"`
		// Skeleton counts points from 1.
		Skeleton [][]number `json:"skeleton"`
	}
	cocoAnnotation[ID any] struct {
		Image    ID `json:"image_id"`
		Category ID `json:"category_id"`
		// Keypoints holds an x, a y and a visibility for each point.
		Keypoints []number `json:"keypoints"`
		// Score is given only for a model's answer.
		Score      *float64 `json:"score,omitzero"`
		Annotator  scalar   `json:"annotator,omitzero"`
		LabelledAt string   `json:"labelled_at,omitzero"`
		Split      string   `json:"split,omitzero"`
	}
)

// A point's visibility.
const (
	cocoUnlabelled = 0
	cocoOccluded   = 1
	cocoVisible    = 2
)

// cocoInstance is an annotation with all that pycocotools needs to evaluate against it.
type cocoInstance struct {
	ID int `json:"id"`
	cocoAnnotation[int]
	Placed  int        `json:"num_keypoints"`
	Box     [4]float64 `json:"bbox"`
	Area    float64    `json:"area"`
	IsCrowd int        `json:"iscrowd"`
}

// writeCOCO writes a category a question. Annotations come before images, so that predictions need not be held.
func writeCOCO(c *Content, w io.Writer) error {
	var categories []cocoCategory[int]
	for i, q := range c.Questions {
		category := cocoCategory[int]{ID: i + 1, Name: q.Name, Supercategory: q.Name, Keypoints: q.Points}
		for _, bone := range q.Skeleton {
			category.Skeleton = append(category.Skeleton, []number{number(bone[0] + 1), number(bone[1] + 1)})
		}
		categories = append(categories, category)
	}
	listed, err := json.Marshal(categories)
	if err != nil {
		return err
	}
	const head = `{"info":{"description":"Exported from labeler"},"licenses":[],` + "\n" + `"categories":%s,` + "\n" + `"annotations":`
	if _, err := fmt.Fprintf(w, head, listed); err != nil {
		return err
	}
	images, err := writeInstances(c, w)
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

// writeInstances writes the list of annotations, and returns the images that have one.
func writeInstances(c *Content, w io.Writer) (images []cocoImage[int], err error) {
	instances, id := jsonList{w: w}, 0
	err = c.Entries(func(e *Entry) error {
		before := id
		for i, q := range c.Questions {
			answer, source := e.answer(q.ID)
			if source == "" || answer.CantTell {
				continue
			}
			id++
			instance := newInstance(answer.Answer, len(q.Points))
			instance.ID, instance.Image, instance.Category = id, len(images)+1, i+1
			if source == sourceModel {
				instance.Score = new(poseConfidence(answer))
			} else {
				instance.Annotator, instance.LabelledAt, instance.Split = scalar(e.Annotator), formatTime(e.At), pick(c.HasTest, e.split(), "")
			}
			if err := instances.add(&instance); err != nil {
				return err
			}
		}
		if id > before {
			images = append(images, cocoImage[int]{len(images) + 1, e.Path, number(e.Image.Width), number(e.Image.Height)})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return images, instances.end()
}

func newInstance(answer question.Answer, points int) (instance cocoInstance) {
	left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for i := range points {
		p := answer.Point(i)
		if p.Hidden {
			instance.Keypoints = append(instance.Keypoints, 0, 0, cocoUnlabelled)
			continue
		}
		instance.Keypoints = append(instance.Keypoints, number(p.X), number(p.Y), cocoVisible)
		instance.Placed++
		left, top, right, bottom = min(left, p.X), min(top, p.Y), max(right, p.X), max(bottom, p.Y)
	}
	if instance.Placed > 0 {
		// Trainers drop a box without area, as one around a single point would be.
		width, height := max(1, roundTo(right-left, 6)), max(1, roundTo(bottom-top, 6))
		instance.Box, instance.Area = [4]float64{left, top, width, height}, roundTo(width*height, 6)
	}
	return instance
}
