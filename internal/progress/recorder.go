package progress

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"labeler/internal/db"
	"labeler/internal/labeling"
	"labeler/internal/schema"
)

const (
	// A checkpoint takes as many reserved, audit and test images, each, as fit in
	// this many numbers over all questions, within minSample and maxSample.
	sampleNumbers = 400_000
	minSample     = 500
	maxSample     = 10_000
	predictBatch  = 256

	// Within a step, the latest checkpoint is renewed this often at most, and with a tenth of a core.
	renewalInterval = 500 * time.Millisecond
	renewalRest     = 10
)

// recorder is the loop that stores checkpoints.
type recorder struct {
	*Tracker
	// renewed holds the questions that have had a checkpoint since the start. The
	// others keep theirs until the labels change, so that a restart moves no curve.
	renewed map[schema.QuestionID]bool
	// model and images are those of the last checkpoints.
	model  *labeling.Model
	images []schema.ImageID
}

func (r *recorder) run(ctx context.Context) {
	r.renewed = map[schema.QuestionID]bool{}
	changed := r.project.Watch(ctx)
	var renewAt time.Time
	for due := time.After(0); ctx.Err() == nil; {
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-due:
		}
		start, model := time.Now(), r.project.Model()
		if start.Before(renewAt) && !r.entersStep(model) {
			due = time.After(time.Until(renewAt))
			rest(ctx, max(minRest, renewalRest*time.Since(start)))
			continue
		}
		err := r.record(ctx, model)
		r.noteFault(ctx, err)
		took := time.Since(start)
		renewAt = time.Now().Add(max(renewalInterval, renewalRest*took))
		if err != nil {
			due = time.After(time.Until(renewAt))
		}
		rest(ctx, took)
	}
}

func (r *recorder) entersStep(model *labeling.Model) bool {
	return slices.ContainsFunc(r.project.Questions(), func(q schema.Question) bool {
		labels, latest := model.Learnt(q.ID), r.historyOf(q.ID).latest
		return labels > latest.Labels && (latest.Labels == 0 || stepOf(labels) > latest.Step)
	})
}

// record stores a checkpoint for each question whose predictions have changed.
func (r *recorder) record(ctx context.Context, model *labeling.Model) error {
	questions, labelled := r.project.Questions(), r.labelled()
	images := r.sample(model, questions, labelled)
	if len(images) == 0 || model == r.model && slices.Equal(images, r.images) {
		return nil
	}
	ids := make([]uint32, len(images))
	for i, id := range images {
		ids[i] = uint32(id)
	}
	var checkpoints []db.Checkpoint
	for i := range questions {
		c := db.Checkpoint{Question: questions[i].ID, Images: ids}
		c.Labels, c.Fingerprint = fingerprint(model, c.Question, images)
		if r.due(c, labelled) {
			c.Step = stepOf(c.Labels)
			checkpoints = append(checkpoints, c)
		}
	}
	if err := predict(ctx, model, questions, images, checkpoints); err != nil {
		return err
	}
	checkpoints = slices.DeleteFunc(checkpoints, func(c db.Checkpoint) bool {
		latest := r.historyOf(c.Question).latest
		return len(c.Guesses) == 0 || c.Fingerprint == latest.Fingerprint && slices.Equal(c.Guesses, latest.Guesses)
	})
	if err := r.store(ctx, checkpoints); err != nil {
		return err
	}
	r.model, r.images = model, images
	return nil
}

func (r *recorder) due(c db.Checkpoint, labelled []labelledImage) bool {
	latest := r.historyOf(c.Question).latest
	if c.Labels == 0 || c.Fingerprint == latest.Fingerprint && !r.renewed[c.Question] {
		return false
	}
	// While a deleted cache is refilled the model knows too few of the labels, and must not overwrite the past.
	return c.Labels >= latest.Labels || trainingLabels(labelled, c.Question) < latest.Labels
}

// store gives each checkpoint its own transaction, so that a label never waits for more than one.
func (r *recorder) store(ctx context.Context, checkpoints []db.Checkpoint) error {
	for i, c := range checkpoints {
		if err := r.project.DB.StoreCheckpoint(ctx, c); err != nil {
			return err
		}
		r.renewed[c.Question] = true
		r.remember(checkpoints[i : i+1])
		signal(r.remeasure)
	}
	return nil
}

// sample returns the images that are or may become audits, and the test images,
// in order of id. An image that the model has learnt from is never among them.
func (r *recorder) sample(model *labeling.Model, questions schema.Questions, labelled []labelledImage) []schema.ImageID {
	numbers := 1
	for _, q := range questions {
		numbers += 2 * max(1, len(q.Points))
	}
	limit := min(max(sampleNumbers/numbers, minSample), maxSample)
	groups := map[schema.Purpose][]schema.ImageID{schema.Audit: r.project.ReservedImages()}
	for _, image := range labelled {
		if image.Purpose != schema.Training {
			groups[image.Purpose] = append(groups[image.Purpose], image.id)
		}
	}
	var ids []schema.ImageID
	for _, group := range groups {
		group = slices.DeleteFunc(group, func(id schema.ImageID) bool { return !model.Knows(id) || model.HasLearnt(id) })
		ids = append(ids, r.lowestDraws(group, limit)...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// lowestDraws thins images to a uniform sample that stays the same from one checkpoint to the next.
func (r *recorder) lowestDraws(ids []schema.ImageID, limit int) []schema.ImageID {
	if len(ids) <= limit {
		return ids
	}
	draws := make(map[schema.ImageID]float64, len(ids))
	for _, id := range ids {
		image, _ := r.project.Catalog.Image(id)
		draws[id] = image.Draw
	}
	slices.SortFunc(ids, func(a, b schema.ImageID) int { return cmp.Compare(draws[a], draws[b]) })
	return ids[:limit]
}

// predict fills in the checkpoints' guesses.
func predict(ctx context.Context, model *labeling.Model, questions schema.Questions, images []schema.ImageID, checkpoints []db.Checkpoint) error {
	for batch := range slices.Chunk(images, predictBatch) {
		if len(checkpoints) == 0 || ctx.Err() != nil {
			break
		}
		predictions := model.Predict(batch)
		for i := range checkpoints {
			c := &checkpoints[i]
			q := questions.ByID(c.Question)
			for _, prediction := range predictions {
				if guess, ok := prediction.For(q.ID); ok {
					c.Guesses = appendGuess(c.Guesses, q, guess, prediction.Unnameable)
				}
			}
		}
	}
	return ctx.Err()
}

// fingerprint counts the labels that the model has learnt for a question, and
// hashes them, in any order, together with the images to be predicted.
func fingerprint(model *labeling.Model, q schema.QuestionID, images []schema.ImageID) (labels int, hash int64) {
	mix := func(a, b uint64) uint64 { return rand.NewPCG(a, b).Uint64() }
	var sum uint64
	for id, verdict := range model.Lessons() {
		if !verdict.Covers(q) {
			continue
		}
		answer, _ := verdict.Answers.For(q)
		h := mix(mix(uint64(id), uint64(answer.Class)), math.Float64bits(answer.Value))
		for _, point := range answer.Points {
			h = mix(mix(h, math.Float64bits(point.X)), math.Float64bits(point.Y))
		}
		labels, sum = labels+1, sum+h
	}
	for _, id := range images {
		sum = mix(sum, uint64(id))
	}
	return labels, int64(sum)
}
