package demo

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"sync"
	"testing"
	"time"

	"git.sr.ht/~sbinet/gg"

	"labeler/internal/catalog"
	"labeler/internal/encoder/encodertest"
	"labeler/internal/ledger"
	"labeler/internal/project"
	"labeler/internal/question"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheAnswersDescribeTheFishThatIsDrawn(t *testing.T) {
	for seed := range uint64(20) {
		c := canvas{gg.NewContext(width, height), rand.New(rand.NewPCG(seed, 0))}
		answers := c.fish(question.ClassID(1+int(seed)%len(allSpecies)), shortest+float64(seed)/2)
		length, _ := answers.For(lengthQuestion)
		pose, _ := answers.For(poseQuestion)
		snout, tail := pose.Points[0], pose.Points[2]
		if drawn := math.Hypot(snout.X-tail.X, snout.Y-tail.Y) / tailBase / pixelsPerCM; math.Abs(drawn-length.Value) > 0.1 {
			t.Errorf("seed %d: a fish of %v cm is drawn %v cm long", seed, length.Value, drawn)
		}
		for _, p := range pose.Points {
			// A few pixels inwards, since the points lie on the outline.
			x, y := p.X+0.05*((snout.X+tail.X)/2-p.X), p.Y+0.05*((snout.Y+tail.Y)/2-p.Y)
			if _, _, _, alpha := c.Image().At(int(x), int(y)).RGBA(); alpha == 0 {
				t.Errorf("seed %d: %v is not on the fish", seed, p)
			}
		}
	}
}

func TestTheAnnotatorGivesTheTruthAndStopsAtTheEnd(t *testing.T) {
	survey, err := Draw(t.Context(), t.TempDir(), 12)
	must(t, err)
	truth := survey.Truth
	project, err := project.Open(t.Context(), project.Options{
		Dir: t.TempDir(), Catalog: catalog.Options{Images: survey.Photos, Model: encodertest.Tiny(t, 1)},
	})
	must(t, err)
	defer project.Close()
	must(t, project.ChangeQuestions(t.Context(), func(questions *question.Questions) error { *questions = Questions(); return nil }))

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	annotator := NewAnnotator(project, survey)
	annotator.SetWorking(true)
	running.Go(func() { _ = project.Run(ctx) })
	running.Go(func() { annotator.Run(ctx) })
	for annotator.Working() {
		must(t, ctx.Err())
		time.Sleep(10 * time.Millisecond)
	}

	person, err := project.DB.PersonNamed(ctx, AnnotatorName)
	must(t, err)
	given := Truth{}
	project.ReadLedger(func(l *ledger.Ledger) {
		for _, label := range l.Log() {
			if image, _ := project.Catalog.Image(label.Image); label.Person == person.ID {
				given[image.Path] = label.Verdict
			}
		}
	})
	if !reflect.DeepEqual(given, truth) {
		t.Errorf("got %v, want %v", given, truth)
	}
	if events := project.Catalog.CurrentFields().Events().Len(); events < 4 || events == len(truth) {
		t.Errorf("the bursts of %d frames make %d events", len(truth), events)
	}
}

func TestTheAnnotatorFollowsChangedQuestions(t *testing.T) {
	questions := Questions()[:speciesQuestion]
	questions[0].Classes[1].MergedInto = 1
	questions = append(questions, question.Question{ID: poseQuestion + 1, Name: "depth", Kind: question.Slider, Max: 40})
	truth := question.Answers{{Question: speciesQuestion, Class: 2}, {Question: lengthQuestion, Value: 12}}
	want := question.Answers{{Question: speciesQuestion, Class: 1}, {Question: poseQuestion + 1, CantTell: true}}
	if got := answer(questions, question.Verdict{Answers: truth}); !reflect.DeepEqual(got.Answers, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
