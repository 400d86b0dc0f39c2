package report

import (
	"strings"

	"labeler/internal/fields"
	"labeler/internal/ledger"
	"labeler/internal/question"
)

// Match is a condition on a label or a prediction. The zero Match passes everything.
type Match struct {
	// Present and Absent ask for there being an answer, or none.
	Present, Absent, Unnameable bool
	Class                       question.ClassID
}

// Range is an interval whose ends may be open.
type Range struct{ Min, Max *float64 }

// Standing is how far an image has come, over all questions.
type Standing string

// The standings that can be asked for. An image may have several.
const (
	// Pending images are still to be asked.
	Pending  Standing = "pending"
	Labelled Standing = "labelled"
	Audited  Standing = "audit"
	Tested   Standing = "test"
	Accepted Standing = "accepted"
	SetAside Standing = "set_aside"
)

// Filter picks images for the gallery. An image must pass all of it.
type Filter struct {
	Question          question.QuestionID
	Label, Prediction Match
	// Answer is about the label or, where there is none, the prediction.
	Answer Match
	// Confidence is that of the predicted class, and Value the slider's: labelled, or else predicted.
	Confidence, Value Range
	Standing          Standing
	Annotator         question.PersonID
	// Batch counts from 1.
	Batch int
	// Folder is how the path starts.
	Folder string
	Fields fields.Filter
	// Shuffle, unless it is 0, seeds a random order.
	Shuffle uint64
	// Ranking, unless it is nil, lists the only images to consider, in their order.
	Ranking []question.ImageID
	// Blind leaves out the images that await an audit, since their place in the list would give their answer away.
	Blind bool
}

// AsksModel reports whether the model's predictions have a say in what passes.
func (f Filter) AsksModel() bool {
	return f.Prediction != Match{} || f.Answer != Match{} || f.Confidence != Range{} || f.Value != Range{}
}

// needsRecord reports whether only an image with a label or a mark can pass.
func (f Filter) needsRecord() bool {
	return f.Label != Match{} && !f.Label.Absent || f.Standing != "" && f.Standing != Pending || f.Annotator != 0
}

func (m Match) passes(verdict question.Verdict, q question.QuestionID) bool {
	answer, answered := verdict.Answers.For(q)
	switch {
	case m.Present || m.Absent:
		return m.Present == (answered || verdict.Unnameable)
	case m.Unnameable:
		return verdict.Unnameable
	default:
		return m.Class == 0 || !verdict.Unnameable && answer.Has(m.Class)
	}
}

func (r Range) passes(x float64, known bool) bool {
	return r == Range{} || known && (r.Min == nil || x >= *r.Min) && (r.Max == nil || x <= *r.Max)
}

func (s Standing) passes(item Item, questions question.Questions) bool {
	switch s {
	case Pending:
		answered := item.Label.Complete(questions) || item.Label.Empty() && item.Marks.Accepted.Unnameable ||
			!item.Marks.Accepted.Empty() && item.Label.Over(item.Marks.Accepted).Complete(questions)
		return !answered && !item.Marks.SetAside && item.Label.Purpose != question.Test
	case Labelled:
		return item.Label.Labels > 0
	case Audited:
		return item.Label.Purpose == question.Audit
	case Tested:
		return item.Label.Purpose == question.Test
	case Accepted:
		return !item.Marks.Accepted.Empty()
	case SetAside:
		return item.Marks.SetAside
	}
	return true
}

// passesImage is the part of a filter that needs neither labels nor a model.
func (t *Tracker) passesImage(f Filter, image question.Image) bool {
	return image.ID != 0 && !image.Missing && strings.HasPrefix(image.Path, f.Folder) && f.Fields.Passes(image) &&
		(f.Batch == 0 || f.Batch == 1+t.project.Sampling().Batches.Of(image.ID))
}

// passesLabel is the part that needs no model.
func (t *Tracker) passesLabel(f Filter, item Item) bool {
	hidden := f.Blind && item.Reserved
	passes := !hidden && f.Label.passes(item.Label.Verdict, f.Question) && f.Standing.passes(item, t.project.Questions())
	if passes && f.Annotator != 0 {
		return t.labelledBy(item.Image.ID, f.Annotator)
	}
	return passes
}

func (t *Tracker) labelledBy(id question.ImageID, person question.PersonID) (labelled bool) {
	t.project.ReadLedger(func(l *ledger.Ledger) { labelled = !l.LabelBy(id, person).Empty() })
	return labelled
}

func (f Filter) passesPrediction(item Item) bool {
	if !f.AsksModel() {
		return true
	}
	guess, guessed := item.Prediction.For(f.Question)
	verdict := item.Verdict()
	answer, answered := told(verdict, f.Question)
	return f.Prediction.passes(item.predicted(), f.Question) && f.Answer.passes(verdict, f.Question) &&
		f.Confidence.passes(guess.Confidence, guessed && !item.Prediction.Unnameable) && f.Value.passes(answer.Value, answered)
}
