package report

import (
	"math"

	"labeler/internal/question"
)

// A verdict outlasts this many further labels, or this share more, such as were on people's screens when it fell.
const (
	lateLabels     = 5
	lateLabelShare = 0.05
)

// Change is what has made a verdict outdated.
type Change string

// The changes.
const (
	ImagesChanged   Change = "images"
	QuestionChanged Change = "question"
	LabelsChanged   Change = "labels"
)

// Basis is what a verification judged. It is compared with the present, so an undo brings a verdict back.
type Basis struct {
	Batches int `json:"batches"`
	// Seen and Images count the images ever read and those on offer. Both are 0 if the folder was still being read.
	Seen   int `json:"seen"`
	Images int `json:"images"`
	// Through is the last label stored before it ended. The rest are hashes: of what could be answered,
	// of the labels that the model had been taught, and of the audits that it was tested on.
	Through  question.LabelID `json:"through"`
	Question uint32           `json:"question"`
	Taught   uint32           `json:"taught"`
	Tested   uint32           `json:"tested"`
}

// countImages records the images as they now are.
func (t *Tracker) countImages(b *Basis) {
	status := t.project.Status()
	b.Batches = t.project.Sampling().Batches.Len()
	if !status.Embedding {
		b.Seen = t.project.Catalog.Count()
		b.Images = status.Images
	}
}

func (t *Tracker) imagesChanged(b *Basis) bool {
	var now Basis
	t.countImages(&now)
	if now.Batches != b.Batches || b.Seen > 0 && t.project.Catalog.Count() != b.Seen {
		return true
	}
	return b.Seen > 0 && now.Seen > 0 && now.Images != b.Images
}

// changeSince says what differs from the basis of a finished verification, if anything does.
func (t *Tracker) changeSince(q *question.Question, run Verification, labelled []labelledImage) Change {
	b := run.Basis
	switch {
	case b == nil:
		// Format version 1 kept no basis, so nothing shows that its verdicts still hold.
		return LabelsChanged
	case t.imagesChanged(b):
		return ImagesChanged
	case b.Question != hashQuestion(q):
		return QuestionChanged
	case b.Taught != hashAnswers(labelled, q.ID, question.Training, 0, run.After),
		b.Tested != hashAnswers(labelled, q.ID, question.Audit, run.After, b.Through),
		float64(trainingLabels(labelled, q.ID)-run.Labels) > max(lateLabels, lateLabelShare*float64(run.Labels)):
		return LabelsChanged
	}
	return ""
}

// hashQuestion leaves out names, which change no answer.
func hashQuestion(q *question.Question) uint32 {
	hash := mix(mix(math.Float64bits(q.Min), math.Float64bits(q.Max)), uint64(len(q.Points)))
	for _, class := range q.LiveClasses() {
		hash = mix(hash, uint64(class.ID))
	}
	return uint32(hash)
}

// hashAnswers hashes what is now said of the images with a purpose whose first label came after one and up to another.
func hashAnswers(labelled []labelledImage, q question.QuestionID, purpose question.Purpose, after, through question.LabelID) uint32 {
	var sum uint64
	for i := range labelled {
		if image := &labelled[i]; image.Purpose == purpose && image.first > after && image.first <= through && image.Covers(q) {
			answer, _ := image.Answers.For(q)
			sum += answer.Hash(uint64(image.id))
		}
	}
	return uint32(sum)
}
