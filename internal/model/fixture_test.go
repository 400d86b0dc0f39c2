package model

import (
	"math/rand/v2"
	"testing"

	"labeler/internal/al"
	"labeler/internal/question"
)

var (
	species = question.Question{ID: 1, Name: "species", Kind: question.Classes, Open: true}
	age     = question.Question{ID: 2, Name: "age", Kind: question.Slider, Min: 0, Max: 100}
	pose    = question.Question{ID: 3, Name: "pose", Kind: question.Landmarks, Points: []string{"nose", "tail"}}
)

// world is a pool of clusters. Row i is in cluster i % clusters, which decides its answers.
type world struct {
	x        al.Matrix
	clusters int
	pool     *Pool
}

func newWorld(rows, clusters int, scatter float64) *world {
	const width = 32
	random := rand.New(rand.NewPCG(1, 2))
	centres, x := al.NewMatrix(clusters, width), al.NewMatrix(rows, width)
	for i := range centres.Data {
		centres.Data[i] = float32(random.NormFloat64())
	}
	for i := range rows {
		for d, centre := range centres.Row(i % clusters) {
			x.Row(i)[d] = centre + float32(scatter*random.NormFloat64())
		}
	}
	return &world{x: x, clusters: clusters, pool: NewPool(rows, []al.View{{Name: "class", Width: width, Row: x.Row}}, nil)}
}

func (w *world) truth(row int) Example {
	cluster := row % w.clusters
	value := 90 * float64(cluster) / float64(w.clusters)
	return Example{Row: row, Verdict: question.Verdict{Answers: question.Answers{
		{Question: species.ID, Class: question.ClassID(cluster + 1)},
		{Question: age.ID, Value: value},
		{Question: pose.ID, Points: []question.Point{{X: value, Y: 2 * value}, {X: 5, Y: value, Hidden: cluster == 0}}},
	}}}
}

func (w *world) examples(n int) []Example {
	examples := make([]Example, n)
	for row := range examples {
		examples[row] = w.truth(row)
	}
	return examples
}

func (w *world) fit(t testing.TB, questions question.Questions, examples []Example, options Options) *Online {
	t.Helper()
	m, err := Fit(t.Context(), w.pool, questions, examples, options)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// label has the models choose and learn up to n rows, and returns the examples.
func label(m *Online, n int, answer func(row int) Example) []Example {
	var examples []Example
	done := map[int]bool{}
	for range n {
		picks := m.Choose(1, nil, func(_ question.QuestionID, row int) bool { return !done[row] })
		if len(picks) == 0 {
			break
		}
		done[picks[0]] = true
		examples = append(examples, answer(picks[0]))
		m.Observe(examples[len(examples)-1])
	}
	return examples
}

func always(question.QuestionID, int) bool { return true }
