package labelfile

import (
	"errors"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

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
	Meta        studioMeta         `json:"meta,omitzero"`
}

// studioMeta is what an export adds to a task, since a single choice does not show that there could be more.
type studioMeta struct {
	Tags []string `json:"labeler_tags,omitzero"`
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

// UnmarshalJSONFrom passes over an id, which is all that an export has of a task's predictions.
func (a *studioAnnotation) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '0' {
		a.Result = make([]studioResult, 1)
		a.Skipped = true
		return decoder.SkipValue()
	}
	type plain studioAnnotation
	return json.UnmarshalDecode(decoder, (*plain)(a))
}

type studioResult struct {
	ParentID scalar      `json:"parentID,omitzero"`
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
	Choices   []scalar   `json:"choices,omitzero"`
	Number    *number    `json:"number,omitzero"`
	Rating    *number    `json:"rating,omitzero"`
	X         *number    `json:"x,omitzero"`
	Y         *number    `json:"y,omitzero"`
	Size      number     `json:"width,omitzero"`
	Height    number     `json:"height,omitzero"`
	Boxes     []scalar   `json:"rectanglelabels,omitzero"`
	Taxonomy  [][]scalar `json:"taxonomy,omitzero"`
	Keypoints []string   `json:"keypointlabels,omitzero"`
}

// The types of result that answer a question.
const (
	studioChoices   = "choices"
	studioNumber    = "number"
	studioRating    = "rating"
	studioKeypoints = "keypointlabels"
	studioBoxes     = "rectanglelabels"
	studioTaxonomy  = "taxonomy"
)

// classes lists the choices, the labels of a box, or the last level of each path through a taxonomy.
func (v studioValue) classes() (names []string) {
	for _, name := range slices.Concat(v.Choices, v.Boxes) {
		names = append(names, string(name))
	}
	for _, levels := range v.Taxonomy {
		if len(levels) > 0 {
			names = append(names, string(levels[len(levels)-1]))
		}
	}
	return names
}

func (v studioValue) box() *box {
	return newBox(float64(*v.X)/100, float64(*v.Y)/100, float64(v.Size)/100, float64(v.Height)/100)
}

func (v studioValue) point(width, height number) (question.Point, error) {
	if len(v.Keypoints) != 1 || v.X == nil || v.Y == nil || newSize(width, height) == [2]int{} {
		return question.Point{}, errors.New("a keypoint needs x, y, one label, original_width and original_height")
	}
	return question.Point{X: fromPercent(float64(*v.X), float64(width)), Y: fromPercent(float64(*v.Y), float64(height))}, nil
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
