package simulate

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"labeler/internal/question"
	"labeler/internal/stats"
)

// scored pairs the true answers of the scored images with the answers given for them.
type scored struct {
	truth []question.Verdict
	given []question.Prediction
	// frame has the size of the images.
	frame question.Image
}

// each visits the images with a true answer to q.
func (s scored) each(q *question.Question, visit func(truth question.Answer, guess question.Guess)) {
	for i, verdict := range s.truth {
		if truth, ok := verdict.Answers.For(q.ID); ok && !truth.CantTell {
			visit(truth, s.guess(i, q))
		}
	}
}

// guess fills in what the model has not guessed: the middle of a slider, and the middle of the frame for a point.
func (s scored) guess(i int, q *question.Question) question.Guess {
	guess, guessed := s.given[i].For(q.ID)
	if !guessed {
		guess.Value = (q.Min + q.Max) / 2
	}
	points := make([]question.Point, len(q.Points))
	for k := range points {
		points[k] = guess.Point(k)
		if points[k] == (question.Point{Hidden: true}) {
			points[k] = question.Point{X: float64(s.frame.Width) / 2, Y: float64(s.frame.Height) / 2}
		}
		// A point thought hidden is scored by its likeliest position.
		points[k].Hidden = false
	}
	guess.Points = points
	return guess
}

func (s scored) misses(q *question.Question) (misses stats.Misses) {
	s.each(q, func(truth question.Answer, guess question.Guess) { misses = q.Misses(misses, guess.Answer, truth) })
	return misses
}

// metric is an error measure, averaged over the questions that the dashboard measures by one stats.Metric.
type metric struct {
	name      string
	questions stats.Metric
	of        func(q *question.Question, s scored) float64
}

var metricNames = map[stats.Metric]string{
	stats.ErrorRate:      "error rate",
	stats.RMSE:           "RMSE",
	stats.MedianDistance: "median distance in pixels",
}

func metricOf(q *question.Question) stats.Metric { return stats.Metric(q.Traits().Metric) }

// metricsFor returns the questions' metrics, in the order in which they are asked.
func metricsFor(questions question.Questions, byClass bool) (metrics []metric) {
	for i := range questions {
		usual := metricOf(&questions[i])
		if slices.ContainsFunc(metrics, func(m metric) bool { return m.questions == usual }) {
			continue
		}
		if byClass && usual == stats.ErrorRate {
			metrics = append(metrics, metric{"mean error rate by class", usual, meanErrorByClass})
			continue
		}
		metrics = append(metrics, metric{metricNames[usual], usual, usualError})
		if usual == stats.MedianDistance {
			// The median hides the points that land on a look-alike.
			metrics = append(metrics, metric{"mean distance in pixels", usual, meanMiss})
		}
	}
	return metrics
}

func (m metric) measure(questions question.Questions, s scored) float64 {
	var errors []float64
	for i := range questions {
		if q := &questions[i]; metricOf(q) == m.questions {
			errors = append(errors, m.of(q, s))
		}
	}
	return mean(errors)
}

func usualError(q *question.Question, s scored) float64 { return metricOf(q).Of(s.misses(q)) }

func meanMiss(q *question.Question, s scored) float64 { return mean(s.misses(q)) }

func meanErrorByClass(q *question.Question, s scored) float64 {
	var errors []float64
	for _, wrong := range mistakesByClass(q, s) {
		if wrong.tries > 0 {
			errors = append(errors, wrong.share())
		}
	}
	return mean(errors)
}

// mistakesByClass counts, at index i, how often class i+1 was true and not guessed.
func mistakesByClass(q *question.Question, s scored) []tally {
	wrong := make([]tally, len(q.Classes))
	s.each(q, func(truth question.Answer, guess question.Guess) {
		for _, class := range truth.Classes() {
			wrong[class-1].count(!guess.Has(class))
		}
	})
	return wrong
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

// mean returns 0 for no values.
func mean(values []float64) float64 { return floats.Sum(values) / float64(max(len(values), 1)) }
