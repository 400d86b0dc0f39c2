package landmark

import (
	"math"

	"labeler/internal/question"
)

// predictor places one question's points. It never changes, and is safe for concurrent use.
type predictor struct {
	Question question.QuestionID
	// Without a Framing there is no Finder, and the Placer sees the whole image.
	Framing *framing
	Finder  *stage
	Placer  *stage
}

// guess returns a look's points, in pixels of the full-size image. A hidden point keeps its likeliest
// position, by which it is scored if it was visible after all.
func (p *predictor) guess(m *matcher, l look) question.Guess {
	guess := question.Guess{Answer: question.Answer{Question: p.Question}}
	for k, e := range p.Placer.settle(m, l.grey, l.beliefs) {
		at := l.view.toImage(e.at)
		// Hundredths of a pixel are plenty, and rounding down keeps the point on the image.
		point := question.Point{
			X: math.Floor(clamp(real(at), 0, float64(l.size.X))*100) / 100,
			Y: math.Floor(clamp(imag(at), 0, float64(l.size.Y))*100) / 100,
		}
		if outside := squared(at-complex(point.X, point.Y)) > math.Pow(together*l.view.step(), 2); outside {
			e.hidden = true
			e.chance = 0
		}
		point.Hidden = e.hidden
		guess.Points = append(guess.Points, point)
		guess.PointConfidence = append(guess.PointConfidence, p.Placer.Calibration.chance(k, e))
	}
	return guess
}
