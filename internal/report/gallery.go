package report

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"labeler/internal/ledger"
	"labeler/internal/project"
	"labeler/internal/question"
)

const (
	// pageSize is how many images fill a page. They are predicted as many at a time, so a page holds under twice that.
	pageSize  = 60
	scanBatch = 512
)

// Item is an image with what people and the model say of it.
type Item struct {
	Image question.Image
	Label ledger.Consensus
	// Prediction is empty if the model has learnt from the image, or if it is Reserved.
	Prediction question.Prediction
	// Reserved says that the image awaits an audit, which a prediction could sway.
	Reserved bool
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
	model, deadline := t.project.Model(), time.Now().Add(patience)
	page := Page{Total: t.project.Catalog.Count()}
	imageAt := order(page.Total, filter.Shuffle)
	if filter.Ranking != nil {
		page.Total = len(filter.Ranking)
		imageAt = func(position int) question.ImageID { return filter.Ranking[position] }
	}
	page.Next = min(from, page.Total)
	for page.Next < page.Total && len(page.Items) < pageSize && time.Now().Before(deadline) {
		var batch []Item
		for end := min(page.Next+scanBatch, page.Total); page.Next < end && len(batch) < pageSize; page.Next++ {
			image, _ := t.project.Catalog.Image(imageAt(page.Next))
			if !image.Missing && strings.HasPrefix(image.Path, filter.Folder) && filter.Fields.Passes(image) && t.passesLabel(filter, image.ID) {
				batch = append(batch, t.unpredicted(image))
			}
		}
		t.addPredictions(model, batch)
		page.Items = append(page.Items, slices.DeleteFunc(batch, func(item Item) bool { return !filter.passesPrediction(item) })...)
	}
	return page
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
	label := t.consensus(image.ID)
	awaitsAudit := label.Purpose != question.Training && !label.Complete(t.project.Questions()) &&
		(label.Purpose == question.Audit || label.Labels == 0 && t.project.Reserved(image.ID))
	return Item{Image: image, Label: label, Reserved: awaitsAudit}
}

func (item *Item) showsPrediction(model *project.Model) bool {
	return !item.Reserved && !model.HasLearnt(item.Image.ID)
}

func (t *Tracker) addPredictions(model *project.Model, items []Item) {
	var ids []question.ImageID
	var shown []*Item
	for i := range items {
		if item := &items[i]; item.showsPrediction(model) {
			ids, shown = append(ids, item.Image.ID), append(shown, item)
		}
	}
	questions := t.project.Questions()
	for i, prediction := range model.Predict(ids) {
		t.project.Calibrate(ids[i], &prediction)
		shown[i].Prediction = questions.Applicable(prediction, shown[i].Label.Answers)
	}
}
