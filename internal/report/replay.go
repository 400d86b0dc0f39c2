package report

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"labeler/internal/db"
	"labeler/internal/question"
)

const (
	// replayStride is how many steps apart replayed checkpoints lie.
	replayStride = 3
	// A replay is a whole fit, so it is made for few labels only, and rests this many times as long as it took.
	minReplayLabels = 4
	maxReplayLabels = 3000
	replayRest      = 3
	// gapInterval is how often the curves are searched for gaps.
	gapInterval = 2 * time.Second
)

// gap is a stretch of a curve that the audits and test images cannot score: its labels
// were imported at once, or its model came before the test set or the images' features.
type gap struct {
	question question.QuestionID
	step     int
	// batches counts those with enough audits to score it on, since each new one opens the gap again.
	batches int
}

// keepReplaying fills the gaps in the curves, by fitting a model to the labels that there were then.
func (t *Tracker) keepReplaying(ctx context.Context) {
	// tried keeps a gap from being replayed again until it can be scored on twice the images.
	tried := map[gap]int{}
	for searched := 0; ctx.Err() == nil; {
		start, wait := time.Now(), gapInterval
		if revision := t.currentRevision(); revision != searched {
			labelled := t.labelled()
			if gaps := t.gaps(labelled, tried); len(gaps) > 0 {
				t.noteFault(ctx, "replay", t.replay(ctx, labelled, gaps, tried))
				wait = 0
			} else {
				searched = revision
			}
		}
		pause(ctx, max(wait, replayRest*time.Since(start)))
	}
}

// gaps returns each gap with the number of images that it could be scored on.
func (t *Tracker) gaps(labelled []labelledImage, tried map[gap]int) map[gap]int {
	model, gaps := t.project.Model(), map[gap]int{}
	batches := t.project.Sampling().Batches
	kept := make([][]question.ImageID, batches.Len())
	for i := range labelled {
		if id := labelled[i].id; labelled[i].Purpose != question.Training {
			kept[batches.Of(id)] = append(kept[batches.Of(id)], id)
		}
	}
	for _, q := range t.project.Questions() {
		h := t.historyOf(q.ID)
		scored := slices.DeleteFunc(slices.Clone(kept), func(ids []question.ImageID) bool { return predicted(h.latest, ids) < minMeasured })
		images := predicted(h.latest, slices.Concat(scored...))
		fills := func(near int) bool {
			return !slices.ContainsFunc(scored, func(ids []question.ImageID) bool { return 2*predicted(h.steps[near], ids) <= predicted(h.latest, ids) })
		}
		if images < minMeasured || model.Learnt(q.ID) < h.latest.Labels {
			continue
		}
		for step := stepOf(minReplayLabels); step <= min(h.latest.Step-2, stepOf(maxReplayLabels)); step += replayStride {
			filled := slices.ContainsFunc([]int{step, step - 1, step + 1}, fills)
			if g := (gap{q.ID, step, len(scored)}); !filled && 2*tried[g] <= images {
				gaps[g] = images
			}
		}
	}
	return gaps
}

// replay fills the earliest gap, and those of other questions that the same labels fill.
func (t *Tracker) replay(ctx context.Context, labelled []labelledImage, gaps, tried map[gap]int) error {
	first := gap{step: math.MaxInt}
	for g := range gaps {
		if g.step < first.step {
			first = g
		}
	}
	tried[first] = gaps[first]
	q, err := t.question(first.question)
	if err != nil {
		return err
	}
	model, questions := t.project.Model(), t.questionsOf(isDense(*q))
	examples := t.firstExamples(labelled, first.question, int(math.Ceil(math.Exp2(float64(first.step)/stepsPerDoubling))))
	past, err := t.project.Replay(ctx, model, examples)
	if err != nil {
		return err
	}
	// The present model may have yet to forget images that have become a test set, but this one never knew them.
	images := t.sample(past, questions, labelled)
	checkpoints, err := checkpointsOf(ctx, past, questions, images, func(c db.Checkpoint) bool { return gaps[gap{c.Question, first.step, first.batches}] > 0 })
	for _, c := range checkpoints {
		if c.Fingerprint = replayed; err == nil && c.Step >= first.step-1 && c.Step <= first.step+1 {
			err = t.store(ctx, c)
		}
	}
	return err
}

// firstExamples returns the first n training images for a question. Those that were
// stored together come in random order, since a file is often sorted by class.
func (t *Tracker) firstExamples(labelled []labelledImage, q question.QuestionID, n int) (ids []question.ImageID) {
	examples := slices.DeleteFunc(slices.Clone(labelled), func(image labelledImage) bool {
		return image.Purpose != question.Training || !image.Covers(q)
	})
	slices.SortFunc(examples, func(a, b labelledImage) int {
		return cmp.Or(cmp.Compare(a.action, b.action), cmp.Compare(mix(uint64(a.id), 0), mix(uint64(b.id), 0)))
	})
	for _, example := range examples[:min(n, len(examples))] {
		ids = append(ids, example.id)
	}
	return ids
}
