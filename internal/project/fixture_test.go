package project

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"

	"labeler/internal/catalog"
	"labeler/internal/question"
)

// fixture is a running project of tiny images, with features that tell each one's age.
type fixture struct {
	*Project
	t       *testing.T
	options Options
	ages    map[string]float64
	elapsed atomic.Int64
	stop    func()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t *testing.T, images int) *fixture {
	f := &fixture{t: t, ages: map[string]float64{}}
	photos, scratch := t.TempDir(), t.TempDir()
	random, features := rand.New(rand.NewPCG(3, 4)), mat.NewDense(images, 8, nil)
	var names []string
	for i := range images {
		name := fmt.Sprintf("%03d.png", i)
		var file bytes.Buffer
		must(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 1+i, 4))))
		must(t, os.WriteFile(filepath.Join(photos, name), file.Bytes(), 0o644))
		names, f.ages[name] = append(names, name), float64(random.IntN(20))
		for j := range 8 {
			features.Set(i, j, 0.1*random.NormFloat64())
		}
		features.Set(i, 0, f.ages[name]/10)
		features.Set(i, 1, 1)
	}
	var array bytes.Buffer
	must(t, npy.Write(&array, features))
	must(t, os.WriteFile(filepath.Join(scratch, "f.npy"), array.Bytes(), 0o644))
	must(t, os.WriteFile(filepath.Join(scratch, "f.txt"), []byte(strings.Join(names, "\n")), 0o644))

	f.options = Options{
		Dir:     t.TempDir(),
		Catalog: catalog.Options{Images: photos, Features: filepath.Join(scratch, "f.npy"), Seed: 1},
		Now:     func() time.Time { return time.Unix(1_700_000_000, f.elapsed.Load()) },
	}
	f.start()
	t.Cleanup(func() { f.stop() })
	f.ask(question.Question{Name: "age", Kind: question.Slider, Max: 100})
	return f
}

func (f *fixture) start() {
	var err error
	f.Project, err = Open(f.t.Context(), f.options)
	must(f.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- f.Run(ctx) }()
	f.stop = func() {
		cancel()
		must(f.t, <-ended)
		must(f.t, f.Close())
	}
	f.until(func(s Status) bool { return !s.Embedding && s.Embedded == s.Images })
}

func (f *fixture) restart() {
	f.stop()
	f.start()
}

func (f *fixture) until(holds func(Status) bool) {
	f.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(f.Status()); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("stuck at %+v", f.Status())
		}
	}
	must(f.t, f.AwaitModel(f.t.Context()))
}

func (f *fixture) ask(q question.Question) {
	must(f.t, f.ChangeQuestions(f.t.Context(), func(qs *question.Questions) error { qs.Add(q); return nil }))
	must(f.t, f.AwaitModel(f.t.Context()))
}

func (f *fixture) next(person question.PersonID) *Task {
	task, err := f.Next(f.t.Context(), person, false)
	must(f.t, err)
	return task
}

func (f *fixture) answer(person question.PersonID, task *Task, answers map[string]any) question.ActionID {
	f.t.Helper()
	lease, err := f.ParseLease(person, task.Lease)
	must(f.t, err)
	verdict, err := f.ParseVerdict(f.t.Context(), lease.Image, answers, false)
	must(f.t, err)
	action, err := f.Submit(f.t.Context(), person, lease, verdict)
	must(f.t, err)
	return action
}

// labelAges gives n images their true age.
func (f *fixture) labelAges(person question.PersonID, n int) (tasks []*Task) {
	for range n {
		task := f.next(person)
		f.answer(person, task, map[string]any{"age": f.ages[task.Image.Path]})
		tasks = append(tasks, task)
	}
	return tasks
}

func (f *fixture) predictedAges() (ages []float64) {
	must(f.t, f.AwaitModel(f.t.Context()))
	for id := range question.ImageID(f.Catalog.Count()) {
		guess, _ := f.Model().Predict([]question.ImageID{id + 1})[0].For(1)
		ages = append(ages, guess.Value)
	}
	return ages
}

// labelIDs gives the images from first to last an answer each, as one action.
func (f *fixture) labelIDs(first, last question.ImageID, answerFor func(question.Image) question.Answer) {
	f.t.Helper()
	var edits []Edit
	for id := first; id <= last; id++ {
		image, _ := f.Catalog.Image(id)
		edits = append(edits, Edit{id, question.Verdict{Answers: question.Answers{answerFor(image)}}})
	}
	_, err := f.Label(f.t.Context(), 1, "", edits, question.ByGrid)
	must(f.t, err)
}
