package report

import (
	"context"
	"maps"
	"math"
	"slices"

	"labeler/internal/db"
	"labeler/internal/question"
	"labeler/internal/stats"
)

const (
	// stepsPerDoubling bounds a curve: 50,000 labels make about 80 checkpoints.
	stepsPerDoubling = 6
	// frozenStep holds the model that is being verified.
	frozenStep = -1
	// replayed is the fingerprint of a checkpoint whose model was refitted after the fact.
	replayed = 0
)

func stepOf(labels int) int { return int(stepsPerDoubling * math.Log2(float64(labels))) }

// history is one question's checkpoints.
type history struct {
	steps map[int]db.Checkpoint
	// latest is the present model. After an undo or an exclusion it is not the highest step.
	latest db.Checkpoint
}

// curve returns the checkpoints up to the latest, in order.
func (h history) curve() (checkpoints []db.Checkpoint) {
	for _, step := range slices.Sorted(maps.Keys(h.steps)) {
		if step != frozenStep && step < h.latest.Step {
			checkpoints = append(checkpoints, h.steps[step])
		}
	}
	return append(checkpoints, h.latest)
}

// store gives each checkpoint its own transaction, so that a label never waits for more than one.
func (t *Tracker) store(ctx context.Context, c db.Checkpoint) error {
	if err := t.project.DB.StoreCheckpoint(ctx, c); err != nil {
		return err
	}
	t.remember(c)
	signal(t.remeasure)
	return nil
}

// remember takes in checkpoints that have been stored, oldest first.
func (t *Tracker) remember(checkpoints ...db.Checkpoint) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range checkpoints {
		h := history{map[int]db.Checkpoint{}, t.history[c.Question].latest}
		maps.Copy(h.steps, t.history[c.Question].steps)
		if h.steps[c.Step] = c; c.Step != frozenStep && c.Fingerprint != replayed {
			h.latest = c
		}
		t.history[c.Question] = h
	}
}

func (t *Tracker) historyOf(q question.QuestionID) history {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.history[q]
}

// storedGuess is a guess as a checkpoint holds it: a class and its confidence, a
// value, or x and y for each landmark.
type storedGuess []float32

// neverAccepted is the confidence stored for an image that is predicted unnameable.
const neverAccepted = -1

func appendGuess(stored []float32, q *question.Question, guess question.Guess, unnameable bool) []float32 {
	switch q.Kind {
	case question.Classes:
		if unnameable {
			guess.Confidence = neverAccepted
		}
		return append(stored, float32(guess.Class), float32(guess.Confidence))
	case question.Slider:
		// The second number holds what float32 drops, which matters for a narrow range far from zero.
		coarse := float32(guess.Value)
		return append(stored, coarse, float32(guess.Value-float64(coarse)))
	}
	for _, point := range guess.Points {
		stored = append(stored, float32(point.X), float32(point.Y))
	}
	return stored
}

func guessAt(c db.Checkpoint, i int) storedGuess {
	width := len(c.Guesses) / len(c.Images)
	return c.Guesses[i*width : (i+1)*width]
}

func guessFor(c db.Checkpoint, id question.ImageID) (storedGuess, bool) {
	i, found := slices.BinarySearch(c.Images, uint32(id))
	if !found {
		return nil, false
	}
	return guessAt(c, i), true
}

func (g storedGuess) class(q *question.Question) question.ClassID {
	return q.Resolve(question.ClassID(g[0]))
}
func (g storedGuess) confidence() float64 { return float64(g[1]) }
func (g storedGuess) value() float64      { return float64(g[0]) + float64(g[1]) }

// distance is how far landmark i fell from where it was placed, if it was both placed and predicted.
func (g storedGuess) distance(answer *question.Answer, i int) (float64, bool) {
	point := answer.Point(i)
	if point.Hidden || 2*i >= len(g) {
		return 0, false
	}
	return math.Hypot(float64(g[2*i])-point.X, float64(g[2*i+1])-point.Y), true
}

// appendMisses appends how far the guess fell from the answer, as the question's metric takes it.
func (g storedGuess) appendMisses(misses stats.Misses, q *question.Question, answer *question.Answer) stats.Misses {
	switch {
	case q.Kind == question.Slider:
		return append(misses, math.Abs(g.value()-answer.Value))
	case q.Kind == question.Classes && g.class(q) == answer.Class:
		return append(misses, 0)
	case q.Kind == question.Classes:
		return append(misses, 1)
	}
	for i := range answer.Points {
		if d, ok := g.distance(answer, i); ok {
			misses = append(misses, d)
		}
	}
	return misses
}

var metrics = map[question.Kind]stats.Metric{
	question.Classes:   stats.ErrorRate,
	question.Slider:    stats.RMSE,
	question.Landmarks: stats.MedianDistance,
}

// predicted counts the images that a checkpoint has a guess for.
func predicted(c db.Checkpoint, ids []question.ImageID) (n int) {
	for _, id := range ids {
		if _, ok := guessFor(c, id); ok {
			n++
		}
	}
	return n
}
