package model

import (
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
)

// Each landmark has three outputs.
const (
	pointX = iota
	pointY
	pointHidden
	pointOutputs
)

// task is the questions that share one model: a classes question, a landmarks
// question, or sliders. Its answers are the outputs from al.FirstAnswer on.
type task struct {
	questions question.Questions
	recipe    *recipe
	model     *al.Model
	// rows are the labelled rows, in the order learnt.
	rows []int
	// classes names the outputs of a classes question, in the order first seen.
	classes []question.ClassID
	// moments sums each output's targets.
	moments     []moments
	calibration calibration
}

// moments are the sums that give the mean of an output's targets.
type moments struct{ count, sum float64 }

func (m moments) mean() float64 { return m.sum / max(m.count, 1) }

func (t *task) kind() question.Kind { return t.questions[0].Kind }

// clone returns a copy that later labels leave alone.
func (t *task) clone() *task {
	c := *t
	c.model, c.moments = t.model.Clone(), slices.Clone(t.moments)
	return &c
}

// relevant returns the examples that say something on the task's questions.
func (t *task) relevant(examples []Example) []Example {
	return slices.DeleteFunc(slices.Clone(examples), func(e Example) bool {
		return !slices.ContainsFunc(t.questions, func(q question.Question) bool { return e.Verdict.Covers(q.ID) })
	})
}

// record notes relevant examples as learnt, and returns their targets for the model.
func (t *task) record(examples []Example) al.Matrix {
	y := t.targets(examples)
	t.rows = append(t.rows, rowsOf(examples)...)
	t.moments = append(t.moments, make([]moments, y.Cols-len(t.moments))...)
	for i := range y.Rows {
		for output, target := range y.Row(i) {
			if m := &t.moments[output]; !al.IsMissing(target) {
				m.count, m.sum = m.count+1, m.sum+float64(target)
			}
		}
	}
	return y
}

// targets has a row for each relevant example. It adds the classes that are new.
func (t *task) targets(examples []Example) al.Matrix {
	answers := len(t.questions)
	switch t.kind() {
	case question.Classes:
		for _, e := range examples {
			if class := t.class(e.Verdict); class != 0 && !slices.Contains(t.classes, class) {
				t.classes = append(t.classes, class)
			}
		}
		answers = len(t.classes)
	case question.Landmarks:
		answers = pointOutputs * len(t.questions[0].Points)
	}
	y := al.NewMatrix(len(examples), al.FirstAnswer+answers)
	for i, e := range examples {
		row := y.Row(i)
		row[al.Ones], row[al.Unnameable] = 1, indicator(e.Verdict.Unnameable)
		row[al.Refused] = indicator(!t.setAnswers(row, e.Verdict))
	}
	return y
}

// setAnswers fills in a verdict's targets, and reports whether it gave any answer.
func (t *task) setAnswers(row []float32, verdict question.Verdict) (answered bool) {
	answers := row[al.FirstAnswer:]
	if t.kind() == question.Classes {
		class := t.class(verdict)
		if class != 0 {
			answers[slices.Index(t.classes, class)] = 1
		} else if !verdict.Unnameable {
			// Unnameable competes with the classes, so it learns from the same images as they do.
			setMissing(row[al.Unnameable:])
		}
		return class != 0
	}
	setMissing(answers)
	for i := range t.questions {
		q := &t.questions[i]
		answer, ok := verdict.Answers.For(q.ID)
		if !ok || answer.CantTell {
			continue
		}
		if q.Kind == question.Slider {
			answers[i], answered = float32((answer.Value-q.Min)/sliderSpan(q)), true
		}
		for k := range q.Points {
			point, outputs := answer.Point(k), answers[k*pointOutputs:]
			if k < len(answer.Points) {
				outputs[pointHidden] = indicator(point.Hidden)
			}
			if !point.Hidden {
				outputs[pointX], outputs[pointY], answered = float32(point.X), float32(point.Y), true
			}
		}
	}
	return answered
}

// class returns the live class that a verdict gives, or 0. One added since the fit stands for itself.
func (t *task) class(verdict question.Verdict) question.ClassID {
	q := &t.questions[0]
	answer, ok := verdict.Answers.For(q.ID)
	if !ok || answer.CantTell {
		return 0
	}
	if live := q.Resolve(answer.Class); live != 0 {
		return live
	}
	return answer.Class
}

// sliderSpan is the unit of a slider's targets, which run from 0 to 1.
func sliderSpan(q *question.Question) float64 {
	if q.Max > q.Min {
		return q.Max - q.Min
	}
	return 1
}

func setMissing(targets []float32) {
	for i := range targets {
		targets[i] = al.Missing
	}
}

func indicator(is bool) float32 {
	if is {
		return 1
	}
	return 0
}

func rowsOf(examples []Example) []int {
	rows := make([]int, len(examples))
	for i, e := range examples {
		rows[i] = e.Row
	}
	return rows
}
