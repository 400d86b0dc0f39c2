package report

import (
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

// Filter picks images for the gallery. An image must pass all of it.
type Filter struct {
	Question          question.QuestionID
	Label, Prediction Match
	// Confidence is that of the predicted class, and Value the slider's: labelled, or else predicted.
	Confidence, Value Range
	Annotator         question.PersonID
	// Folder is how the path starts.
	Folder string
	Fields fields.Filter
	// Shuffle, unless it is 0, seeds a random order.
	Shuffle uint64
	// Ranking, unless it is nil, lists the only images to consider, in their order. Those that await
	// an audit are left out, since their place in it would give their answer away.
	Ranking []question.ImageID
}

func (m Match) passes(unnameable bool, answer question.Answer, answered bool) bool {
	switch {
	case m.Present || m.Absent:
		return m.Present == (answered || unnameable)
	case m.Unnameable:
		return unnameable
	default:
		return m.Class == 0 || !unnameable && answer.Has(m.Class)
	}
}

func (r Range) passes(x float64, known bool) bool {
	return r == Range{} || known && (r.Min == nil || x >= *r.Min) && (r.Max == nil || x <= *r.Max)
}

// passesLabel is the part of a filter that needs no model.
func (t *Tracker) passesLabel(f Filter, id question.ImageID) (passes bool) {
	t.project.ReadLedger(func(l *ledger.Ledger) {
		label := l.Consensus(id)
		answer, answered := label.Answers.For(f.Question)
		passes = f.Label.passes(label.Unnameable, answer, answered) && (f.Annotator == 0 || !l.LabelBy(id, f.Annotator).Empty())
	})
	return passes
}

func (f Filter) passesPrediction(item Item) bool {
	if f.Ranking != nil && item.Reserved {
		return false
	}
	guess, guessed := item.Prediction.For(f.Question)
	named := guessed && !item.Prediction.Unnameable
	value, known := guess.Value, named
	if item.Label.Covers(f.Question) {
		answer, ok := told(item.Label.Verdict, f.Question)
		value, known = answer.Value, ok
	}
	return f.Prediction.passes(item.Prediction.Unnameable, guess.Answer, guessed) &&
		f.Confidence.passes(guess.Confidence, named) && f.Value.passes(value, known)
}
