package simulate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"labeler/internal/question"
)

// scored pairs the true answers of the scored images with the answers given for them.
type scored struct {
	truth []question.Verdict
	given []question.Prediction
}

// each visits the images with a true answer to q. Where the model has no guess yet, it passes blind.
func (s scored) each(q question.QuestionID, blind question.Answer, visit func(truth question.Answer, guess question.Guess)) {
	for i, verdict := range s.truth {
		truth, ok := verdict.Answers.For(q)
		if !ok || truth.CantTell {
			continue
		}
		guess, ok := s.given[i].For(q)
		if !ok {
			guess.Answer = blind
		}
		visit(truth, guess)
	}
}

// metric is an error measure, averaged over the questions of one kind.
type metric struct {
	name string
	kind question.Kind
	of   func(q *question.Question, s scored) float64
}

// metricsFor returns a metric for each kind of question, in the order in which they are asked.
func metricsFor(set *Set, byClass bool) []metric {
	known := map[question.Kind]metric{
		question.Classes:   {"error rate", question.Classes, errorRate},
		question.Slider:    {"RMSE", question.Slider, rootMeanSquare},
		question.Landmarks: {"median distance in pixels", question.Landmarks, distance(set.Items[0].Image, median)},
	}
	if byClass {
		known[question.Classes] = metric{"mean error rate by class", question.Classes, meanErrorByClass}
	}
	var metrics []metric
	for _, q := range set.Questions {
		if m, ok := known[q.Kind]; ok {
			metrics = append(metrics, m)
			delete(known, q.Kind)
			if q.Kind == question.Landmarks {
				// The median hides the points that land on a look-alike.
				metrics = append(metrics, metric{"mean distance in pixels", q.Kind, distance(set.Items[0].Image, mean)})
			}
		}
	}
	return metrics
}

func (m metric) measure(questions question.Questions, s scored) float64 {
	var errors []float64
	for i := range questions {
		if q := &questions[i]; q.Kind == m.kind {
			errors = append(errors, m.of(q, s))
		}
	}
	return stat.Mean(errors, nil)
}

// tally counts hits among tries.
type tally struct{ hits, tries int }

func (t *tally) count(hit bool) {
	t.tries++
	if hit {
		t.hits++
	}
}

func (t tally) share() float64 { return float64(t.hits) / float64(max(t.tries, 1)) }

func errorRate(q *question.Question, s scored) float64 {
	var wrong tally
	s.each(q.ID, question.Answer{}, func(truth question.Answer, guess question.Guess) { wrong.count(guess.Class != truth.Class) })
	return wrong.share()
}

// mistakesByClass returns a tally of mistakes for class i+1 at index i.
func mistakesByClass(q *question.Question, s scored) []tally {
	wrong := make([]tally, len(q.Classes))
	s.each(q.ID, question.Answer{}, func(truth question.Answer, guess question.Guess) {
		wrong[truth.Class-1].count(guess.Class != truth.Class)
	})
	return wrong
}

func meanErrorByClass(q *question.Question, s scored) float64 {
	var sum, classes float64
	for _, wrong := range mistakesByClass(q, s) {
		if wrong.tries > 0 {
			sum += wrong.share()
			classes++
		}
	}
	return sum / max(classes, 1)
}

func rootMeanSquare(q *question.Question, s scored) float64 {
	var sum, count float64
	s.each(q.ID, question.Answer{Value: (q.Min + q.Max) / 2}, func(truth question.Answer, guess question.Guess) {
		sum += (guess.Value - truth.Value) * (guess.Value - truth.Value)
		count++
	})
	return math.Sqrt(sum / max(count, 1))
}

// distance measures the visible points. One that the model does not place
// counts as placed in the middle of the frame.
func distance(frame question.Image, summary func([]float64) float64) func(*question.Question, scored) float64 {
	middle := question.Point{X: float64(frame.Width) / 2, Y: float64(frame.Height) / 2}
	return func(q *question.Question, s scored) float64 {
		var distances []float64
		s.each(q.ID, question.Answer{}, func(truth question.Answer, guess question.Guess) {
			for i, want := range truth.Points {
				got := guess.Point(i)
				if got == (question.Point{Hidden: true}) {
					got = middle
				}
				if !want.Hidden {
					distances = append(distances, math.Hypot(got.X-want.X, got.Y-want.Y))
				}
			}
		})
		return summary(distances)
	}
}

// mean returns 0 for no values.
func mean(values []float64) float64 { return floats.Sum(values) / float64(max(len(values), 1)) }

// median returns 0 for no values.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
