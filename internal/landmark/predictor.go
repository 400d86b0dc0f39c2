package landmark

import (
	"gonum.org/v1/gonum/floats"

	"labeler/internal/question"
	"labeler/internal/simd"
)

// example is a frame with its points.
type example struct {
	frame   *frame
	points  []complex128
	visible []bool
}

func newExample(f *frame, answer question.Answer, points int) example {
	e := example{f, make([]complex128, points), make([]bool, points)}
	for k := range points {
		e.points[k], e.visible[k] = f.toInput(answer.Point(k)), !answer.Point(k).Hidden
	}
	return e
}

// predictor places one question's points. It never changes, and is safe for concurrent use.
type predictor struct {
	question  question.QuestionID
	examples  []example
	weights   simd.Matrix
	packed    *simd.Packed
	usualPeak []float64
	layouts   []layout
}

func newPredictor(question question.QuestionID, examples []example, weights simd.Matrix, usualPeak []float64) *predictor {
	p := &predictor{question: question, examples: examples, weights: weights, packed: simd.Pack(weights), usualPeak: usualPeak}
	for k := range examples[0].points {
		p.layouts = append(p.layouts, layoutOf(examples, k))
	}
	return p
}

// A point is fully trusted from this share of its usual peak.
const sureAbove = 0.7

// place returns the points on a frame, in pixels of its full-size image. A point's
// confidence is the chance of its peak, lowered if that peak is weak. A hidden point keeps its
// likeliest position, by which it is scored if it was visible after all.
func (p *predictor) place(f *frame) question.Guess {
	points := len(p.layouts)
	cells, maps := simd.NewMatrix(f.cellCount(), f.featureCount()), simd.NewMatrix(f.cellCount(), subcells*points)
	f.unpack(cells)
	simd.Mul(maps, cells, p.packed, nil)
	choices := make([]choice, points)
	for k, l := range p.layouts {
		choices[k] = l.weigh(heatMap{maps, f.grid, k}.peaks(), p.usualPeak[k])
	}
	agree(p.layouts, choices)

	guess := question.Guess{Answer: question.Answer{Question: p.question, Points: make([]question.Point, points)}, PointConfidence: make([]float64, points)}
	pose := example{f, make([]complex128, points), make([]bool, points)}
	for k, c := range choices {
		if guess.PointConfidence[k] = c.chances[len(c.peaks)]; len(c.peaks) == 0 {
			continue
		}
		best := floats.MaxIdx(c.chances[:len(c.peaks)])
		if pose.points[k], pose.visible[k] = c.peaks[best].at, guess.PointConfidence[k] < 0.5; pose.visible[k] {
			guess.PointConfidence[k] = c.chances[best] * min(c.peaks[best].height/(sureAbove*p.usualPeak[k]), 1)
		}
	}
	m := newMatcher()
	for _, step := range refineSteps {
		ranked := rankByPose(p.examples, pose)
		for k, visible := range pose.visible {
			if visible {
				pose.points[k] = m.refine(f, k, pose.points[k], step, ranked)
			}
		}
	}
	for k, visible := range pose.visible {
		guess.Points[k] = f.toFullSize(pose.points[k])
		guess.Points[k].Hidden = !visible
	}
	return guess
}
