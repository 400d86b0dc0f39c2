package labelfile

import (
	"io"
	"math"
	"slices"

	"labeler/internal/question"
)

// COCO's ids are numbers when written; files from elsewhere also use text.
type (
	cocoImage[ID any] struct {
		ID       ID     `json:"id"`
		FileName string `json:"file_name"`
		Width    number `json:"width"`
		Height   number `json:"height"`
		// Frame is given for a frame of a video.
		Frame *int `json:"frame,omitzero"`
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
		Box       []number `json:"bbox"`
		// Score is given only for a model's answer.
		Score      *float64 `json:"score,omitzero"`
		Annotator  scalar   `json:"annotator,omitzero"`
		LabelledAt string   `json:"labelled_at,omitzero"`
		Split      string   `json:"split,omitzero"`
	}
)

const cocoDescription = "Exported from labeler"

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
	Placed  int     `json:"num_keypoints"`
	Area    float64 `json:"area"`
	IsCrowd int     `json:"iscrowd"`
}

// writeCOCO writes a category a question.
func writeCOCO(c *Content, w io.Writer) error {
	var categories []cocoCategory[int]
	for _, q := range c.Questions {
		if !q.Traits().HasPoints {
			continue
		}
		category := cocoCategory[int]{Supercategory: q.Name, Keypoints: q.Points}
		for _, bone := range q.Skeleton {
			category.Skeleton = append(category.Skeleton, []number{number(bone[0] + 1), number(bone[1] + 1)})
		}
		for _, category.Name = range c.categories(&q).names {
			category.ID = len(categories) + 1
			categories = append(categories, category)
		}
	}
	return writeCOCODocument(w, categories, func() ([]cocoImage[int], error) { return writeInstances(c, w) })
}

// writeInstances writes the list of annotations, and returns the images that have one.
func writeInstances(c *Content, w io.Writer) (images []cocoImage[int], err error) {
	instances := jsonList{w: w}
	id := 0
	lastPicture := ""
	var kinds []categories
	for i := range c.Questions {
		if q := &c.Questions[i]; q.Traits().HasPoints {
			kinds = append(kinds, c.categories(q))
		}
	}
	err = c.Entries(func(e *Entry) error {
		first := 1 // the id of the question's first category
		for i, kind := range kinds {
			q := &c.Questions[i]
			category := first + kind.of(e)
			first += len(kind.names)
			answer, source := e.answer(q.ID)
			if source == "" || answer.CantTell {
				continue
			}
			if name := e.pictureName(); name != lastPicture {
				lastPicture = name
				images = append(images, newCOCOImage(len(images)+1, e))
			}
			id++
			instance := newEntryInstance(e, answer.Answer, len(q.Points))
			instance.ID = id
			instance.Image = len(images)
			instance.Category = category
			if source == sourceModel {
				instance.Score = new(poseConfidence(answer))
			} else {
				instance.Annotator = scalar(e.Annotator)
				instance.LabelledAt = formatTime(e.At)
				instance.Split = c.splitOf(e)
			}
			if err := instances.add(&instance); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return images, instances.end()
}

func newCOCOImage(id int, e *Entry) cocoImage[int] {
	whole := e.whole()
	image := cocoImage[int]{ID: id, FileName: e.Path, Width: number(whole.Width), Height: number(whole.Height)}
	if e.Image.IsNumbered() {
		image.Frame = new(e.Image.Frame)
	}
	return image
}

// newEntryInstance places the points of an item that is a box in the whole picture, and gives them that box.
func newEntryInstance(e *Entry, answer question.Answer, points int) cocoInstance {
	if !e.Image.IsBox() {
		return newInstance(answer, points)
	}
	answer.Points = slices.Clone(answer.Points)
	for i, p := range answer.Points {
		answer.Points[i] = e.inWhole(p)
	}
	instance := newInstance(answer, points)
	area := e.Image.Box
	instance.Box = []number{number(area.Min.X), number(area.Min.Y), number(area.Dx()), number(area.Dy())}
	instance.Area = float64(area.Dx() * area.Dy())
	return instance
}

func newInstance(answer question.Answer, points int) (instance cocoInstance) {
	instance.Box = make([]number, 4)
	left := math.Inf(1)
	top := math.Inf(1)
	right := math.Inf(-1)
	bottom := math.Inf(-1)
	for i := range points {
		p := answer.Point(i)
		if p.Hidden {
			instance.Keypoints = append(instance.Keypoints, 0, 0, cocoUnlabelled)
			continue
		}
		instance.Keypoints = append(instance.Keypoints, number(p.X), number(p.Y), cocoVisible)
		instance.Placed++
		left = min(left, p.X)
		top = min(top, p.Y)
		right = max(right, p.X)
		bottom = max(bottom, p.Y)
	}
	if instance.Placed > 0 {
		// Trainers drop a box without area, as one around a single point would be.
		width := max(1, roundTo(right-left, 6))
		height := max(1, roundTo(bottom-top, 6))
		instance.Box = []number{number(left), number(top), number(width), number(height)}
		instance.Area = roundTo(width*height, 6)
	}
	return instance
}
