package project

import (
	"testing"

	"labeler/internal/question"
	"labeler/internal/queue"
)

// labelIDs gives the images from first to last an answer each, as one action.
func (f *fixture) labelIDs(first, last question.ImageID, answerFor func(question.Image) question.Answer) {
	f.t.Helper()
	var edits []Edit
	for id := first; id <= last; id++ {
		image, _ := f.Catalog.Image(id)
		edits = append(edits, Edit{id, question.Verdict{Answers: question.Answers{answerFor(image)}}})
	}
	_, err := f.Label(f.t.Context(), 1, "", edits, question.ByCorrection)
	must(f.t, err)
}

// takeOver reopens the project without running it, and returns a trainer for the test to drive.
func (f *fixture) takeOver() *trainer {
	f.stop()
	var err error
	f.Project, err = Open(f.t.Context(), f.options)
	must(f.t, err)
	trainer := &trainer{project: f.Project}
	trainer.rebuilt = make(chan *fitted, 1)
	f.progress.Busy = false
	f.stop = func() {
		trainer.background.Wait()
		must(f.t, f.Close())
	}
	return trainer
}

func TestARebuildCatchesUpBeforeItIsSwappedIn(t *testing.T) {
	const meanwhile = maxReplay + 10
	f := newFixture(t, meanwhile+20)
	trainer := f.takeOver()
	age := func(image question.Image) question.Answer {
		return question.Answer{Question: 1, Value: f.ages[image.Path]}
	}

	trainer.step(t.Context())
	f.labelIDs(1, meanwhile, age)
	trainer.step(t.Context())
	if trainer.receive(<-trainer.rebuilt); trainer.fitted != nil {
		t.Fatal("models that were far behind were swapped in")
	}
	f.labelIDs(meanwhile+1, meanwhile+1, age)
	trainer.step(t.Context())
	trainer.receive(<-trainer.rebuilt)
	trainer.step(t.Context())
	if got := f.Model().Learnt(1); got != meanwhile+1 || trainer.outdated {
		t.Errorf("the model has learnt %d labels of %d; outdated: %v", got, meanwhile+1, trainer.outdated)
	}
}

func TestModelsOfAFewEarlyImagesStopChoosingOnceAllAreIn(t *testing.T) {
	f := newFixture(t, 40)
	trainer := f.takeOver()
	trainer.step(t.Context())
	trainer.receive(<-trainer.rebuilt)
	trainer.rows = 10
	trainer.step(t.Context())
	if _, outcome := f.lease(1, f.queue.Take); outcome != queue.Choosing || !trainer.awaitsModels() {
		t.Errorf("the outcome is %d, and a rebuild is awaited: %v", outcome, trainer.awaitsModels())
	}
	trainer.receive(<-trainer.rebuilt)
	trainer.step(t.Context())
	if _, outcome := f.lease(1, f.queue.Take); outcome != queue.Granted {
		t.Errorf("after the rebuild the outcome is %d", outcome)
	}
}
