package modelfile

import (
	"time"

	"labeler/internal/fields"
	"labeler/internal/imagefile/bands"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// About is the part of a saved model that people and other programs can read.
// Files outlive releases, so no name in it may change its meaning.
type About struct {
	// Format is the version of the file. Write sets it.
	Format int `json:"format"`
	// Labeler is the release that saved it.
	Labeler string    `json:"labeler"`
	SavedAt time.Time `json:"saved_at"`
	// Encoders must be had elsewhere. None makes the features if they came from a NumPy file.
	Encoders []Encoder `json:"encoders"`
	// Images counts the project's images, labelled or not.
	Images    int                            `json:"images"`
	Questions question.Questions             `json:"questions"`
	Taught    map[question.QuestionID]Taught `json:"taught"`
	// ClipSeconds is the length up to which the project asked about a video whole.
	ClipSeconds float64 `json:"clip_seconds,omitempty"`
	// Scales maps samples of more than 8 bits to brightness as the project did, for each kind of image.
	Scales map[string]bands.Scale `json:"scales,omitempty"`
	// Boxes says that it was taught on boxes, and not on whole images.
	Boxes bool `json:"boxes,omitempty"`
	// Fields has the names of the project's folder levels, and its gap between events.
	Fields fields.Settings `json:"fields,omitzero"`
}

// Use is what an encoder is needed for.
type Use string

// The uses of an encoder.
const (
	ForFeatures  Use = "features"
	ForLandmarks Use = "landmarks"
	ForWords     Use = "words"
)

// Encoder names a published encoder, or one that the user brought.
type Encoder struct {
	Use Use `json:"use"`
	// ID holds the start of the SHA-256 of its weights.
	ID string `json:"id"`
	// Name is its Hugging Face name, if it is one that labeler can download.
	Name      string `json:"name,omitempty"`
	Precision string `json:"precision"`
}

// Encoder returns the encoder that has a use, if there is one.
func (a *About) Encoder(use Use) (Encoder, bool) {
	for _, e := range a.Encoders {
		if e.Use == use {
			return e, true
		}
	}
	return Encoder{}, false
}

// Taught says what one question was learnt from, and how well.
type Taught struct {
	// Labels counts the images that it learnt from, and ByClass those of each class.
	Labels  int            `json:"labels"`
	ByClass map[string]int `json:"by_class,omitempty"`
	// Error is nil if too few images were kept aside to measure it.
	Error *Error `json:"error,omitempty"`
	// Calibration corrects each guess, and Evidence gives the thresholds for a precision.
	Calibration stats.Calibration                `json:"calibration"`
	Evidence    stats.Evidence[question.ClassID] `json:"evidence"`
}

// Error is a question's error on the project's own images, with its 95% interval.
type Error struct {
	Metric stats.Metric `json:"metric"`
	stats.Band
	// Source is what it was measured on, and Images on how many.
	Source question.Purpose `json:"source"`
	Images int              `json:"images"`
}
