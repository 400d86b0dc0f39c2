package labelfile

import (
	"cmp"
	"math"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode"

	"labeler/internal/question"
)

// studioTask is a task of Label Studio's JSON.
type studioTask struct {
	ID          any                `json:"id,omitzero"`
	Data        object[any]        `json:"data"`
	FileUpload  string             `json:"file_upload,omitzero"`
	Annotations []studioAnnotation `json:"annotations"`
	Completions []studioAnnotation `json:"completions,omitzero"` // the name before version 1
	Predictions []studioAnnotation `json:"predictions"`
}

type studioAnnotation struct {
	Result       []studioResult `json:"result"`
	WasCancelled bool           `json:"was_cancelled,omitzero"`
	Skipped      bool           `json:"skipped,omitzero"`
	CompletedBy  any            `json:"completed_by,omitzero"`
	CreatedAt    scalar         `json:"created_at,omitzero"`
	UpdatedAt    scalar         `json:"updated_at,omitzero"`
	ModelVersion scalar         `json:"model_version,omitzero"`
}

type studioResult struct {
	ID       scalar      `json:"id,omitzero"`
	FromName string      `json:"from_name"`
	ToName   string      `json:"to_name"`
	Type     string      `json:"type"`
	Width    number      `json:"original_width,omitzero"`
	Height   number      `json:"original_height,omitzero"`
	Score    *number     `json:"score,omitzero"`
	Value    studioValue `json:"value"`
}

type studioValue struct {
	Choices   []scalar `json:"choices,omitzero"`
	Number    *number  `json:"number,omitzero"`
	Rating    *number  `json:"rating,omitzero"`
	X         *number  `json:"x,omitzero"`
	Y         *number  `json:"y,omitzero"`
	Size      number   `json:"width,omitzero"`
	Keypoints []string `json:"keypointlabels,omitzero"`
}

// The types of result that answer a question.
const (
	studioChoices   = "choices"
	studioNumber    = "number"
	studioRating    = "rating"
	studioKeypoints = "keypointlabels"
)

var studioKinds = map[string]question.Kind{
	studioChoices: question.Classes, studioNumber: question.Slider, studioRating: question.Slider, studioKeypoints: question.Landmarks,
}

func readLabelStudio(b *builder, text []byte) error {
	b.Format, b.Unit = formatLabelStudio, "task"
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

func readAnnotation(b *builder, n int, task *studioTask, annotation studioAnnotation) (err error) {
	row := Row{Line: n, Annotator: cmp.Or(studioPerson(annotation.CompletedBy), task.text(columnAnnotator))}
	row.Path, row.aliases = task.imagePath()
	row.Test = task.text(columnSplit) == splitTest
	b.HasSplit, b.exactCase = b.HasSplit || task.text(columnSplit) != "", true
	when := cmp.Or(string(annotation.UpdatedAt), string(annotation.CreatedAt), task.text(columnLabelledAt))
	if row.At, err = parseTime(when); err != nil {
		return question.Invalidf("created_at", "%.80q %v", when, err)
	}
	for _, result := range annotation.Result {
		if err := readResult(b, &row, result); err != nil {
			return err
		}
	}
	return b.add(row)
}

func readResult(b *builder, row *Row, result studioResult) error {
	kind, supported := studioKinds[foldText(result.Type)]
	switch {
	case !supported:
		b.notef("Results of the type %.40q are left out.", result.Type)
		return nil
	case result.FromName == columnCantTell:
		return readCantTell(b, row, result.Value.Choices)
	case len(result.Value.Choices) == 1 && strings.EqualFold(string(result.Value.Choices[0]), question.UnnameableName):
		row.Unnameable = true
		return nil
	}
	d, err := b.named(result.FromName, kind)
	if d == nil {
		return err
	}
	if kind == question.Landmarks {
		return readKeypoint(d, row, result)
	}
	var answer question.Answer
	switch value := cmp.Or(result.Value.Number, result.Value.Rating); {
	case row.Covers(d.ID) || len(result.Value.Choices) > 1:
		return question.Invalidf(d.Name, "the image has several answers, and a question takes one")
	case kind == question.Classes && len(result.Value.Choices) == 1:
		answer, err = d.class(string(result.Value.Choices[0]))
	case kind == question.Slider && value != nil:
		answer, err = d.number(float64(*value))
	default:
		return nil
	}
	row.Answers = append(row.Answers, answer)
	return err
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
			row.Answers = append(row.Answers, pick(hidden, d.landmarks(), d.cantTell()))
		}
	}
	return nil
}

func readKeypoint(d *draft, row *Row, result studioResult) error {
	value := result.Value
	if len(value.Keypoints) != 1 || value.X == nil || value.Y == nil || newSize(result.Width, result.Height) == [2]int{} {
		return question.Invalidf(d.Name, "a keypoint needs x, y, one label, original_width and original_height")
	}
	at := 0
	for at < len(row.Answers) && row.Answers[at].Question != d.ID {
		at++
	}
	if at == len(row.Answers) {
		row.Answers = append(row.Answers, d.landmarks())
	}
	row.size = newSize(result.Width, result.Height)
	return d.place(&row.Answers[at], value.Keypoints[0], question.Point{
		X: fromPercent(float64(*value.X), float64(result.Width)),
		Y: fromPercent(float64(*value.Y), float64(result.Height)),
	})
}

func toPercent(pixels, size float64) float64 { return pixels / size * 100 }

// fromPercent prefers the plainest number that toPercent maps back exactly, so that a round trip changes nothing.
func fromPercent(percent, size float64) float64 {
	pixels := percent / 100 * size
	for _, candidate := range []float64{roundTo(pixels, 9), pixels, math.Nextafter(pixels, 0), math.Nextafter(pixels, size)} {
		if toPercent(candidate, size) == percent {
			return candidate
		}
	}
	return pixels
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
		if text, ok := m.value.(string); ok && strings.EqualFold(m.name, key) {
			return text
		}
	}
	return ""
}

var uploadPrefix = regexp.MustCompile(`^([0-9a-f]{8}|[0-9a-f-]{36})-`)

// imagePath finds the file behind a task's image, which is a local-files link, an upload, or a URL.
func (t *studioTask) imagePath() (name string, aliases []string) {
	if name := t.text(columnPath); name != "" {
		return name, nil
	}
	link := t.text("image")
	for _, m := range t.Data {
		if text, ok := m.value.(string); ok && link == "" && (namesImage(text) || namesImage(linkedPath(text))) {
			link = text
		}
	}
	name = linkedPath(cmp.Or(link, t.FileUpload))
	return name, []string{link, uploadPrefix.ReplaceAllString(path.Base(name), "")}
}

func linkedPath(link string) string {
	_, local, isLocal := strings.Cut(link, "local-files/?d=")
	if isLocal {
		link = local
	} else if strings.Contains(link, "://") {
		link, _, _ = strings.Cut(link, "?")
	}
	if decoded, err := url.PathUnescape(link); err == nil {
		return decoded
	}
	return link
}

// asUploaded is what Label Studio makes of the name of an uploaded file.
func asUploaded(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' {
			return '_'
		}
		return pick(unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_.", r), r, -1)
	}, name)
}
