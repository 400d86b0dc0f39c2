package report

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"labeler/internal/cores"
	"labeler/internal/question"
)

const (
	// A search for a class looks at the nearest neighbours of a few of its examples, and queues the likeliest.
	searchExamples   = 4
	searchNeighbours = 200
	searchQueued     = 20
)

// Like returns the images that look most like one, the closest first. In a large
// folder the search outlasts the call; then it is pending, and a later call has the result.
// Images that await an audit are left out, since their company would give their answer away.
func (t *Tracker) Like(id question.ImageID) (items []Item, pending bool, err error) {
	if err := t.checkShowsLikes(id); err != nil {
		return nil, false, err
	}
	model := t.project.Model()
	ids, pending := t.lookAlike.get(id, model.Images(), func() []question.ImageID { return model.Similar(id, 2*pageSize) })
	items = slices.DeleteFunc(t.items(ids), func(item Item) bool { return item.Reserved || item.Image.Missing })
	return items[:min(len(items), pageSize)], pending, nil
}

// RankLike lists an image and then those that look most like it, however long that takes.
func (t *Tracker) RankLike(id question.ImageID) ([]question.ImageID, error) {
	if err := t.checkShowsLikes(id); err != nil {
		return nil, err
	}
	model := t.project.Model()
	ranked := []question.ImageID{id}
	cores.RunOver(model.Images(), func() { ranked = append(ranked, model.Similar(id, mostFound)...) })
	return ranked, nil
}

func (t *Tracker) checkShowsLikes(id question.ImageID) error {
	item, err := t.Item(id)
	if item.Reserved {
		return question.Errorf(question.Conflict, "this image is kept for a blind audit, and its look-alikes would give its answer away")
	}
	return err
}

// FindMore has the unlabelled images that are likeliest to show a class asked next, and
// says how many. In a large folder the search outlasts the call; then it is pending.
func (t *Tracker) FindMore(id question.QuestionID, class question.ClassID) (queued int, pending bool, err error) {
	q, err := t.question(id)
	if err != nil {
		return 0, false, err
	}
	if class = q.Resolve(class); class == 0 {
		return 0, false, question.Errorf(question.NotFound, "%s has no such class", q.Name)
	}
	result := make(chan int, 1)
	select {
	case t.searching <- struct{}{}:
	default:
		return 0, false, question.Errorf(question.Conflict, "another search is still running; try again in a moment")
	}
	go func() {
		cores.Lower(cores.Fitting)
		found := t.project.Prefer(t.search(id, class), searchQueued)
		<-t.searching
		result <- found
	}()
	select {
	case queued = <-result:
		return queued, false, nil
	case <-time.After(patience):
		return 0, true, nil
	}
}

func (t *Tracker) search(q question.QuestionID, class question.ClassID) []question.ImageID {
	model := t.project.Model()
	// An audit is no example: labelling its neighbours would flatter the curve.
	examples := slices.DeleteFunc(t.labelled(), func(image labelledImage) bool {
		answer, _ := image.Answers.For(q)
		return !answer.Has(class) || image.Purpose != question.Training
	})
	rand.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	near := map[question.ImageID]bool{}
	for _, example := range examples[:min(len(examples), searchExamples)] {
		for _, id := range model.Similar(example.id, searchNeighbours) {
			near[id] = true
		}
	}
	chance := map[question.ImageID]float64{}
	for _, item := range t.items(slices.Collect(maps.Keys(near))) {
		guess, _ := item.Prediction.For(q)
		for _, ranked := range guess.Ranked {
			if ranked.Class == class && !item.Label.Covers(q) && !item.Prediction.Unnameable && !item.Image.Missing {
				chance[item.Image.ID] = ranked.Chance
			}
		}
	}
	return slices.SortedFunc(maps.Keys(chance), func(a, b question.ImageID) int { return cmp.Compare(chance[b], chance[a]) })
}
