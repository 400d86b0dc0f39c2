package report

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"labeler/internal/db"
	"labeler/internal/project"
	"labeler/internal/question"
)

const (
	// A checkpoint takes as many audit images, labelled or waiting, and as many test images as fit in
	// this many numbers over all questions, within minSample and maxSample.
	sampleNumbers = 400_000
	minSample     = 500
	maxSample     = 10_000
	predictBatch  = 256
	// Landmarks are predicted for at most maxDense labelled images, and for denseAhead waiting ones.
	maxDense   = 200
	denseAhead = 5
)

func isDense(q question.Question) bool { return q.Traits().HasPoints }

// questionsOf returns the landmark questions, or the others. The two are recorded
// apart, so that the encoder's slowness holds up no class or slider.
func (t *Tracker) questionsOf(dense bool) question.Questions {
	return slices.DeleteFunc(slices.Clone(t.project.Questions()), func(q question.Question) bool { return isDense(q) != dense })
}

// sample returns the images that are or may become audits, and the test images,
// in order of id. An image that the model has learnt from is never among them.
func (t *Tracker) sample(model *project.Model, questions question.Questions, labelled []labelledImage) []question.ImageID {
	numbers := 1
	for _, q := range questions {
		numbers += 2 * max(1, len(q.Points))
	}
	limit := min(max(sampleNumbers/numbers, minSample), maxSample)
	groups := map[question.Purpose][]question.ImageID{question.Audit: t.project.ReservedImages()}
	for _, image := range labelled {
		if image.Purpose != question.Training {
			groups[image.Purpose] = append(groups[image.Purpose], image.id)
		}
	}
	var ids []question.ImageID
	for _, group := range groups {
		group = slices.DeleteFunc(group, func(id question.ImageID) bool { return !model.Knows(id) || model.HasLearnt(id) })
		ids = append(ids, t.lowestDraws(group, limit)...)
	}
	slices.Sort(ids)
	if ids = slices.Compact(ids); slices.ContainsFunc(questions, isDense) {
		return t.denseSample(ids, questions)
	}
	return ids
}

// lowestDraws thins images to a uniform sample of each batch, which stays the same from one checkpoint to the next.
// The batches take turns, so that a large one cannot crowd out a small one.
func (t *Tracker) lowestDraws(ids []question.ImageID, limit int) []question.ImageID {
	if len(ids) <= limit {
		return ids
	}
	draws := make(map[question.ImageID]float64, len(ids))
	for _, id := range ids {
		image, _ := t.project.Catalog.Image(id)
		draws[id] = image.Draw
	}
	slices.SortFunc(ids, func(a, b question.ImageID) int { return cmp.Compare(draws[a], draws[b]) })
	batches := t.project.Sampling().Batches
	taken := make([]int, batches.Len())
	turns := make(map[question.ImageID]int, len(ids))
	for _, id := range ids {
		taken[batches.Of(id)]++
		turns[id] = taken[batches.Of(id)]
	}
	slices.SortStableFunc(ids, func(a, b question.ImageID) int { return cmp.Compare(turns[a], turns[b]) })
	return ids[:limit]
}

// denseSample thins a sample for landmarks, each of whose predictions takes a pass of the encoder.
// It looks only a little beyond the labelled images, unless a target is set and may have to be verified.
func (t *Tracker) denseSample(images []question.ImageID, questions question.Questions) []question.ImageID {
	var labelled, waiting []question.ImageID
	for _, id := range images {
		if t.consensus(id).Labels > 0 {
			labelled = append(labelled, id)
		} else {
			waiting = append(waiting, id)
		}
	}
	ahead := denseAhead
	if targets := t.currentGoals().Targets; slices.ContainsFunc(questions, func(q question.Question) bool { return targets[q.ID] > 0 }) {
		ahead = maxDense
	}
	return slices.Sorted(slices.Values(slices.Concat(t.lowestDraws(labelled, maxDense), t.lowestDraws(waiting, ahead))))
}

// checkpointsOf predicts the images for each question that the model can answer, if its checkpoint is wanted.
func checkpointsOf(ctx context.Context, model *project.Model, questions question.Questions, images []question.ImageID, wanted func(db.Checkpoint) bool) (checkpoints []db.Checkpoint, _ error) {
	for i := range questions {
		if labels, hash := fingerprint(model, questions[i].ID, images); labels > 0 {
			if c := (db.Checkpoint{Question: questions[i].ID, Step: stepOf(labels), Labels: labels, Fingerprint: hash}); wanted(c) {
				checkpoints = append(checkpoints, c)
			}
		}
	}
	for batch := range slices.Chunk(images, predictBatch) {
		if len(checkpoints) == 0 || ctx.Err() != nil {
			break
		}
		predictions := model.Predict(batch)
		// One image at a time leaves the other cores to the annotators' suggestions.
		for i := 0; isDense(questions[0]) && i < len(batch); i++ {
			if err := model.Place(ctx, batch[i:i+1], predictions[i:i+1]); err != nil {
				return nil, err
			}
		}
		for i := range checkpoints {
			c := &checkpoints[i]
			q := questions.ByID(c.Question)
			for j, prediction := range predictions {
				if guess, ok := prediction.For(q.ID); ok {
					c.Images, c.Guesses = append(c.Images, uint32(batch[j])), appendGuess(c.Guesses, q, guess, prediction.Unnameable)
				}
			}
		}
	}
	return slices.DeleteFunc(checkpoints, func(c db.Checkpoint) bool { return len(c.Guesses) == 0 }), ctx.Err()
}

// fingerprint counts the labels that the model has learnt for a question, and
// hashes them, in any order, together with the images to be predicted.
func fingerprint(model *project.Model, q question.QuestionID, images []question.ImageID) (labels int, hash int64) {
	var sum uint64
	for id, verdict := range model.Taught() {
		if !verdict.Covers(q) {
			continue
		}
		answer, _ := verdict.Answers.For(q)
		labels++
		sum += answer.Hash(uint64(id))
	}
	for _, id := range images {
		sum = mix(sum, uint64(id))
	}
	return labels, int64(sum)
}

// mix hashes two numbers.
func mix(a, b uint64) uint64 { return rand.NewPCG(a, b).Uint64() }
