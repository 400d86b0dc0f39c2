package report

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"labeler/internal/ledger"
	"labeler/internal/model"
	"labeler/internal/project"
	"labeler/internal/question"
)

const (
	// pageSize is how many images fill a page. They are predicted as many at a time, so a page holds under twice that.
	pageSize = 60
	// scanBatch is how many are predicted at a time when all are gone through.
	scanBatch = 2048
)

// Item is an image with what people and the model say of it.
type Item struct {
	Image question.Image
	Label ledger.Consensus
	// Marks are empty if it is Reserved.
	Marks ledger.Marks
	// Prediction is empty if it is Reserved, and lacks the questions that the model has learnt from the image.
	Prediction question.Prediction
	// Reserved says that the image awaits an audit, which a prediction could sway.
	Reserved bool
}

func (item *Item) predicted() question.Verdict {
	if item.Prediction.Unnameable {
		return question.Verdict{Unnameable: true}
	}
	return question.Verdict{Answers: item.Prediction.Answers()}
}

// Verdict returns people's answers, with the model's where they gave none.
func (item *Item) Verdict() question.Verdict {
	if item.Label.Empty() {
		return item.predicted()
	}
	return item.Label.Over(item.predicted())
}

// Acceptable returns what would be stored if the model's guess at a question were accepted. It is empty without one.
func (item *Item) Acceptable(q question.QuestionID) question.Verdict {
	guess, guessed := item.Prediction.For(q)
	if item.Prediction.Unnameable || !guessed {
		return question.Verdict{Unnameable: item.Prediction.Unnameable}
	}
	return question.Verdict{Answers: question.Answers{guess.Accept()}}
}

// Page is part of the gallery.
type Page struct {
	Items []Item
	// Next is where to go on from. It equals Total at the end.
	Next, Total int
}

// Gallery returns the images that pass a filter, searching from a position on.
// It stops after a short time, so a page may be short or empty before the end.
func (t *Tracker) Gallery(filter Filter, from int) Page {
	model := t.project.Model()
	var asked predictor
	if filter.AsksModel() {
		asked = model.Within(t.scopeOf(filter, Answers)).Predict
	}
	deadline := time.Now().Add(patience)
	total, imageAt := t.positions(filter)
	page := Page{Next: min(from, total), Total: total}
	ids := make([]question.ImageID, 0, pageSize)
	for page.Next < total && len(page.Items) < pageSize && time.Now().Before(deadline) {
		ids = ids[:0]
		for end := min(page.Next+pageSize, total); page.Next < end; page.Next++ {
			ids = append(ids, imageAt(page.Next))
		}
		page.Items = t.appendPassing(page.Items, filter, ids, model, asked)
	}
	t.addPredictions(model, page.Items)
	return page
}

// predictor gives some part of a model's predictions.
type predictor func([]question.ImageID) []question.Prediction

// Guessing is how much a caller reads of the guesses at a filter's question.
type Guessing int

// Each takes longer than the one before.
const (
	NoGuesses Guessing = iota
	// Answers come with a class's confidence, and perhaps not with a slider's standard deviation.
	Answers
	WholeGuesses
)

func (t *Tracker) scopeOf(filter Filter, guessing Guessing) model.Scope {
	return project.ScopeOf(t.project.Questions(), []question.QuestionID{filter.Question}, guessing == WholeGuesses)
}

// positions returns how many images a filter considers, and which stands where.
func (t *Tracker) positions(filter Filter) (total int, imageAt func(position int) question.ImageID) {
	if filter.Ranking != nil {
		return len(filter.Ranking), func(position int) question.ImageID { return filter.Ranking[position] }
	}
	total = t.project.Catalog.Count()
	return total, order(total, filter.Shuffle)
}

// appendPassing adds those of some images that pass a filter, and overwrites ids.
// Predict is the model's, and may be nil if the filter does not ask it.
func (t *Tracker) appendPassing(items []Item, filter Filter, ids []question.ImageID, model *project.Model, predict predictor) []Item {
	if filter.needsRecord() {
		t.project.ReadLedger(func(l *ledger.Ledger) {
			ids = slices.DeleteFunc(ids, func(id question.ImageID) bool { return !l.Mentions(id) })
		})
	}
	start := len(items)
	for _, id := range ids {
		if image, _ := t.project.Catalog.Image(id); t.passesImage(filter, image) {
			if item := t.unpredicted(image); t.passesLabel(filter, item) {
				items = append(items, item)
			}
		}
	}
	if predict != nil {
		t.addPredictionsBy(model, predict, items[start:])
	}
	passing := slices.DeleteFunc(items[start:], func(item Item) bool { return !filter.passesPrediction(item) })
	return items[:start+len(passing)]
}

// order maps positions to the ids from 1 to n: in turn or, given a seed, by long strides that visit each once.
func order(n int, seed uint64) func(position int) question.ImageID {
	start, stride := 0, 1
	if seed != 0 && n > 0 {
		start, stride = rand.New(rand.NewPCG(seed, 0)).IntN(n), max(1, n*618/1000)
		for !coprime(stride, n) {
			stride++
		}
	}
	return func(position int) question.ImageID { return question.ImageID(1 + (start+position*stride)%n) }
}

func coprime(a, b int) bool {
	for b != 0 {
		a, b = b, a%b
	}
	return a == 1
}

// Item returns one image of the gallery.
func (t *Tracker) Item(id question.ImageID) (Item, error) {
	if _, ok := t.project.Catalog.Image(id); !ok {
		return Item{}, question.Errorf(question.NotFound, "there is no image %d", id)
	}
	return t.items([]question.ImageID{id})[0], nil
}

// WithPoints adds the landmarks to an item's prediction, which takes about a pass of the encoder.
func (t *Tracker) WithPoints(ctx context.Context, item Item) (Item, error) {
	model := t.project.Model()
	if !item.showsPrediction(model) {
		return item, nil
	}
	placed := []question.Prediction{item.Prediction}
	err := model.Place(ctx, []question.ImageID{item.Image.ID}, placed)
	item.Prediction = t.project.Questions().Applicable(placed[0], item.Label.Answers)
	return item, err
}

func (t *Tracker) items(ids []question.ImageID) []Item {
	items := make([]Item, len(ids))
	for i, id := range ids {
		image, _ := t.project.Catalog.Image(id)
		items[i] = t.unpredicted(image)
	}
	t.addPredictions(t.project.Model(), items)
	return items
}

func (t *Tracker) unpredicted(image question.Image) Item {
	var label ledger.Consensus
	var marks ledger.Marks
	t.project.ReadLedger(func(l *ledger.Ledger) {
		label = l.Consensus(image.ID)
		marks = l.Marks(image.ID)
	})
	awaitsAudit := label.Purpose != question.Training && !label.Complete(t.project.Questions()) &&
		(label.Purpose == question.Audit || label.Labels == 0 && t.project.Reserved(image.ID))
	if awaitsAudit {
		marks = ledger.Marks{}
	}
	return Item{Image: image, Label: label, Marks: marks, Reserved: awaitsAudit}
}

func (item *Item) showsPrediction(model *project.Model) bool {
	return !item.Reserved && !model.HasLearnt(item.Image.ID)
}

func (t *Tracker) addPredictions(model *project.Model, items []Item) {
	t.addPredictionsBy(model, model.Predict, items)
}

func (t *Tracker) addPredictionsBy(model *project.Model, predict predictor, items []Item) {
	var ids []question.ImageID
	var shown []*Item
	questions := t.project.Questions()
	for i := range items {
		if item := &items[i]; item.showsPrediction(model) || !item.Reserved && !item.Label.Complete(questions) {
			ids = append(ids, item.Image.ID)
			shown = append(shown, item)
		}
	}
	for i, prediction := range predict(ids) {
		if label := shown[i].Label; model.HasLearnt(ids[i]) && !label.Empty() {
			prediction.Unnameable = false
			prediction.Guesses = slices.DeleteFunc(prediction.Guesses, func(guess question.Guess) bool { return label.Covers(guess.Question) })
		}
		t.project.Calibrate(ids[i], &prediction)
		shown[i].Prediction = questions.Applicable(prediction, shown[i].Label.Answers)
	}
}
