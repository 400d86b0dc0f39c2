package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"labeler/internal/ledger"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// Two answers conflict when they are further apart than these shares of the slider's range and of the image's diagonal.
const (
	sliderTolerance   = 0.1
	landmarkTolerance = 0.02
)

// Agreement is how well people agree on a question, over the images that several have answered.
type Agreement struct {
	Images   int      `json:"images"`
	Alpha    *float64 `json:"alpha,omitempty" doc:"Krippendorff's alpha: nominal for classes, with unnameable as one of them, and interval for sliders."`
	Distance *float64 `json:"distance,omitempty" doc:"The median distance in pixels between two people's placings of a landmark."`
}

// Conflicts lists the images on which people disagree, and no admin has ruled.
type Conflicts struct {
	Agreement Agreement
	// Items are the first page, oldest first.
	Items []Item
	Total int
	// Pending says that a newer list is being worked out.
	Pending bool
}

type opinions struct {
	agreement Agreement
	disputed  []question.ImageID
}

// Conflicts returns the agreement on a question, and what is left to settle.
func (t *Tracker) Conflicts(id question.QuestionID) (Conflicts, error) {
	q, err := t.question(id)
	if err != nil {
		return Conflicts{}, err
	}
	version := fmt.Sprint(len(t.log()), t.project.Settings().Excluded, *q)
	found, pending := t.opinions.get(id, version, func() opinions { return t.compare(q) })
	conflicts := Conflicts{Agreement: found.agreement, Total: len(found.disputed), Pending: pending}
	for _, id := range found.disputed[:min(len(found.disputed), pageSize)] {
		image, _ := t.project.Catalog.Image(id)
		conflicts.Items = append(conflicts.Items, Item{Image: image, Label: t.consensus(id)})
	}
	return conflicts, nil
}

func (t *Tracker) compare(q *question.Question) (found opinions) {
	var units [][]question.Verdict
	for _, labelled := range t.labelled() {
		if labelled.Labels < 2 {
			continue
		}
		var unit []question.Verdict
		var ruled bool
		t.project.ReadLedger(func(l *ledger.Ledger) { unit, ruled = ownOpinions(l, labelled.id, q.ID), ruledOn(l, labelled.id, q.ID) })
		if len(unit) < 2 {
			continue
		}
		units = append(units, unit)
		if image, _ := t.project.Catalog.Image(labelled.id); !ruled && disagree(q, image, unit) {
			found.disputed = append(found.disputed, labelled.id)
		}
	}
	found.agreement = agreementOf(q, units)
	return found
}

// ownOpinions returns what each person last said of a question by themselves.
// A ruling is left out, since it is made with the others' answers in view.
func ownOpinions(l *ledger.Ledger, id question.ImageID, q question.QuestionID) (unit []question.Verdict) {
	var heard []question.PersonID
	for label := range l.History(id) {
		if label.Settles || l.Settings().Excludes(label.Person) || slices.Contains(heard, label.Person) {
			continue
		}
		heard = append(heard, label.Person)
		if answer, ok := told(label.Verdict, q); ok || label.Unnameable {
			unit = append(unit, question.Verdict{Unnameable: label.Unnameable, Answers: question.Answers{answer}})
		}
	}
	return unit
}

// eachPair calls visit for every two of the opinions, each of which holds one answer.
func eachPair(unit []question.Verdict, visit func(a, b question.Verdict)) {
	for i, a := range unit {
		for _, b := range unit[:i] {
			visit(a, b)
		}
	}
}

func disagree(q *question.Question, image question.Image, unit []question.Verdict) (differ bool) {
	reach := landmarkTolerance * math.Hypot(float64(image.Width), float64(image.Height))
	eachPair(unit, func(a, b question.Verdict) {
		x, y := a.Answers[0], b.Answers[0]
		differ = differ || a.Unnameable != b.Unnameable || x.Class != y.Class ||
			math.Abs(x.Value-y.Value) > sliderTolerance*(q.Max-q.Min) ||
			slices.ContainsFunc(distances(x, y), func(d float64) bool { return d > reach })
	})
	return differ
}

// distances are those between the landmarks that both answers place.
func distances(a, b question.Answer) (ds []float64) {
	for i, p := range a.Points {
		if other := b.Point(i); !p.Hidden && !other.Hidden {
			ds = append(ds, math.Hypot(p.X-other.X, p.Y-other.Y))
		}
	}
	return ds
}

func agreementOf(q *question.Question, units [][]question.Verdict) Agreement {
	classes, values := make([][]question.ClassID, len(units)), make([][]float64, len(units))
	var apart []float64
	for i, unit := range units {
		for _, opinion := range unit {
			if classes[i] = append(classes[i], opinion.Answers[0].Class); !opinion.Unnameable {
				values[i] = append(values[i], opinion.Answers[0].Value)
			}
		}
		eachPair(unit, func(a, b question.Verdict) { apart = append(apart, distances(a.Answers[0], b.Answers[0])...) })
	}
	agreement := Agreement{Images: len(units)}
	alpha, defined := stats.NominalAlpha(classes)
	if q.Kind == question.Slider {
		alpha, defined = stats.IntervalAlpha(values)
	}
	if q.Kind != question.Landmarks && defined {
		agreement.Alpha = &alpha
	}
	if slices.Sort(apart); len(apart) > 0 {
		agreement.Distance = new(stat.Quantile(0.5, stat.Empirical, apart, nil))
	}
	return agreement
}
