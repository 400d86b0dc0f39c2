package model

import (
	"math"

	"labeler/internal/al"
	"labeler/internal/question"
)

// rankedClasses is the length of Guess.Ranked.
const rankedClasses = 5

// appendGuesses adds a guess at image i for each of the task's questions that has an answer to learn from.
func (t *task) appendGuesses(guesses []question.Guess, p al.Posterior, i int) []question.Guess {
	for k := range t.questions {
		q := &t.questions[k]
		guess, output := question.Guess{Answer: question.Answer{Question: q.ID}}, al.FirstAnswer+k
		if output >= len(t.moments) || q.Kind == question.Slider && t.moments[output].count == 0 {
			continue
		}
		switch q.Kind {
		case question.Classes:
			guess.Ranked = t.rank(p, i)
			guess.Class, guess.Confidence = guess.Ranked[0].Class, guess.Ranked[0].Chance
		case question.Slider:
			guess.Value = q.Min + sliderSpan(q)*t.value(p, i, output)
			if q.Max > q.Min {
				guess.Value = min(max(guess.Value, q.Min), q.Max)
			}
			guess.SD = sliderSpan(q) * t.calibration.sd(t, p, i, output)
		case question.Landmarks:
			if t.moments[al.Refused].mean() == 1 {
				continue
			}
			guess.Points, guess.PointConfidence = t.points(p, i)
		}
		guesses = append(guesses, guess)
	}
	return guesses
}

// value is a continuous output's posterior mean, with its targets centred on their mean.
func (t *task) value(p al.Posterior, i, output int) float64 {
	return float64(p.Centred(i, output, float32(t.moments[output].mean())))
}

// classMeans returns the one-vs-all means at image i, in the order of t.classes.
func (t *task) classMeans(p al.Posterior, i int) []float32 {
	means := make([]float32, len(t.classes))
	for c := range means {
		means[c] = p.Mean(i, al.FirstAnswer+c)
	}
	return means
}

func (t *task) rank(p al.Posterior, i int) []question.ClassChance {
	chances := t.calibration.classChances(t, p, i)
	best := al.Best(t.classMeans(p, i), rankedClasses, 0, al.Any)
	ranked := make([]question.ClassChance, len(best))
	for k, c := range best {
		ranked[k] = question.ClassChance{Class: t.classes[c], Chance: float64(chances[c])}
	}
	return ranked
}

// points regresses each landmark from the image's one vector. A point's confidence is
// the chance that it is visible, times the share of its prior spread that is resolved.
func (t *task) points(p al.Posterior, i int) ([]question.Point, []float64) {
	count := len(t.questions[0].Points)
	points, confidence := make([]question.Point, count), make([]float64, count)
	for k := range points {
		first := al.FirstAnswer + k*pointOutputs
		visible := 1 - min(max(t.value(p, i, first+pointHidden), 0), 1)
		if t.moments[first+pointX].count == 0 {
			points[k].Hidden = true
			continue
		}
		// The position of a point thought hidden is kept, for scoring frames where it was in fact visible.
		points[k] = question.Point{X: max(t.value(p, i, first+pointX), 0), Y: max(t.value(p, i, first+pointY), 0), Hidden: visible < 0.5}
		confidence[k] = visible * max(1-math.Sqrt(float64(p.Variance(i, first+pointX))), 0)
	}
	return points, confidence
}
