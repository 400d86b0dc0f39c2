package report

import (
	"context"
	"reflect"

	"labeler/internal/db"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// minMeasured is the fewest images from which an error is shown.
const minMeasured = 10

// Curve is a question's error as the model learnt, on one kind of image.
type Curve struct {
	Source question.Purpose `json:"source" enum:"audit,test"`
	Points []CurvePoint     `json:"points"`
}

// CurvePoint is the error of the model at one checkpoint.
type CurvePoint struct {
	stats.Step
	Images int `json:"images" doc:"How many images it was measured on."`
}

// measurements are all that follows from the labels and checkpoints, whatever the goals.
type measurements struct {
	questions       map[question.QuestionID]measurement
	unnameableRate  *stats.Band
	secondsPerLabel float64
}

type measurement struct {
	labels int
	// source is what the error is measured on, and measured on how many images.
	source   question.Purpose
	measured int
	// error is nil with too few images. Otherwise it ends the first curve.
	error *stats.Band
	Breakdown
	// audits are the latest class guesses for the audited images.
	audits []stats.Trial[question.ClassID]
	// running is how far a running verification has come.
	running Verification
}

// truth is a person's answer for an image that the selecting model is kept from.
type truth struct {
	id     question.ImageID
	answer question.Answer
}

// measure scores the checkpoints against the labels as they now are.
func (t *Tracker) measure(ctx context.Context) {
	// Read in this order, an audit that is no longer waiting is sure to be among the labelled.
	goals, waiting := t.currentGoals(), t.project.ReservedImages()
	labelled, questions := t.labelled(), t.project.Questions()
	all := &measurements{
		questions:       make(map[question.QuestionID]measurement, len(questions)),
		unnameableRate:  unnameableRate(labelled),
		secondsPerLabel: secondsPerLabel(t.log()),
	}
	for i := range questions {
		q := &questions[i]
		m := measureQuestion(q, t.historyOf(q.ID), labelled)
		if run := goals.Verifications[q.ID]; run.State == Running {
			m.running = t.advance(ctx, q, run, labelled, waiting)
		}
		all.questions[q.ID] = m
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !reflect.DeepEqual(all, t.measured) {
		t.measured = all
		t.revision++
	}
}

func measureQuestion(q *question.Question, h history, labelled []labelledImage) measurement {
	m := measurement{labels: trainingLabels(labelled, q.ID), source: question.Audit}
	if m.labels == 0 {
		h = history{}
	}
	var scored []truth
	// An imported test set comes first: its owner chose it to be the measure.
	for _, source := range []question.Purpose{question.Test, question.Audit} {
		truths := truthsOf(labelled, q.ID, source)
		curve, measured := curveOf(q, h, truths), len(missesOf(q, h.latest, truths))
		if m.error == nil && (source == question.Audit || measured >= minMeasured) {
			m.source, m.measured, scored = source, measured, truths
		}
		if measured >= minMeasured {
			m.Curves = append(m.Curves, Curve{source, curve})
			m.error = &m.Curves[0].Points[len(m.Curves[0].Points)-1].Band
		}
	}
	m.breakDown(q, h.latest, labelled, scored)
	if q.Traits().HasClasses {
		m.audits = trialsOf(q, h.latest, labelled)
	}
	return m
}

// truthsOf leaves out unnameable images and "can't tell", for which no answer is right or wrong.
func truthsOf(labelled []labelledImage, q question.QuestionID, source question.Purpose) (truths []truth) {
	for i := range labelled {
		if image := &labelled[i]; image.Purpose == source {
			if answer, ok := told(image.Verdict, q); ok {
				truths = append(truths, truth{image.id, answer})
			}
		}
	}
	return truths
}

func curveOf(q *question.Question, h history, truths []truth) (points []CurvePoint) {
	for _, c := range h.curve() {
		if misses := missesOf(q, c, truths); len(misses) >= minMeasured {
			points = append(points, CurvePoint{stats.Step{Labels: c.Labels, Band: metricOf(q).Band(misses)}, len(misses)})
		}
	}
	return points
}

// missesOf scores a checkpoint on those of the images that it predicted, in their order.
func missesOf(q *question.Question, c db.Checkpoint, truths []truth) []stats.Misses {
	images := make([]stats.Misses, 0, min(len(truths), len(c.Images)))
	all := make(stats.Misses, 0, cap(images))
	for i := range truths {
		if guess, ok := guessFor(q, c, truths[i].id); ok {
			start := len(all)
			if all = q.Misses(all, guess.Answer, truths[i].answer); len(all) > start {
				images = append(images, all[start:])
			}
		}
	}
	return images
}

func unnameableRate(labelled []labelledImage) *stats.Band {
	audits, unnameable := 0, 0
	for i := range labelled {
		if image := &labelled[i]; image.Purpose == question.Audit {
			audits++
			if image.Unnameable {
				unnameable++
			}
		}
	}
	if audits < minMeasured {
		return nil
	}
	return new(stats.Proportion(unnameable, audits))
}
