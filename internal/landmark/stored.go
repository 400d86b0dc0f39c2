package landmark

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"image"

	"labeler/internal/encoder"
	"labeler/internal/question"
	"labeler/internal/simd"
)

type storedPredictor struct {
	Question  question.QuestionID
	Examples  []storedExample
	Weights   []float32
	UsualPeak []float64
}

type storedExample struct {
	Grid    image.Point
	Grey    []uint8
	Points  []complex128
	Visible []bool
}

// MarshalBinary returns all that Predict needs.
func (m *Model) MarshalBinary() ([]byte, error) {
	var stored []storedPredictor
	for _, p := range m.predictors {
		s := storedPredictor{Question: p.question, Weights: p.weights.Data, UsualPeak: p.usualPeak}
		for _, e := range p.examples {
			s.Examples = append(s.Examples, storedExample{e.frame.grid, e.frame.grey, e.points, e.visible})
		}
		stored = append(stored, s)
	}
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(stored)
	return out.Bytes(), err
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (m *Model) UnmarshalBinary(data []byte) error {
	var stored []storedPredictor
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&stored); err != nil {
		return fmt.Errorf("the landmark model is damaged: %w", err)
	}
	m.predictors = nil
	for _, s := range stored {
		if !s.valid() {
			return errors.New("the landmark model is damaged")
		}
		var examples []example
		for _, e := range s.Examples {
			examples = append(examples, example{&frame{grid: e.Grid, grey: e.Grey}, e.Points, e.Visible})
		}
		outputs := subcells * len(s.UsualPeak)
		weights := simd.AsMatrix(s.Weights, outputs, len(s.Weights)/outputs)
		m.predictors = append(m.predictors, newPredictor(s.Question, examples, weights, s.UsualPeak))
	}
	return nil
}

func (s storedPredictor) valid() bool {
	points := len(s.UsualPeak)
	for _, e := range s.Examples {
		size := e.Grid.Mul(encoder.PatchSize)
		if min(size.X, size.Y) < 1 || len(e.Grey) != size.X*size.Y || len(e.Points) != points || len(e.Visible) != points {
			return false
		}
	}
	return points > 0 && len(s.Examples) > 0 && len(s.Weights) > 0
}
