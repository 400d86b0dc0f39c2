package labelfile

import (
	"cmp"
	"slices"
	"strings"

	"labeler/internal/question"
)

var studioKinds = map[string]question.Kind{
	studioChoices: question.Classes, studioNumber: question.Slider, studioRating: question.Slider, studioKeypoints: question.Landmarks,
	studioBoxes: question.Classes, studioTaxonomy: question.Classes,
}

func readLabelStudio(b *builder, text []byte) error {
	b.Format = formatLabelStudio
	b.Unit = "task"
	b.exactCase = true
	b.absentIsHidden = true
	b.units = Pixels // each point is converted as it is read
	return eachObject(text, func(n int, task *studioTask) error {
		for _, prediction := range task.Predictions {
			b.modelAnswers += min(1, len(prediction.Result))
		}
		for _, annotation := range append(task.Annotations, task.Completions...) {
			if annotation.WasCancelled || annotation.Skipped {
				continue
			}
			if err := readAnnotation(b, n, task, annotation); err != nil {
				return errorAt(b.Unit, n, err)
			}
		}
		return nil
	})
}

// readAnnotation adds a row for each image of the task and each object in it.
func readAnnotation(b *builder, n int, task *studioTask, annotation studioAnnotation) (err error) {
	blank := Row{Line: n, Annotator: cmp.Or(studioPerson(annotation.CompletedBy), task.text(columnAnnotator)), Test: task.text(columnSplit) == splitTest}
	b.HasSplit = b.HasSplit || task.text(columnSplit) != ""
	b.Exported = b.Exported || (task.text(columnLabelledAt) != "" && annotation.CompletedBy == nil)
	when := cmp.Or(string(annotation.UpdatedAt), string(annotation.CreatedAt), task.text(columnLabelledAt))
	if blank.At, err = parseTime(when); err != nil {
		return question.Invalidf("created_at", "%.80q %v", when, err)
	}
	blank.readExtras(task.text)
	type object struct {
		image  string
		region scalar
	}
	var rows []*Row
	current := map[object]*Row{}
	regionOf := regionFinder(annotation.Result)
	for _, result := range annotation.Result {
		key := object{result.ToName, regionOf(result)}
		if current[key] == nil || repeats(b, current[key], result) {
			row := blank
			row.Path, row.aliases = task.imagePath(result.ToName)
			current[key] = &row
			rows = append(rows, &row)
		}
		if err := readResult(b, task, current[key], result); err != nil {
			return err
		}
	}
	for _, row := range rows {
		row.object = len(rows) > 1
		if row.Path == "" && !row.Empty() {
			b.leaveOut(row, "the task has no image, or several, and none is named as the result's to_name is")
		} else if err := b.addByAuthor(*row, b.authorsIn(task.text)); err != nil {
			return err
		}
	}
	return nil
}

// regionFinder returns a function that says which object a result describes, or "" for the image as a whole.
// A box is an object, and so is a region with others below it. Results about a region share its id.
func regionFinder(results []studioResult) func(studioResult) scalar {
	parents := map[scalar]scalar{}
	isObject := map[scalar]bool{}
	for _, result := range results {
		if result.ParentID != "" {
			parents[result.ID] = result.ParentID
			isObject[result.ParentID] = true
		}
		isObject[result.ID] = isObject[result.ID] || strings.HasPrefix(result.Type, "rectangle")
	}
	return func(result studioResult) scalar {
		const deepest = 100
		id := cmp.Or(result.ParentID, result.ID)
		for depth := 0; parents[id] != "" && id != "" && depth < deepest; depth++ {
			id = parents[id]
		}
		return pick(isObject[id], id, "")
	}
}

// repeats reports whether a row has what a result gives already, so that the result must be another object's.
func repeats(b *builder, row *Row, result studioResult) bool {
	d := b.lookup(result.FromName)
	if d == nil {
		return false
	}
	answer, answered := row.Answers.For(d.ID)
	if points := result.Value.Keypoints; answered && len(points) > 0 {
		at := d.pointIndex(question.CleanName(points[0]))
		return at >= 0 && !answer.Point(at).Hidden
	}
	return answered
}

func readResult(b *builder, task *studioTask, row *Row, result studioResult) error {
	if strings.HasPrefix(result.Type, "rectangle") && result.Value.X != nil && result.Value.Y != nil {
		row.box = result.Value.box()
	}
	kind, supported := studioKinds[foldText(result.Type)]
	names := result.Value.classes()
	switch {
	case !supported:
		b.notef("Results of the type %.40q are left out.", result.Type)
		return nil
	case result.FromName == columnCantTell:
		return readCantTell(b, row, result.Value.Choices)
	case len(names) == 1 && strings.EqualFold(names[0], question.UnnameableName):
		row.Unnameable = true
		return nil
	case slices.Contains(task.Meta.Tags, result.FromName):
		kind = question.Tags
	}
	d, err := b.named(result.FromName, kind)
	if d == nil {
		return err
	}
	var answer question.Answer
	switch value := cmp.Or(result.Value.Number, result.Value.Rating); {
	case kind == question.Landmarks:
		return readKeypoint(d, row, result)
	case d.Traits().OneClass && len(names) > 1:
		b.leaveOut(row, "%s", severalAnswers(len(names), d.Name))
		return nil
	case holdsSeveral(d.Kind), d.Traits().OneClass && len(names) == 1:
		answer, err = d.classes(names)
	case kind == question.Slider && value != nil:
		answer, err = d.number(float64(*value))
	default:
		return nil
	}
	row.Answers = append(row.Answers, answer)
	return err
}

func readKeypoint(d *draft, row *Row, result studioResult) error {
	point, err := result.Value.point(result.Width, result.Height)
	if err != nil {
		return question.Invalidf(d.Name, "%v", err)
	}
	at := slices.IndexFunc(row.Answers, func(a question.Answer) bool { return a.Question == d.ID })
	if at < 0 {
		at = len(row.Answers)
		row.Answers = append(row.Answers, d.landmarks())
	}
	row.size = newSize(result.Width, result.Height)
	return d.place(&row.Answers[at], result.Value.Keypoints[0], point)
}

// readCantTell reads the choices by which an export keeps answers that Label Studio has no result for.
func readCantTell(b *builder, row *Row, names []scalar) error {
	for _, choice := range names {
		name, hidden := strings.CutSuffix(string(choice), hiddenMark)
		d, err := b.named(name, pick(hidden, question.Landmarks, ""))
		if err != nil {
			return err
		}
		if d != nil && !row.Covers(d.ID) {
			row.Answers = append(row.Answers, pick(hidden, d.none(1), d.cantTell()))
		}
	}
	return nil
}

// studioPerson names the annotator, whom Label Studio gives as a number or an object.
func studioPerson(completedBy any) string {
	switch person := completedBy.(type) {
	case string:
		return person
	case float64:
		return "label-studio-" + formatNumber(person)
	case map[string]any:
		return cmp.Or(studioPerson(person["email"]), studioPerson(person["id"]))
	}
	return ""
}

func (t *studioTask) text(key string) string {
	for _, m := range t.Data {
		if strings.EqualFold(m.name, key) {
			return plainText(m.value)
		}
	}
	return ""
}

// imagePath finds the image that results for a tag are about. The tag is as a rule named as its key in the data is.
func (t *studioTask) imagePath(tag string) (name string, aliases []string) {
	var links []string
	for _, m := range t.Data {
		if link, ok := m.value.(string); ok && namesImage(link) {
			links = append(links, link)
		}
	}
	switch name := t.text(columnPath); {
	case name != "" && (len(links) <= 2 || !namesImage(t.text(tag))):
		return name, []string{cmp.Or(t.text("image"), name)}
	case namesImage(t.text(tag)):
		return t.text(tag), nil
	case len(slices.Compact(links)) == 1:
		return links[0], nil
	case len(links) == 0 && t.FileUpload != "":
		return "/data/upload/" + t.FileUpload, nil
	case len(links) == 0 || tag == "":
		return cmp.Or(t.text(tag), t.text("image")), nil
	}
	return "", nil
}
