package report

import (
	"cmp"
	"slices"

	"labeler/internal/db"
	"labeler/internal/question"
	"labeler/internal/stats"
)

const (
	// minMeasuredInClass is the fewest images from which a class's recall is shown.
	minMeasuredInClass = 5
	maxPairs           = 1000
	maxDiscoverySteps  = 500
)

// Breakdown shows where a question's error comes from. Its parts depend on the kind of question.
type Breakdown struct {
	Curves     []Curve            `json:"curves,omitempty" doc:"The first is the one that the summary's error ends."`
	Classes    []ClassResult      `json:"classes,omitempty" doc:"Most labelled first."`
	Confusion  []ConfusionCell    `json:"confusion,omitempty"`
	Discovery  []Discovery        `json:"discovery,omitempty"`
	Pairs      [][2]float64       `json:"pairs,omitempty" doc:"Labelled and predicted slider values, for up to 1,000 images."`
	PairImages []question.ImageID `json:"pair_images,omitempty" doc:"The image of each pair."`
	Points     []PointResult      `json:"points,omitempty"`
}

// ClassResult is how much is known of a class, and how well the model finds it.
type ClassResult struct {
	ID           question.ClassID `json:"id"`
	Name         string           `json:"name"`
	Labels       int              `json:"labels"`
	Measured     int              `json:"measured"`
	Recall       *stats.Band      `json:"recall,omitempty" doc:"Absent for a class too rare to have been measured."`
	Precision    *stats.Band      `json:"precision,omitempty" doc:"The share of its predictions that are right."`
	Error        *stats.Band      `json:"error,omitempty" doc:"The share of all measured images for which it is missed, or wrongly predicted."`
	Accepted     *float64         `json:"accepted,omitempty" doc:"The share of its predictions that can be accepted."`
	Threshold    *float64         `json:"threshold,omitempty" doc:"The confidence from which they can."`
	OwnThreshold bool             `json:"own_threshold,omitempty" doc:"The precision holds for this class alone, and not only with the other rare ones."`
}

// ConfusionCell counts the images with one label and one prediction.
type ConfusionCell struct {
	Label     question.ClassID `json:"label"`
	Predicted question.ClassID `json:"predicted"`
	Images    int              `json:"images"`
	ids       []question.ImageID
}

// Discovery is how many classes had been seen after so many labelled images.
type Discovery struct {
	Labels  int `json:"labels"`
	Classes int `json:"classes"`
}

// PointResult is the median distance for one landmark.
type PointResult struct {
	Name     string      `json:"name"`
	Measured int         `json:"measured"`
	Error    *stats.Band `json:"error,omitempty"`
}

// breakDown fills in the parts that suit the question.
func (b *Breakdown) breakDown(q *question.Question, latest db.Checkpoint, labelled []labelledImage, truths []truth) {
	traits := q.Traits()
	if traits.HasClasses {
		var labels map[question.ClassID]int
		labels, b.Discovery = countClasses(q, labelled)
		b.Classes = classResults(q, latest, labels, truths)
	}
	if traits.OneClass {
		b.Confusion = confusionOf(q, latest, truths)
	}
	if traits.HasRange {
		b.Pairs, b.PairImages = pairsOf(q, latest, truths)
	}
	if traits.HasPoints {
		b.Points = pointErrors(q, latest, truths)
	}
}

// classResults scores each class against all the others.
func classResults(q *question.Question, latest db.Checkpoint, labels map[question.ClassID]int, truths []truth) (results []ClassResult) {
	// Each list has a miss of 1 where the class is both given and guessed.
	type tally struct {
		given, guessed []stats.Sample
		wrong          float64
	}
	tallies := make([]tally, len(q.Classes)+1)
	var scored int
	var weights, squaredWeights float64
	for _, truth := range truths {
		guess, ok := guessFor(q, latest, truth.id)
		if !ok || !q.Whole(truth.answer) {
			continue
		}
		scored++
		weights += truth.weight
		squaredWeights += truth.weight * truth.weight
		count := func(t *tally, samples *[]stats.Sample, both bool) {
			*samples = append(*samples, stats.Sample{Misses: missIf(both), Weight: truth.weight, Event: truth.event})
			if !both {
				t.wrong += truth.weight
			}
		}
		for _, class := range truth.answer.Classes() {
			t := &tallies[q.Resolve(class)]
			count(t, &t.given, guess.Has(class))
		}
		for _, class := range guess.Classes() {
			t := &tallies[q.Resolve(class)]
			count(t, &t.guessed, truth.answer.Has(class))
		}
	}
	for _, class := range q.LiveClasses() {
		t := tallies[class.ID]
		result := ClassResult{ID: class.ID, Name: class.Name, Labels: labels[class.ID], Measured: len(t.given)}
		if len(t.given) >= minMeasuredInClass {
			result.Recall = new(stats.ErrorRate.SampleBand(t.given))
		}
		if len(t.guessed) >= minMeasuredInClass {
			result.Precision = new(stats.ErrorRate.SampleBand(t.guessed))
		}
		if scored >= minMeasured {
			result.Error = new(stats.Wilson(min(1, t.wrong/weights), weights*weights/squaredWeights))
		}
		results = append(results, result)
	}
	slices.SortStableFunc(results, func(a, b ClassResult) int { return cmp.Compare(b.Labels, a.Labels) })
	return results
}

func confusionOf(q *question.Question, latest db.Checkpoint, truths []truth) (confusion []ConfusionCell) {
	cells := map[[2]question.ClassID][]question.ImageID{}
	for _, truth := range truths {
		if guess, ok := guessFor(q, latest, truth.id); ok {
			cell := [2]question.ClassID{truth.answer.Class, guess.Class}
			cells[cell] = append(cells[cell], truth.id)
		}
	}
	for cell, ids := range cells {
		confusion = append(confusion, ConfusionCell{Label: cell[0], Predicted: cell[1], Images: len(ids), ids: ids})
	}
	slices.SortFunc(confusion, func(a, b ConfusionCell) int {
		return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Predicted, b.Predicted))
	})
	return confusion
}

// Confused returns the images that a cell of a question's confusion matrix counts. It is never nil.
func (t *Tracker) Confused(q question.QuestionID, label, predicted question.ClassID) []question.ImageID {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, cell := range t.measured.questions[q].Confusion {
		if cell.Label == label && cell.Predicted == predicted {
			return cell.ids
		}
	}
	return []question.ImageID{}
}

// countClasses leaves out the test set, which says nothing of what labelling has found.
func countClasses(q *question.Question, labelled []labelledImage) (labels map[question.ClassID]int, discovery []Discovery) {
	labels = map[question.ClassID]int{}
	var now Discovery
	stride := 1 + len(q.Classes)/maxDiscoverySteps
	for i := range labelled {
		image := &labelled[i]
		if image.Purpose == question.Test || !image.Covers(q.ID) {
			continue
		}
		now.Labels++
		answer, _ := told(image.Verdict, q.ID)
		for _, class := range answer.Classes() {
			if labels[class]++; labels[class] == 1 {
				if now.Classes++; now.Classes%stride == 0 {
					discovery = append(discovery, now)
				}
			}
		}
	}
	return labels, slices.Compact(append(discovery, now))
}

func pairsOf(q *question.Question, latest db.Checkpoint, truths []truth) (pairs [][2]float64, ids []question.ImageID) {
	stride := 1 + len(truths)/(maxPairs+1)
	for i := 0; i < len(truths); i += stride {
		if guess, ok := guessFor(q, latest, truths[i].id); ok {
			pairs = append(pairs, [2]float64{truths[i].answer.Value, guess.Value})
			ids = append(ids, truths[i].id)
		}
	}
	return pairs, ids
}

func pointErrors(q *question.Question, latest db.Checkpoint, truths []truth) []PointResult {
	results := make([]PointResult, len(q.Points))
	for i, name := range q.Points {
		var misses []stats.Sample
		for _, truth := range truths {
			guess, _ := guessFor(q, latest, truth.id)
			if d, ok := guess.Point(i).Distance(truth.answer.Point(i)); ok {
				misses = append(misses, stats.Sample{Misses: stats.Misses{d}, Weight: truth.weight, Event: truth.event})
			}
		}
		results[i] = PointResult{Name: name, Measured: len(misses)}
		if len(misses) >= minMeasured {
			results[i].Error = new(stats.MedianDistance.SampleBand(misses))
		}
	}
	return results
}
