package labelfile

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"labeler/internal/question"
	"labeler/internal/split"
)

// Entry is what is written of one item.
type Entry struct {
	Path  string
	Image question.Image
	// The people's part, which is empty where only a model has answered.
	question.Verdict
	Annotator     string
	At            time.Time
	Test, Settles bool
	// Part is its side, if the Content is Split.
	Part split.Part
	// Model has guesses only for questions that the people's part does not cover. See AddPrediction.
	Model question.Prediction
	// Event is filled in for the formats that are ByEvent.
	Event Event
	// Extra holds a cell for each of Content.Extra.
	Extra []Cell
}

// source says who gave the entry's answers.
func (e *Entry) source() string {
	switch {
	case e.Empty():
		return sourceModel
	case len(e.Model.Guesses) > 0:
		return sourceMixed
	}
	return sourceHuman
}

// answer returns the answer to a question and who gave it, which is "" if nobody did.
// Only a model's answer has its confidence filled in.
func (e *Entry) answer(q question.QuestionID) (question.Guess, string) {
	if answer, ok := e.Answers.For(q); ok {
		return question.Guess{Answer: answer}, sourceHuman
	}
	if guess, ok := e.Model.For(q); ok {
		return guess, sourceModel
	}
	return question.Guess{}, ""
}

func (c *Content) hasSplitColumn() bool { return c.Split || c.HasTest }

// splitOf is empty if the content has no such column.
func (c *Content) splitOf(e *Entry) string {
	switch {
	case c.Split:
		return e.Part.String()
	case !c.HasTest:
		return ""
	case e.Test:
		return splitTest
	}
	return pick(e.Empty(), "", splitPool)
}

// AddPrediction takes the model's word where people gave none, without the digits that mean nothing.
// Accept, unless it is nil, chooses among the guesses.
func (e *Entry) AddPrediction(prediction question.Prediction, accept func(question.Guess) bool) {
	if prediction.Unnameable {
		e.Model.Unnameable = true
		return
	}
	for _, guess := range prediction.Guesses {
		if e.Covers(guess.Question) || (accept != nil && !accept(guess)) {
			continue
		}
		guess.Confidence = roundTo(guess.Confidence, 4)
		guess.Value = significant(guess.Value, 6)
		guess.SD = significant(guess.SD, 3)
		guess.Points = slices.Clone(guess.Points)
		guess.PointConfidence = slices.Clone(guess.PointConfidence)
		for i, p := range guess.Points {
			guess.Points[i].X = roundTo(p.X, 2)
			guess.Points[i].Y = roundTo(p.Y, 2)
		}
		for i, confidence := range guess.PointConfidence {
			guess.PointConfidence[i] = roundTo(confidence, 4)
		}
		e.Model.Guesses = append(e.Model.Guesses, guess)
	}
}

// pointConfidence is 0 for a point on which the model gave none.
func pointConfidence(guess question.Guess, i int) float64 {
	if i >= len(guess.PointConfidence) {
		return 0
	}
	return guess.PointConfidence[i]
}

// poseConfidence is the mean confidence of a guess's points.
func poseConfidence(guess question.Guess) float64 {
	sum := 0.0
	for _, confidence := range guess.PointConfidence {
		sum += confidence
	}
	return roundTo(sum/float64(max(1, len(guess.PointConfidence))), 4)
}

func roundTo(value float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(value*scale) / scale
}

func significant(value float64, digits int) float64 {
	if value == 0 {
		return 0
	}
	return parseFinite(strconv.FormatFloat(value, 'g', digits, 64))
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// whole returns the size of the picture that the item is, or is cut from.
func (e *Entry) whole() question.Image {
	return pick(e.Image.IsBox(), question.Image{Width: e.Image.WholeSize.X, Height: e.Image.WholeSize.Y}, e.Image)
}

// inWhole moves a point from the item to the picture that it is cut from.
func (e *Entry) inWhole(p question.Point) question.Point {
	if !p.Hidden {
		p.X += float64(e.Image.Box.Min.X)
		p.Y += float64(e.Image.Box.Min.Y)
	}
	return p
}

// pictureName is the same for the boxes of one photo or frame.
func (e *Entry) pictureName() string {
	return e.Path + pick(e.Image.IsNumbered(), e.Image.Unboxed().Suffix(), "")
}

// IsCutOut reports whether a copy of an item is a PNG of its own, and not its file.
func IsCutOut(item question.Image) bool { return item.IsNumbered() || item.IsBox() }

// copyName is the path of a copy of the item. See readPartName.
func (e *Entry) copyName() string {
	if !IsCutOut(e.Image) {
		return e.Path
	}
	return e.Path + strings.ReplaceAll(e.Image.Suffix(), "#", "@") + ".png"
}

// classNames lists the classes that an answer gives.
func classNames(q *question.Question, answer question.Answer) (names []string) {
	for _, class := range answer.Classes() {
		names = append(names, q.ClassName(class))
	}
	return names
}
