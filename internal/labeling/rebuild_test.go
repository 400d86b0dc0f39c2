package labeling

import (
	"testing"

	"labeler/internal/schema"
)

// labelIDs gives the images from first to last an answer each, as one action.
func (f *fixture) labelIDs(first, last schema.ImageID, answerFor func(schema.Image) schema.Answer) {
	f.t.Helper()
	var edits []Edit
	for id := first; id <= last; id++ {
		image, _ := f.Catalog.Image(id)
		edits = append(edits, Edit{id, schema.Verdict{Answers: schema.Answers{answerFor(image)}}})
	}
	_, err := f.Label(f.t.Context(), 1, "", edits, schema.ByGrid)
	must(f.t, err)
}

func TestARebuildCatchesUpBeforeItIsSwappedIn(t *testing.T) {
	const meanwhile = maxReplay + 10
	f := newFixture(t, meanwhile+20)
	f.stop()
	var err error
	f.Project, err = Open(t.Context(), f.options)
	must(t, err)
	f.stop = func() { must(t, f.Close()) }
	age := func(image schema.Image) schema.Answer { return schema.Answer{Question: 1, Value: f.ages[image.Path]} }
	trainer := &trainer{project: f.Project}
	trainer.rebuilt = make(chan *fitted, 1)
	defer trainer.background.Wait()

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
