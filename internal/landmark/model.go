package landmark

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"image"

	"labeler/internal/encoder"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// Model places the points of every landmark question that has a label. It is plain data that never
// changes, and is safe for concurrent use. A nil Model places nothing.
type Model struct {
	predictors []*predictor
}

// Empty reports whether the model places nothing, and so needs no encoder.
func (m *Model) Empty() bool { return m == nil || len(m.predictors) == 0 }

// Predict returns a guess for each of the model's questions. The encoder must be the one that it was fitted with.
func (m *Model) Predict(ctx context.Context, enc *encoder.Model, picture *imagefile.Picture) ([]question.Guess, error) {
	if m.Empty() {
		return nil, nil
	}
	if err := m.checkEncoder(enc); err != nil {
		return nil, err
	}
	whole, err := seeWhole(ctx, enc, picture, image.Pt(picture.Width, picture.Height))
	if err != nil {
		return nil, err
	}
	return m.place(ctx, enc, whole, func() (*imagefile.Picture, error) { return picture, nil })
}

func (m *Model) checkEncoder(enc *encoder.Model) error {
	if m.predictors[0].Placer.Head.Kernel.Centres.Width != denseBlocks*enc.Width() {
		return errors.New("the landmarks were learnt with another encoder")
	}
	return nil
}

// detail returns the diagonal that an image needs for every crop to be sharp, or 0 if there are no crops.
func (m *Model) detail() (pixels float64) {
	for _, p := range m.predictors {
		if p.Framing != nil {
			pixels = max(pixels, p.Framing.detail())
		}
	}
	return pixels
}

// place opens the picture only if a question needs a crop of it.
func (m *Model) place(ctx context.Context, enc *encoder.Model, whole *sight, open func() (*imagefile.Picture, error)) ([]question.Guess, error) {
	var pixels scene
	if detail := m.detail(); detail > 0 {
		picture, err := open()
		if err == nil {
			pixels, err = sceneOf(ctx, picture, detail)
		}
		if err != nil {
			return nil, err
		}
	}
	var guesses []question.Guess
	matcher := newMatcher()
	for _, p := range m.predictors {
		guesses = append(guesses, p.guess(matcher, search{p, enc, pixels}.find(whole)))
	}
	return guesses, nil
}

// MarshalBinary returns all that Predict needs.
func (m *Model) MarshalBinary() ([]byte, error) {
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(m.predictors)
	return out.Bytes(), err
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (m *Model) UnmarshalBinary(data []byte) error {
	var predictors []*predictor
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&predictors); err != nil {
		return fmt.Errorf("the landmark model is damaged: %w", err)
	}
	for _, p := range predictors {
		if !p.valid() || p.Placer.Head.Kernel.Centres.Width != predictors[0].Placer.Head.Kernel.Centres.Width {
			return errors.New("the landmark model is damaged")
		}
	}
	m.predictors = predictors
	return nil
}
