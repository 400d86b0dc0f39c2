package report

import (
	"cmp"
	"maps"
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
	Curves    []Curve         `json:"curves,omitempty" doc:"The first is the one that the summary's error ends."`
	Classes   []ClassResult   `json:"classes,omitempty" doc:"Most labelled first."`
	Confusion []ConfusionCell `json:"confusion,omitempty"`
	Discovery []Discovery     `json:"discovery,omitempty"`
	Pairs     [][2]float64    `json:"pairs,omitempty" doc:"Labelled and predicted slider values, for up to 1,000 images."`
	Points    []PointResult   `json:"points,omitempty"`
}

// ClassResult is how much is known of a class, and how well the model finds it.
type ClassResult struct {
	ID           question.ClassID `json:"id"`
	Name         string           `json:"name"`
	Labels       int              `json:"labels"`
	Measured     int              `json:"measured"`
	Recall       *stats.Band      `json:"recall,omitempty" doc:"Absent for a class too rare to have been measured."`
	Accepted     *float64         `json:"accepted,omitempty" doc:"The share of its predictions that can be accepted."`
	Threshold    *float64         `json:"threshold,omitempty" doc:"The confidence from which they can."`
	OwnThreshold bool             `json:"own_threshold,omitempty" doc:"The precision holds for this class alone, and not only with the other rare ones."`
}

// ConfusionCell counts the images with one label and one prediction.
type ConfusionCell struct {
	Label     question.ClassID `json:"label"`
	Predicted question.ClassID `json:"predicted"`
	Images    int              `json:"images"`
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

func (b *Breakdown) breakDownClasses(q *question.Question, latest db.Checkpoint, labelled []labelledImage, truths []truth) {
	var labels map[question.ClassID]int
	labels, b.Discovery = countClasses(q, labelled)
	cells, measured := map[ConfusionCell]int{}, map[question.ClassID]int{}
	for _, truth := range truths {
		if guess, ok := guessFor(latest, truth.id); ok {
			cells[ConfusionCell{Label: truth.answer.Class, Predicted: guess.class(q)}]++
			measured[truth.answer.Class]++
		}
	}
	b.Confusion = slices.SortedFunc(maps.Keys(cells), func(a, b ConfusionCell) int {
		return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Predicted, b.Predicted))
	})
	for i, cell := range b.Confusion {
		b.Confusion[i].Images = cells[cell]
	}
	for _, class := range q.LiveClasses() {
		result := ClassResult{ID: class.ID, Name: class.Name, Labels: labels[class.ID], Measured: measured[class.ID]}
		if result.Measured >= minMeasuredInClass {
			result.Recall = new(stats.Proportion(cells[ConfusionCell{Label: class.ID, Predicted: class.ID}], result.Measured))
		}
		b.Classes = append(b.Classes, result)
	}
	slices.SortStableFunc(b.Classes, func(a, b ClassResult) int { return cmp.Compare(b.Labels, a.Labels) })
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
		if answer, ok := told(image.Verdict, q.ID); ok {
			if labels[answer.Class]++; labels[answer.Class] == 1 {
				if now.Classes++; now.Classes%stride == 0 {
					discovery = append(discovery, now)
				}
			}
		}
	}
	return labels, slices.Compact(append(discovery, now))
}

func pairsOf(latest db.Checkpoint, truths []truth) (pairs [][2]float64) {
	stride := 1 + len(truths)/(maxPairs+1)
	for i := 0; i < len(truths); i += stride {
		if guess, ok := guessFor(latest, truths[i].id); ok {
			pairs = append(pairs, [2]float64{truths[i].answer.Value, guess.value()})
		}
	}
	return pairs
}

func pointErrors(q *question.Question, latest db.Checkpoint, truths []truth) []PointResult {
	results := make([]PointResult, len(q.Points))
	for i, name := range q.Points {
		var misses []stats.Misses
		for _, truth := range truths {
			guess, _ := guessFor(latest, truth.id)
			if d, ok := guess.distance(&truth.answer, i); ok {
				misses = append(misses, stats.Misses{d})
			}
		}
		results[i] = PointResult{Name: name, Measured: len(misses)}
		if len(misses) >= minMeasured {
			results[i].Error = new(stats.MedianDistance.Band(misses))
		}
	}
	return results
}
