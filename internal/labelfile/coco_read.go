package labelfile

import (
	"slices"

	"labeler/internal/question"
)

const cocoClassesName = "category"

type cocoFile struct {
	Info        any                      `json:"info"`
	Images      []cocoImage[scalar]      `json:"images"`
	Annotations []cocoAnnotation[scalar] `json:"annotations"`
	Categories  []cocoCategory[scalar]   `json:"categories"`
}

// cocoReading says how the annotations of one category become answers.
type cocoReading struct {
	cocoCategory[scalar]
	landmarks, classes *draft // either may be nil
}

func readCOCO(b *builder, text []byte) error {
	b.Format = formatCOCO
	b.Unit = "annotation"
	b.exactCase = true
	return eachObject(text, func(_ int, file *cocoFile) error {
		info, _ := file.Info.(map[string]any)
		b.Exported = info["description"] == cocoDescription
		nameKeypoints(b, file)
		readings, err := readCategories(b, file.Categories)
		if err != nil {
			return err
		}
		images := make(map[scalar]*cocoImage[scalar], len(file.Images))
		for i, image := range file.Images {
			if images[image.ID] != nil {
				return invalid("two images have the id %.80q", image.ID)
			}
			images[image.ID] = &file.Images[i]
		}
		for i, annotation := range file.Annotations {
			if annotation.Score != nil {
				b.modelAnswers++
				continue
			}
			row, err := readInstance(b, annotation, images[annotation.Image], readings[annotation.Category])
			if row.Line = i + 1; err == nil {
				err = b.add(row)
			}
			if err != nil {
				return errorAt(b.Unit, i+1, err)
			}
		}
		return nil
	})
}

// nameKeypoints names the points of categories that list none, though their annotations have some.
func nameKeypoints(b *builder, file *cocoFile) {
	counts := map[scalar]int{}
	for _, annotation := range file.Annotations {
		counts[annotation.Category] = max(counts[annotation.Category], min((len(annotation.Keypoints)+2)/3, question.MaxPoints+1))
	}
	for i, category := range file.Categories {
		if n := counts[category.ID]; n > 0 && len(category.Keypoints) == 0 {
			file.Categories[i].Keypoints = b.nameUnnamedPoints(n)
		}
	}
}

// readCategories makes a landmarks question of each list of keypoints.
// Categories that share one list, or have none as in COCO Camera Traps, are the classes of a further question.
func readCategories(b *builder, categories []cocoCategory[scalar]) (map[scalar]*cocoReading, error) {
	if len(categories) == 0 || len(categories) > question.MaxClasses {
		return nil, invalid("this JSON has images or categories, as COCO does, but a COCO file needs 1 to %d categories", question.MaxClasses)
	}
	readings := map[scalar]*cocoReading{}
	var lists []*cocoReading
	asClasses := !slices.ContainsFunc(categories, func(c cocoCategory[scalar]) bool { return len(c.Keypoints) > 0 })
	for _, category := range categories {
		if readings[category.ID] != nil {
			return nil, invalid("two categories have the id %.80q", category.ID)
		}
		reading := &cocoReading{cocoCategory: category}
		readings[category.ID] = reading
		if slices.ContainsFunc(lists, reading.sharesPoints) {
			asClasses = true
		} else if len(category.Keypoints) > 0 {
			lists = append(lists, reading)
		}
	}
	for _, list := range lists {
		d, err := list.question(b, len(lists) == 1, asClasses)
		if err != nil {
			return nil, err
		}
		for _, reading := range readings {
			if reading.sharesPoints(list) {
				reading.landmarks = d
			}
		}
	}
	if asClasses {
		d, err := classesQuestion(b, categories[0])
		if err != nil {
			return nil, err
		}
		for _, reading := range readings {
			reading.classes = d
		}
	}
	return readings, nil
}

// classesQuestion finds the question whose classes the categories are. An export of boxes names it.
func classesQuestion(b *builder, category cocoCategory[scalar]) (*draft, error) {
	if b.Exported && len(category.Keypoints) == 0 && !b.hasAsked() && b.lookup(category.Supercategory) != nil {
		return b.named(category.Supercategory, question.Classes)
	}
	return b.only(question.Classes, cocoClassesName)
}

func (r *cocoReading) sharesPoints(other *cocoReading) bool {
	return slices.Equal(r.Keypoints, other.Keypoints)
}

// question finds or creates the question for the category's keypoints.
func (r *cocoReading) question(b *builder, alone, shared bool) (d *draft, err error) {
	if alone && b.lookup(r.Name) == nil {
		d, err = b.only(question.Landmarks, pick((shared && !b.Exported) || r.Name == "", defaultLandmarksName, r.Name))
	} else {
		d, err = b.named(r.Name, question.Landmarks)
	}
	if d == nil {
		return nil, err
	}
	isNew := len(d.Points) == 0
	for _, name := range r.Keypoints {
		if _, err := d.point(name); err != nil {
			return nil, err
		}
	}
	if !isNew {
		return d, nil
	}
	for _, bone := range r.Skeleton {
		if joins := len(bone) == 2 && bone[0] != bone[1] && slices.Min(bone) >= 1 && slices.Max(bone) <= number(len(d.Points)); !joins {
			b.notef("%s: the skeleton is left out, since its lines must join two points, counted from 1.", d.Name)
			d.Skeleton = nil
			break
		}
		d.Skeleton = append(d.Skeleton, [2]int{int(bone[0]) - 1, int(bone[1]) - 1})
	}
	return d, nil
}

func readInstance(b *builder, annotation cocoAnnotation[scalar], image *cocoImage[scalar], reading *cocoReading) (row Row, err error) {
	if image == nil || reading == nil {
		return row, invalid("the file does not list both image_id %.80q and category_id %.80q", annotation.Image, annotation.Category)
	}
	row = Row{Path: image.FileName, Annotator: string(annotation.Annotator), Test: annotation.Split == splitTest, frame: image.Frame, object: true}
	if area := annotation.Box; len(area) == 4 {
		row.box = newBox(float64(area[0]), float64(area[1]), float64(area[2]), float64(area[3]))
	}
	b.HasSplit = b.HasSplit || annotation.Split != ""
	if row.At, err = parseTime(annotation.LabelledAt); err != nil {
		return row, question.Invalidf(columnLabelledAt, "%.80q %v", annotation.LabelledAt, err)
	}
	if d := reading.landmarks; d != nil && len(annotation.Keypoints) > 0 {
		if len(annotation.Keypoints) != 3*len(reading.Keypoints) {
			return row, invalid("keypoints has %d numbers, but the category's %d points need three each", len(annotation.Keypoints), len(reading.Keypoints))
		}
		answer := d.none(d.reach(reading.Keypoints))
		for i, name := range reading.Keypoints {
			x := annotation.Keypoints[3*i]
			y := annotation.Keypoints[3*i+1]
			visibility := annotation.Keypoints[3*i+2]
			switch visibility {
			case cocoUnlabelled:
			case cocoOccluded, cocoVisible:
				if err := d.place(&answer, name, question.Point{X: float64(x), Y: float64(y)}); err != nil {
					return row, err
				}
			default:
				return row, invalid("the visibility of %s is %v, where a label has 0, 1 or 2", name, visibility)
			}
		}
		row.Answers = question.Answers{answer}
		row.size = newSize(image.Width, image.Height)
	}
	if reading.landmarks == nil && reading.classes == nil {
		b.notef("Objects of the category %.80q are left out, since no question is about them.", reading.Name)
	}
	// An export's category for the points alone is no class.
	if reading.classes != nil && (!b.Exported || reading.Name != reading.Supercategory || len(reading.Keypoints) == 0) {
		answer, err := reading.classes.class(reading.Name)
		row.Answers = append(row.Answers, answer)
		return row, err
	}
	return row, nil
}
