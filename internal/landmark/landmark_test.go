package landmark

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"labeler/internal/encoder"
	"labeler/internal/encoder/encodertest"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

var pose = question.Questions{{ID: 1, Name: "pose", Kind: question.Landmarks, Points: []string{"head", "tail", "spot"}}}

const unreadable question.ImageID = 99

// tadpoles draws a dark head and a white tail tip on a grey body, anywhere and at any angle.
// Every other one has a ring on its back.
type tadpoles struct{ modelDir string }

func truth(id question.ImageID) question.Verdict {
	random := rand.New(rand.NewPCG(uint64(id), 7))
	centre, half := complex(150+300*random.Float64(), 120+160*random.Float64()), cmplx.Rect(70, 2*math.Pi*random.Float64())
	point := func(p complex128) question.Point { return question.Point{X: real(p), Y: imag(p)} }
	points := []question.Point{point(centre + half), point(centre - half), point(centre)}
	points[2].Hidden = id%2 == 0
	return question.Verdict{Answers: question.Answers{{Question: 1, Points: points}}}
}

func (tadpoles) Picture(_ context.Context, id question.ImageID) (*imagefile.Picture, error) {
	if id == unreadable {
		return nil, errors.New("gone")
	}
	points := truth(id).Answers[0].Points
	head, tail := complex(points[0].X, points[0].Y), complex(points[1].X, points[1].Y)
	picture := image.NewGray(image.Rect(0, 0, 600, 400))
	for i := range picture.Pix {
		p := complex(float64(i%600)+0.5, float64(i/600)+0.5)
		switch fromCentre := math.Sqrt(squared(p - (head+tail)/2)); {
		case squared(p-head) < 15*15:
			picture.Pix[i] = 10
		case squared(p-tail) < 9*9:
			picture.Pix[i] = 255
		case !points[2].Hidden && fromCentre > 6 && fromCentre < 12:
			picture.Pix[i] = 230
		case math.Sqrt(squared(p-head))+math.Sqrt(squared(p-tail)) < 146:
			picture.Pix[i] = 90
		default:
			picture.Pix[i] = 160
		}
	}
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, picture); err != nil {
		return nil, err
	}
	return imagefile.Parse(file.Bytes())
}

func (s tadpoles) LoadEncoder(context.Context) (*encoder.Model, error) {
	return encoder.Load(s.modelDir, encoder.Int8)
}

func labelled(ids ...question.ImageID) Labels {
	labels := Labels{}
	for _, id := range ids {
		labels[id] = truth(id)
	}
	return labels
}

func place(t *testing.T, l *Learner, labels Labels, limit int, ids ...question.ImageID) []question.Prediction {
	t.Helper()
	predictions := make([]question.Prediction, len(ids))
	model, err := l.Fit(t.Context(), pose, labels, limit)
	if err == nil {
		err = l.frames.Place(t.Context(), model, ids, predictions)
	}
	if err != nil {
		t.Fatal(err)
	}
	return predictions
}

func distance(a, b question.Point) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

func TestPointsArePlacedWithinPixelsAndHiddenOnesLeftOut(t *testing.T) {
	dir, err := encoder.Locate(t.Context(), "", nil)
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	ids := []question.ImageID{11, 12, 13, 14}
	for i, prediction := range place(t, NewLearner(NewFrames(tadpoles{dir})), labelled(1, 2, 3, 4, 5, 6), MaxExamples, ids...) {
		for k, want := range truth(ids[i]).Answers[0].Points {
			if got := prediction.Guesses[0].Points[k]; got.Hidden != want.Hidden || !want.Hidden && distance(got, want) > 3 {
				t.Errorf("image %d, %s: got %+v, want %+v", ids[i], pose[0].Points[k], got, want)
			}
		}
	}
}

func TestUpdatesAndUndosEqualAFreshFit(t *testing.T) {
	frames := NewFrames(tadpoles{encodertest.Tiny(t, 1)})
	updated, wrong := NewLearner(frames), labelled(1, 2, 3, 7)
	wrong[2] = truth(9)
	misled := place(t, updated, wrong, MaxExamples, 11)[0].Guesses[0]
	for _, limit := range []int{MaxExamples, 2} {
		got := place(t, updated, labelled(1, 2, 3, 4), limit, 11)[0].Guesses[0]
		want := place(t, NewLearner(frames), labelled(1, 2, 3, 4), limit, 11)[0].Guesses[0]
		same := func(a, b question.Point) bool { return distance(a, b) < 0.05 }
		if !slices.EqualFunc(got.Points, want.Points, same) || slices.EqualFunc(misled.Points, want.Points, same) {
			t.Errorf("with at most %d labels: updated %v, afresh %v, before %v", limit, got.Points, want.Points, misled.Points)
		}
	}
}

func TestOddLabelsGiveValidGuesses(t *testing.T) {
	frames := NewFrames(tadpoles{encodertest.Tiny(t, 1)})
	says := func(points ...question.Point) question.Verdict {
		return question.Verdict{Answers: question.Answers{{Question: 1, Points: points}}}
	}
	for name, labels := range map[string]Labels{
		"one label":            labelled(1),
		"all hidden":           {1: says(question.Point{Hidden: true})},
		"corners, one too few": {1: says(question.Point{}, question.Point{X: 600, Y: 400})},
		"an unreadable image":  labelled(1, unreadable),
	} {
		predictions := place(t, NewLearner(frames), labels, MaxExamples, 2, unreadable)
		guess := predictions[0].Guesses[0]
		if err := pose[0].Check(guess.Answer, question.Image{Width: 600, Height: 400}); err != nil || len(predictions[1].Guesses) != 0 {
			t.Errorf("%s: %v, %+v", name, err, predictions)
		}
		if slices.ContainsFunc(guess.PointConfidence, func(c float64) bool { return math.IsNaN(c) || c < 0 || c > 1 }) {
			t.Errorf("%s: confidences %v", name, guess.PointConfidence)
		}
	}
	if got := place(t, NewLearner(frames), Labels{1: {Unnameable: true}}, MaxExamples, 2); len(got[0].Guesses) != 0 {
		t.Errorf("guessed %+v from no points", got)
	}
}

func TestASavedModelPredictsTheSame(t *testing.T) {
	source := tadpoles{encodertest.Tiny(t, 1)}
	learner := NewLearner(NewFrames(source))
	want := place(t, learner, labelled(1, 2, 3), MaxExamples, 11)[0].Guesses
	model, _ := learner.Fit(t.Context(), pose, labelled(1, 2, 3), MaxExamples)
	data, err := model.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	var loaded Model
	if err := loaded.UnmarshalBinary(data); err != nil {
		t.Fatal(err)
	}
	enc, _ := source.LoadEncoder(t.Context())
	picture, _ := source.Picture(t.Context(), 11)
	if got, err := loaded.Predict(t.Context(), enc, picture); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	if err := loaded.UnmarshalBinary(data[:len(data)/2]); err == nil {
		t.Error("half a model was read")
	}
}
