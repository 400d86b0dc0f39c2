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

// neverAccepted is the confidence stored for an image that is predicted unnameable.
const neverAccepted = -1

func appendGuess(stored []float32, q *question.Question, guess question.Guess, unnameable bool) []float32 {
	if unnameable {
		guess.Confidence = neverAccepted
	}
	return q.Pack(stored, guess)
}

// guessFor returns a checkpoint's guess at an image, if it has one.
func guessFor(q *question.Question, c db.Checkpoint, id question.ImageID) (question.Guess, bool) {
	i, found := slices.BinarySearch(c.Images, uint32(id))
	if !found {
		return question.Guess{}, false
	}
	width := len(c.Guesses) / len(c.Images)
	return q.Unpack(c.Guesses[i*width : (i+1)*width]), true
}

func metricOf(q *question.Question) stats.Metric { return stats.Metric(q.Traits().Metric) }

func hasGuess(c db.Checkpoint, id question.ImageID) bool {
	_, found := slices.BinarySearch(c.Images, uint32(id))
	return found
}

// predicted counts the images that a checkpoint has a guess for.
func predicted(c db.Checkpoint, ids []question.ImageID) (n int) {
	for _, id := range ids {
		if hasGuess(c, id) {
			n++
		}
	}
	return n
}
