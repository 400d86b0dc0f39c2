package report

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"labeler/internal/cores"
	"labeler/internal/question"
)

// listingsKept is how many ordered lists are remembered: a few tabs' worth.
const listingsKept = 4

// Sort is an order of the gallery.
type Sort string

// The orders. A confidence is the model's, and a value is a slider's: labelled, or else predicted.
const (
	LeastConfident Sort = "confidence"
	MostConfident  Sort = "-confidence"
	LowestValue    Sort = "value"
	HighestValue   Sort = "-value"
	Earliest       Sort = "time"
	Latest         Sort = "-time"
	Likeness       Sort = "likeness"
)

// Blind reports whether an image's place in the order would hint at its answer.
func (s Sort) Blind() bool { return s != "" && s != Earliest && s != Latest }

func (s Sort) guessing() Guessing {
	switch s {
	case LeastConfident, MostConfident:
		return WholeGuesses
	case LowestValue, HighestValue:
		return Answers
	default:
		return NoGuesses
	}
}

// key rises along the order. Images that lack what is sorted by come last.
func (s Sort) key(q *question.Question, item Item) float64 {
	var x float64
	var known bool
	switch s {
	case LeastConfident, MostConfident:
		guess, guessed := item.Prediction.For(q.ID)
		x = guess.Confidence - guess.SD
		known = guessed && !item.Prediction.Unnameable
	case LowestValue, HighestValue:
		var answer question.Answer
		answer, known = told(item.Verdict(), q.ID)
		x = answer.Value
	default:
		x = float64(item.Image.CapturedAt.UnixMilli())
		known = !item.Image.CapturedAt.IsZero()
	}
	switch {
	case !known:
		return math.Inf(1)
	case s[0] == '-':
		return -x
	}
	return x
}

// EachMatch visits every image that passes a filter. Guessing says what its prediction must hold.
func (t *Tracker) EachMatch(ctx context.Context, filter Filter, guessing Guessing, visit func(Item)) error {
	model := t.project.Model()
	var predict predictor
	if guessing != NoGuesses || filter.AsksModel() {
		predict = model.Briefs(t.scopeOf(filter, guessing)).Predict
	}
	total, imageAt := t.positions(filter)
	cores.RunOver(total, func() {
		var ids []question.ImageID
		var items []Item
		for from := 0; from < total && ctx.Err() == nil; from += scanBatch {
			ids = ids[:0]
			for position := from; position < min(from+scanBatch, total); position++ {
				ids = append(ids, imageAt(position))
			}
			items = t.appendPassing(items[:0], filter, ids, model, predict)
			for _, item := range items {
				visit(item)
			}
		}
	})
	return ctx.Err()
}

// Sorted lists the images that pass a filter, in an order. It is never nil.
func (t *Tracker) Sorted(ctx context.Context, filter Filter, q *question.Question, by Sort) (ids []question.ImageID, err error) {
	type entry struct {
		id  question.ImageID
		key float64
	}
	var entries []entry
	err = t.EachMatch(ctx, filter, by.guessing(), func(item Item) {
		entries = append(entries, entry{item.Image.ID, by.key(q, item)})
	})
	if err != nil {
		return nil, err
	}
	cores.RunOver(len(entries), func() {
		if by != Likeness {
			slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.id, b.id)) })
		}
		ids = make([]question.ImageID, len(entries))
		for i, e := range entries {
			ids[i] = e.id
		}
		if by == Likeness {
			ids, err = t.Likeness.Order(ctx, ids)
		}
	})
	return ids, err
}

// Listings keeps the latest ordered lists, so that the pages of one stay in step while labels come in. It is safe for concurrent use.
type Listings struct {
	mu     sync.Mutex
	latest []listing
}

type listing struct {
	name string
	ids  []question.ImageID
}

// Get returns the list of that name: a new one, unless again is set and it is remembered.
func (l *Listings) Get(name string, again bool, list func() ([]question.ImageID, error)) ([]question.ImageID, error) {
	named := func(other listing) bool { return other.name == name }
	l.mu.Lock()
	kept := l.latest
	l.mu.Unlock()
	if at := slices.IndexFunc(kept, named); again && at >= 0 {
		return kept[at].ids, nil
	}
	ids, err := list()
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	others := slices.DeleteFunc(slices.Clone(l.latest), named)
	l.latest = append([]listing{{name, ids}}, others[:min(len(others), listingsKept-1)]...)
	return ids, nil
}
