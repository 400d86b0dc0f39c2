package report

import (
	"context"
	"reflect"

	"labeler/internal/db"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/queue"
	"labeler/internal/stats"
)

// minMeasured is the fewest images from which an error is shown.
const minMeasured = queue.MinAudits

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
	// error is nil with too few images, in all or in a batch that matters. Otherwise it ends the first curve.
	error *stats.Band
	// unchecked says that too many of the unlabelled images lie in batches that cannot be vouched for.
	unchecked bool
	batches   []BatchResult
	Breakdown
	// trials holds, by batch, the latest class guesses for the audits, and calibrations what they say of its confidence.
	trials       [][]stats.Trial[question.ClassID]
	calibrations []stats.Calibration
	// emptyLoss lacks what follows from the unlabelled images.
	emptyLoss *EmptyLoss
	// verification is how far a running one has come, or whether a finished one still holds.
	verification Verification
}

// measure scores the checkpoints against the labels as they now are.
func (t *Tracker) measure(ctx context.Context) {
	t.measuring.Lock()
	defer t.measuring.Unlock()
	// Read in this order, an audit that is no longer waiting is sure to be among the labelled.
	goals := t.currentGoals()
	waiting := t.project.ReservedImages()
	batches := t.project.Batches()
	labelled := t.labelled()
	questions := t.project.Questions()
	images := t.populationOf(batches, labelled)
	all := &measurements{
		questions:       make(map[question.QuestionID]measurement, len(questions)),
		unnameableRate:  images.unnameableRate(labelled),
		secondsPerLabel: secondsPerLabel(t.log()),
	}
	calibrations := project.Calibrations{Batches: images.design.Batches, ByQuestion: map[question.QuestionID][]stats.Calibration{}}
	for i := range questions {
		q := &questions[i]
		m := images.measure(q, t.historyOf(q.ID), labelled)
		if run, ok := goals.Verifications[q.ID]; ok {
			m.verification = t.follow(ctx, q, run, sample{images, labelled, waiting})
		}
		all.questions[q.ID] = m
		calibrations.ByQuestion[q.ID] = m.calibrations
	}
	t.project.SetCalibrations(calibrations)
	t.mu.Lock()
	defer t.mu.Unlock()
	if !reflect.DeepEqual(all, t.measured) {
		t.measured = all
		t.revision++
	}
}

func (p population) measure(q *question.Question, h history, labelled []labelledImage) measurement {
	m := measurement{labels: trainingLabels(labelled, q.ID), source: question.Audit}
	if m.labels == 0 {
		h = history{}
	}
	audits := p.truths(labelled, q.ID, question.Audit)
	m.batches = p.results(q, h.latest, audits)
	shares := p.shares(q, labelled, m.batches, audits)
	scored := weighed(h.latest, audits, shares)
	m.measured = len(samplesOf(q, h.latest, audits))
	if len(scored) > 0 {
		m.Curves = []Curve{{question.Audit, curveOf(q, h, audits, shares)}}
	} else {
		scored = audits
	}
	if q.Traits().HasClasses {
		m.trials, m.calibrations = p.trials(q, h.latest, labelled)
	}
	unmeasured := unlabelledShare(m.batches, func(b BatchResult) bool { return b.Error == nil })
	m.unchecked = len(m.batches) > 1 && unlabelledShare(m.batches, func(b BatchResult) bool { return !b.Checked }) > minorShare
	if !m.unchecked {
		m.emptyLoss = emptyLossOf(q, h.latest, scored, m.calibrations)
	}

	tests := p.truths(labelled, q.ID, question.Test)
	if measured := len(samplesOf(q, h.latest, tests)); measured >= minMeasured {
		curve := Curve{question.Test, curveOf(q, h, tests, []float64{1})}
		tested := p.lastTested(tests)
		if untested := unlabelledShare(m.batches, func(b BatchResult) bool { return b.Number > tested+1 }); untested > minorShare {
			m.Curves = append(m.Curves, curve)
		} else {
			// A test set comes first: its owner chose it to be the measure.
			m.Curves = append([]Curve{curve}, m.Curves...)
			m.source = question.Test
			m.measured = measured
			m.unchecked = false
			scored = tests
			unmeasured = untested
		}
	}
	if len(m.Curves) > 0 && m.Curves[0].Source == m.source && unmeasured <= minorShare {
		last := &m.Curves[0].Points[len(m.Curves[0].Points)-1]
		if metricOf(q) == stats.ErrorRate {
			// The few images that nothing speaks for may all be wrong.
			last.High += unmeasured * (1 - last.High)
		}
		m.error = &last.Band
	}
	m.breakDown(q, h.latest, labelled, scored)
	return m
}

func curveOf(q *question.Question, h history, truths []truth, shares []float64) (points []CurvePoint) {
	for _, c := range h.curve() {
		if samples := samplesOf(q, c, weighed(c, truths, shares)); len(samples) >= minMeasured {
			points = append(points, CurvePoint{stats.Step{Labels: c.Labels, Band: metricOf(q).SampleBand(samples)}, len(samples)})
		}
	}
	return points
}

// samplesOf scores a checkpoint on those of the images that it predicted, in their order.
func samplesOf(q *question.Question, c db.Checkpoint, truths []truth) []stats.Sample {
	samples := make([]stats.Sample, 0, min(len(truths), len(c.Images)))
	all := make(stats.Misses, 0, cap(samples))
	for i := range truths {
		if guess, ok := guessFor(q, c, truths[i].id); ok {
			start := len(all)
			if all = q.Misses(all, guess.Answer, truths[i].answer); len(all) > start {
				samples = append(samples, stats.Sample{Misses: all[start:], Weight: truths[i].weight, Event: truths[i].event})
			}
		}
	}
	return samples
}

// unnameableRate is nil while a batch that matters has too few audits.
func (p population) unnameableRate(labelled []labelledImage) *stats.Band {
	byBatch := make([][]stats.Sample, len(p.batches))
	for i := range labelled {
		if image := &labelled[i]; p.samples(image, question.Audit) {
			batch := p.design.Batches.Of(image.id)
			byBatch[batch] = append(byBatch[batch], stats.Sample{Misses: missIf(image.Unnameable), Event: p.design.Event(image.id)})
		}
	}
	var samples []stats.Sample
	var all, unmeasured float64
	for i, audits := range byBatch {
		images := float64(p.batches[i].Images)
		all += images
		if len(audits) < minMeasured || images == 0 {
			unmeasured += images
			continue
		}
		for _, audit := range audits {
			audit.Weight = images / float64(len(audits))
			samples = append(samples, audit)
		}
	}
	if len(samples) == 0 || unmeasured > minorShare*all {
		return nil
	}
	return new(stats.ErrorRate.SampleBand(samples))
}

// missIf is the miss that an error rate counts.
func missIf(counts bool) stats.Misses {
	if counts {
		return stats.Misses{1}
	}
	return stats.Misses{0}
}
