package report

import (
	"cmp"
	"slices"

	"labeler/internal/db"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/sampling"
	"labeler/internal/stats"
)

// minorShare is the share of the unlabelled images that may lie in unchecked batches while an error is still given for all.
const minorShare = 0.02

// BatchResult is how good the model is at a question in one batch.
type BatchResult struct {
	project.Batch
	Measured int         `json:"measured" doc:"How many audits its error is measured on."`
	Checked  bool        `json:"checked" doc:"Whether it has enough audits to be vouched for."`
	Error    *stats.Band `json:"error,omitempty"`
	Accepted *float64    `json:"accepted,omitempty" doc:"The share of its predictions that can be accepted. Only a question's detail has it."`
}

// population is the images that the audits speak for.
type population struct {
	batches []project.Batch
	design  sampling.Design
}

// truth is a person's answer for an image that the selecting model is kept from.
type truth struct {
	id     question.ImageID
	answer question.Answer
	// batch is an index, and 0 for all of a test set, which is one sample.
	batch, event int
	// weight is how many images it stands for. Only weighed sets it.
	weight float64
}

// populationOf takes batches that were counted before the labels were read.
func (t *Tracker) populationOf(batches []project.Batch, labelled []labelledImage) population {
	var audits []question.ImageID
	for i := range labelled {
		if labelled[i].Purpose == question.Audit {
			audits = append(audits, labelled[i].id)
		}
	}
	design := t.project.Sampling().Design(audits, t.project.Catalog, t.consensus)
	for len(batches) < design.Batches.Len() {
		batches = append(batches, t.project.Batches()[len(batches)])
	}
	return population{batches, design}
}

// samples reports whether an image is one of a plain random sample, of its batch or of the test set.
func (p population) samples(image *labelledImage, source question.Purpose) bool {
	return image.Purpose == source && (source == question.Test || p.design.Uniform(image.id))
}

// truths leaves out unnameable images and "can't tell", for which no answer is right or wrong.
func (p population) truths(labelled []labelledImage, q question.QuestionID, source question.Purpose) (truths []truth) {
	for i := range labelled {
		image := &labelled[i]
		if answer, ok := told(image.Verdict, q); ok && p.samples(image, source) {
			found := truth{id: image.id, answer: answer, weight: 1}
			if source == question.Audit {
				found.batch = p.design.Batches.Of(image.id)
				found.event = p.design.Event(image.id)
			}
			truths = append(truths, found)
		}
	}
	return truths
}

// shares returns, by batch, how many images with an answer its audits stand for: those
// that the model has yet to answer for or, when there are none, all. It is 0 with too few audits.
func (p population) shares(q *question.Question, labelled []labelledImage, results []BatchResult, truths []truth) []float64 {
	asked := make([]float64, len(results))
	for i := range labelled {
		// An audit without an answer to a question that has a condition is one to which it does not apply.
		if image := &labelled[i]; p.samples(image, question.Audit) && (image.Covers(q.ID) || q.OnlyIf != nil) {
			asked[p.design.Batches.Of(image.id)]++
		}
	}
	answered := make([]float64, len(results))
	for _, truth := range truths {
		answered[truth.batch]++
	}
	anyUnlabelled := slices.ContainsFunc(results, func(b BatchResult) bool { return b.Error != nil && b.Unlabelled > 0 })
	shares := make([]float64, len(results))
	for i, batch := range results {
		images := max(1, batch.Images)
		if anyUnlabelled {
			images = batch.Unlabelled
		}
		if batch.Error != nil {
			shares[i] = float64(images) * answered[i] / asked[i]
		}
	}
	return shares
}

// weighed returns the truths that a checkpoint predicted, each batch's together weighing its
// share. It returns none if that leaves a batch with too few, since the others cannot speak for it.
func weighed(c db.Checkpoint, truths []truth, shares []float64) []truth {
	counts := make([]float64, len(shares))
	kept := make([]truth, 0, min(len(truths), len(c.Images)))
	for _, truth := range truths {
		if shares[truth.batch] > 0 && hasGuess(c, truth.id) {
			kept = append(kept, truth)
			counts[truth.batch]++
		}
	}
	for batch, share := range shares {
		if share > 0 && counts[batch] < minMeasured {
			return nil
		}
	}
	for i := range kept {
		kept[i].weight = shares[kept[i].batch] / counts[kept[i].batch]
	}
	return kept
}

// results scores each batch on its own audits.
func (p population) results(q *question.Question, latest db.Checkpoint, truths []truth) []BatchResult {
	byBatch := make([][]truth, len(p.batches))
	for _, truth := range truths {
		byBatch[truth.batch] = append(byBatch[truth.batch], truth)
	}
	results := make([]BatchResult, len(p.batches))
	for i, batch := range p.batches {
		samples := samplesOf(q, latest, byBatch[i])
		results[i] = BatchResult{Batch: batch, Measured: len(samples)}
		results[i].Needed = max(batch.Needed, min(minMeasured-len(byBatch[i]), batch.Waiting))
		if len(samples) >= minMeasured {
			results[i].Error = new(metricOf(q).SampleBand(samples))
			results[i].Checked = results[i].Needed == 0
		}
	}
	return results
}

// lastTested returns the newest batch with a test image. A test set speaks for no batch that came after it.
func (p population) lastTested(tests []truth) int {
	if len(tests) == 0 {
		return -1
	}
	return p.design.Batches.Of(slices.MaxFunc(tests, func(a, b truth) int { return cmp.Compare(a.id, b.id) }).id)
}

// unlabelledShare is the share of the unlabelled images that lie in the batches which pass a test.
func unlabelledShare(results []BatchResult, passes func(BatchResult) bool) float64 {
	var all, passing float64
	for _, batch := range results {
		all += float64(batch.Unlabelled)
		if passes(batch) {
			passing += float64(batch.Unlabelled)
		}
	}
	return passing / max(1, all)
}
