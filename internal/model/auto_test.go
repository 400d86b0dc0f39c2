package model

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"labeler/internal/al"
	"labeler/internal/question"
	"labeler/internal/simd"
)

var unnameable = question.Verdict{Unnameable: true}

// share returns the part of the rows whose prediction passes a test.
func share(m *Online, rows []int, passes func(row int, p question.Prediction) bool) float64 {
	var count float64
	for i, p := range m.Snapshot().Predict(rows) {
		count += float64(indicator(passes(rows[i], p)))
	}
	return count / float64(len(rows))
}

func TestAutoAvoidsJunkAndFlagsIt(t *testing.T) {
	w := newWorld(400, 10, 0.5)
	junk := func(row int) bool { return row%10 == 0 }
	m := w.fit(t, question.Questions{species}, nil, Options{})
	examples := label(m, 100, func(row int) Example {
		if junk(row) {
			return Example{row, unnameable}
		}
		return w.truth(row)
	})
	if wasted := slices.DeleteFunc(rowsOf(examples), func(row int) bool { return !junk(row) }); len(wasted) > 4 {
		t.Errorf("%d of 100 queries went to junk", len(wasted))
	}
	if right := share(m, al.Sequence(0, 400), func(row int, p question.Prediction) bool { return p.Unnameable == junk(row) }); right < 0.98 {
		t.Errorf("the verdict is right for %.2f", right)
	}
}

func TestAMistakenRefusalDoesNotBuryAClass(t *testing.T) {
	w := newWorld(400, 10, 0.3)
	m := w.fit(t, question.Questions{species}, []Example{{0, unnameable}}, Options{Reserved: func(row int) bool { return row == 0 }})
	label(m, 100, w.truth)
	if flagged := share(m, al.Sequence(0, 400), func(_ int, p question.Prediction) bool { return p.Unnameable }); flagged > 0.05 {
		t.Errorf("%.2f of the images are thought unnameable", flagged)
	}
}

func TestASliderFindsTheViewThatHoldsItsAnswer(t *testing.T) {
	w, random := newWorld(500, 10, 0.5), rand.New(rand.NewPCG(3, 4))
	telling := al.NewMatrix(500, 2)
	for i := range telling.Data {
		telling.Data[i] = random.Float32()
	}
	w.pool = NewPool(500, append(slices.Clone(w.pool.views), al.View{Name: "pixels", Width: 2, Row: telling.Row}), nil)
	values := make([]float64, 500)
	var examples []Example
	for row := range values {
		if values[row] = 10 + 80*float64(telling.At(row, 0)) + 3*random.NormFloat64(); row < 150 {
			examples = append(examples, Example{row, question.Verdict{Answers: question.Answers{{Question: age.ID, Value: values[row]}}}})
		}
	}
	m, rest := w.fit(t, question.Questions{age}, examples, Options{}), al.Sequence(150, 500)
	miss := func(row int, p question.Prediction) float64 { return math.Abs(p.Guesses[0].Value - values[row]) }
	if near := share(m, rest, func(row int, p question.Prediction) bool { return miss(row, p) < 8 }); near < 0.95 {
		t.Errorf("%.2f of the guesses are near", near)
	}
	covered := share(m, rest, func(row int, p question.Prediction) bool { return miss(row, p) < coverageWidth*p.Guesses[0].SD })
	if covered < 0.83 || covered > 0.97 {
		t.Errorf("90%% intervals cover %.2f", covered)
	}
}

func TestConfidenceFollowsTheShareThatIsRight(t *testing.T) {
	w := newWorld(900, 6, 2.5)
	m, rest := w.fit(t, question.Questions{species}, w.examples(300), Options{}), al.Sequence(300, 900)
	var confidence float64
	right := share(m, rest, func(row int, p question.Prediction) bool {
		confidence += p.Guesses[0].Confidence / float64(len(rest))
		return int(p.Guesses[0].Class) == row%6+1
	})
	if right > 0.9 || math.Abs(confidence-right) > 0.07 {
		t.Errorf("the mean confidence is %.2f, and %.2f are right", confidence, right)
	}
}

func TestImagesOutsideTheGraphLandWithTheirKind(t *testing.T) {
	w := newWorld(300, 5, 0.8)
	x := w.pool.values(w.pool.token(centred), al.Sequence(0, 300))
	graph := al.NewGraph(x.Slice(0, 200))
	for row := 200; row < 300; row++ {
		z := graph.Smooth(x.Gather([]int{row, row % 5}))
		if before, after := simd.Dot(x.Row(row), x.Row(row%5)), simd.Dot(z.Row(0), z.Row(1)); after < max(before, 0.95) {
			t.Fatalf("row %d has the cosine %.2f to its kind, and had %.2f", row, after, before)
		}
	}
}
