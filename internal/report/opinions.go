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

func (r records) compare(q *question.Question) (found opinions) {
	var units [][]question.Verdict
	for _, labelled := range r.labelled() {
		if labelled.Labels < 2 {
			continue
		}
		var unit []question.Verdict
		var ruled bool
		r.readLedger(func(l *ledger.Ledger) { unit, ruled = ownOpinions(l, labelled.id, q.ID), ruledOn(l, labelled.id, q.ID) })
		if len(unit) < 2 {
			continue
		}
		units = append(units, unit)
		if image, _ := r.images.Image(labelled.id); !ruled && disagree(q, image, unit) {
			found.disputed = append(found.disputed, labelled.id)
		}
	}
	found.agreement = agreementOf(q, units)
	return found
}

// ownOpinions returns what each person who could tell last said of a question by themselves.
func ownOpinions(l *ledger.Ledger, id question.ImageID, q question.QuestionID) (unit []question.Verdict) {
	for _, s := range l.Opinions(id, q) {
		if !s.CantTell {
			unit = append(unit, question.Verdict{Unnameable: s.Unnameable(), Answers: question.Answers{s.Answer}})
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
	eachPair(unit, func(a, b question.Verdict) {
		differ = differ || a.Unnameable != b.Unnameable || !a.Unnameable && q.Conflict(a.Answers[0], b.Answers[0], image)
	})
	return differ
}

func agreementOf(q *question.Question, units [][]question.Verdict) Agreement {
	agreement := Agreement{Images: len(units)}
	var parts [][][]float64
	for _, unit := range units {
		for i, ratings := range ratingsOf(q, unit) {
			if i == len(parts) {
				parts = append(parts, nil)
			}
			parts[i] = append(parts[i], ratings)
		}
	}
	alphaOf := stats.IntervalAlpha
	if q.Traits().HasClasses {
		alphaOf = stats.NominalAlpha[float64]
	}
	// Pooling the parts would count agreement that a tag is rare as agreement on its images.
	var alphas []float64
	for _, part := range parts {
		if alpha, defined := alphaOf(part); defined {
			alphas = append(alphas, alpha)
		}
	}
	if len(alphas) > 0 {
		agreement.Alpha = new(stat.Mean(alphas, nil))
	}
	if q.Traits().HasPoints {
		agreement.Distance = medianDistance(q, units)
	}
	return agreement
}

// ratingsOf returns, for each part of the answers to one image, what each person made of it.
// Among classes, "unnameable" counts as one more.
func ratingsOf(q *question.Question, unit []question.Verdict) (parts [][]float64) {
	const unnameableRating = -1
	unnameable := 0
	for _, opinion := range unit {
		if opinion.Unnameable {
			unnameable++
			continue
		}
		for i, rating := range q.Ratings(opinion.Answers[0]) {
			if i == len(parts) {
				parts = append(parts, nil)
			}
			if !math.IsNaN(rating) {
				parts[i] = append(parts[i], rating)
			}
		}
	}
	if !q.Traits().HasClasses {
		return parts
	}
	if len(parts) == 0 {
		parts = append(parts, nil)
	}
	for i := range parts {
		parts[i] = append(parts[i], slices.Repeat([]float64{unnameableRating}, unnameable)...)
	}
	return parts
}

// medianDistance is that between two people's placings of a point, or nil if none was placed twice.
func medianDistance(q *question.Question, units [][]question.Verdict) *float64 {
	var apart []float64
	for _, unit := range units {
		eachPair(unit, func(a, b question.Verdict) { apart = q.Misses(apart, a.Answers[0], b.Answers[0]) })
	}
	if len(apart) == 0 {
		return nil
	}
	slices.Sort(apart)
	return new(stat.Quantile(0.5, stat.Empirical, apart, nil))
}
