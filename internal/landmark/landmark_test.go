package landmark

import (
	"context"
	"errors"
	"image"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"labeler/internal/encoder"
	"labeler/internal/encoder/encodertest"
	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

var asked = question.Questions{{ID: 1, Name: "pose", Kind: question.Landmarks, Points: []string{"head", "tail", "spot"}}}

const gone question.ImageID = 99

// tadpoles draws a dark head and a white tail tip on a grey body, anywhere and at any angle.
// Every other one has a ring on its back.
type tadpoles struct{ modelDir string }

func tadpole(centre, half complex128) []question.Point {
	point := func(p complex128) question.Point { return question.Point{X: real(p), Y: imag(p)} }
	return []question.Point{point(centre + half), point(centre - half), point(centre)}
}

func truth(id question.ImageID) question.Verdict {
	random := rand.New(rand.NewPCG(uint64(id), 7))
	centre, half := complex(150+300*random.Float64(), 120+160*random.Float64()), cmplx.Rect(70, 2*math.Pi*random.Float64())
	points := tadpole(centre, half)
	points[2].Hidden = id%2 == 0
	return question.Verdict{Answers: question.Answers{{Question: 1, Points: points}}}
}

func (tadpoles) Picture(_ context.Context, id question.ImageID) (*imagefile.Picture, error) {
	if id == gone {
		return nil, errors.New("gone")
	}
	return imagefile.FromPixels(draw(truth(id).Answers[0].Points)), nil
}

func (tadpoles) Key(id question.ImageID) features.Hash { return features.Hash{byte(id)} }

func draw(points []question.Point) *image.NRGBA {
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
	coloured := image.NewNRGBA(picture.Rect)
	for i, level := range picture.Pix {
		copy(coloured.Pix[4*i:], []uint8{level, level, level, 255})
	}
	return coloured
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

func placeAll(t *testing.T, l *Learner, labels Labels, limit int, ids ...question.ImageID) []question.Prediction {
	t.Helper()
	predictions := make([]question.Prediction, len(ids))
	model, err := l.Fit(t.Context(), asked, labels, limit)
	if err == nil {
		err = l.frames.Place(t.Context(), model, ids, predictions)
	}
	if err != nil {
		t.Fatal(err)
	}
	return predictions
}

func distance(a, b question.Point) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

// One fit with the real encoder serves several checks.
func TestTurningAnimals(t *testing.T) {
	dir, err := encoder.Locate(t.Context(), "", nil)
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	learner, labels := NewLearner(NewFrames(tadpoles{dir})), labelled(1, 2, 3, 4, 5, 6)
	check := func(t *testing.T, name any, guess question.Guess, truth []question.Point) {
		for k, want := range truth {
			got, chance := guess.Points[k], guess.PointConfidence[k]
			if got.Hidden != want.Hidden || !want.Hidden && distance(got, want) > 3 || (chance > 0.6) == want.Hidden {
				t.Errorf("%v, %s: got %+v with chance %.2f, want %+v", name, asked[0].Points[k], got, chance, want)
			}
		}
	}
	t.Run("points are placed within pixels, and hidden ones get a low chance", func(t *testing.T) {
		ids := []question.ImageID{11, 12, 13, 14}
		for i, prediction := range placeAll(t, learner, labels, MaxExamples, ids...) {
			check(t, ids[i], prediction.Guesses[0], truth(ids[i]).Answers[0].Points)
		}
	})
	t.Run("a track survives a cut, an empty scene and a damaged frame", func(t *testing.T) {
		var poses [][]question.Point
		for n := range 30 {
			centre, half := complex(150+4*float64(n), 200), cmplx.Rect(70, 0.12*float64(n))
			if n >= 10 {
				centre += 180
			}
			if n >= 16 && n < 20 {
				centre += 1000
			}
			poses = append(poses, tadpole(centre, half))
		}
		const damaged = 25
		frames := func(yield func(*image.NRGBA, error) bool) {
			for n, points := range poses {
				if frame := draw(points); n == damaged && !yield(nil, nil) || n != damaged && !yield(frame, nil) {
					return
				}
			}
		}
		model, _ := learner.Fit(t.Context(), asked, labels, MaxExamples)
		enc, _ := learner.frames.Encoder(t.Context())
		n := 0
		for guesses, err := range model.Track(t.Context(), enc, image.Pt(600, 400), frames) {
			switch {
			case err != nil || (len(guesses) == 0) != (n == damaged):
				t.Fatalf("frame %d: %v, %v", n, guesses, err)
			case n >= 16 && n < 20 && slices.Max(guesses[0].PointConfidence) > 0.1:
				t.Errorf("frame %d is empty, but the chances are %.2f", n, guesses[0].PointConfidence)
			case n != damaged && (n < 16 || n >= 20):
				check(t, n, guesses[0], poses[n])
			}
			n++
		}
		if n != len(poses) {
			t.Errorf("%d frames of %d", n, len(poses))
		}
	})
}

func TestAPointAddedLaterIsNotLearntAsHidden(t *testing.T) {
	labels := labelled(1, 3, 5, 7, 9)
	for _, id := range []question.ImageID{1, 3, 5} {
		labels[id].Answers[0].Points = labels[id].Answers[0].Points[:2]
	}
	frames := NewFrames(tadpoles{encodertest.Tiny(t, 1)})
	model, err := NewLearner(frames).Fit(t.Context(), asked, labels, MaxExamples)
	if err != nil {
		t.Fatal(err)
	}
	if spot := model.predictors[0].Placer.Layout.Places[2]; spot.Hidden != 0 || math.Abs(spot.Seen-2) > 1e-9 {
		t.Errorf("the added point was learnt as %+v", spot)
	}
}

func TestTimeOverrulesOneFramesWrongPeak(t *testing.T) {
	looks := make([]look, 9)
	for i := range looks {
		b := belief{[]peak{{complex(float64(i), 0), 1}, {complex(100+30*float64(i%3), 50), 1}}, []float64{0.8, 0.19, 0.01}}
		if i == 4 {
			b.chances = []float64{0.1, 0.89, 0.01}
		}
		looks[i] = look{view: view{0, 1, 1i}, beliefs: []belief{b}, pose: pose{[]complex128{b.estimate().at}, []float64{1}}}
	}
	for i, l := range alongTime(looks) {
		if e := l.beliefs[0].estimate(); cmplx.Abs(e.at-complex(float64(i), 0)) > 0.5 {
			t.Errorf("frame %d: %+v", i, e)
		}
	}
}

func TestCalibrationFindsTheTrueChances(t *testing.T) {
	random, want := rand.New(rand.NewPCG(1, 1)), calibration{-0.5, 0.8, 1, 4, 1, -1}
	var trials []trial
	for i := range 4000 {
		e := estimate{chance: random.Float64(), height: 0.2 + random.Float64(), score: 1}
		trials = append(trials, trial{i % 2, e, random.Float64() < want.chance(i%2, e)})
	}
	got := calibrate(trials, 2)
	for _, trial := range trials[:100] {
		if a, b := got.chance(trial.point, trial.estimate), want.chance(trial.point, trial.estimate); math.Abs(a-b) > 0.06 {
			t.Fatalf("%+v: %.2f, want %.2f", trial, a, b)
		}
	}
}

func TestAnAnimalIsMirroredOnlyIfSeenFromTheSide(t *testing.T) {
	shape := pose{[]complex128{0, 10 + 8i, 100, 20 + 50i, 90 + 50i}, []float64{1, 1, 1, 1, 1}}
	for name, turn := range map[string]func(complex128) complex128{"side": mirror, "above": func(p complex128) complex128 { return -p }} {
		size, turned := image.Pt(640, 480), shape.moved(turn)
		f := frameFor([]outline{{shape, size}, {turned, size}})
		crop := f.over(turned, size, false)
		if f.Upright != (name == "side") || crop.mirrored() != f.Upright || cmplx.Abs(crop.fromImage(turned.At[3])-f.Shape.At[3]) > 0.01 {
			t.Errorf("from %s: %+v, %+v", name, f, crop)
		}
	}
}

func TestLabelsOfOneHeadingNeverMirrorAHalfTurn(t *testing.T) {
	shape, size := pose{[]complex128{0, 10 + 8i, 10 - 8i, 100}, []float64{1, 1, 1, 1}}, image.Pt(640, 480)
	f := frameFor([]outline{{shape, size}, {shape, size}})
	turned := shape.moved(func(p complex128) complex128 { return -p })
	if crop := f.over(turned, size, false); !f.Upright || crop.mirrored() || cmplx.Abs(crop.fromImage(turned.At[1])-f.Shape.At[1]) > 0.01 {
		t.Errorf("%+v, %+v", f, crop)
	}
}

func TestUpdatesAndUndosEqualAFreshFit(t *testing.T) {
	frames := NewFrames(tadpoles{encodertest.Tiny(t, 1)})
	updated, wrong := NewLearner(frames), labelled(1, 2, 3, 7)
	wrong[2] = truth(9)
	misled := placeAll(t, updated, wrong, MaxExamples, 11)[0].Guesses[0]
	for _, limit := range []int{MaxExamples, 2} {
		got := placeAll(t, updated, labelled(1, 2, 3, 4), limit, 11)[0].Guesses[0]
		want := placeAll(t, NewLearner(frames), labelled(1, 2, 3, 4), limit, 11)[0].Guesses[0]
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
		"an unreadable image":  labelled(1, gone),
	} {
		predictions := placeAll(t, NewLearner(frames), labels, MaxExamples, 2, gone)
		guess := predictions[0].Guesses[0]
		if err := asked[0].Check(guess.Answer, question.Image{Width: 600, Height: 400}); err != nil || len(predictions[1].Guesses) != 0 {
			t.Errorf("%s: %v, %+v", name, err, predictions)
		}
		if slices.ContainsFunc(guess.PointConfidence, func(c float64) bool { return math.IsNaN(c) || c < 0 || c > 1 }) {
			t.Errorf("%s: confidences %v", name, guess.PointConfidence)
		}
	}
	if got := placeAll(t, NewLearner(frames), Labels{1: {Unnameable: true}}, MaxExamples, 2); len(got[0].Guesses) != 0 {
		t.Errorf("guessed %+v from no points", got)
	}
}

func TestASavedModelPredictsTheSame(t *testing.T) {
	source := tadpoles{encodertest.Tiny(t, 1)}
	learner := NewLearner(NewFrames(source))
	want := placeAll(t, learner, labelled(1, 2, 3), MaxExamples, 11)[0].Guesses
	model, _ := learner.Fit(t.Context(), asked, labelled(1, 2, 3), MaxExamples)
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
