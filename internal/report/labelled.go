package report

import (
	"slices"
	"time"

	"labeler/internal/catalog"
	"labeler/internal/cores"
	"labeler/internal/ledger"
	"labeler/internal/question"
)

const (
	// ledgerBatch is how many labels are read under one hold of the project's lock.
	ledgerBatch = 1024
	// The pace is taken from this many labels, leaving out breaks.
	paceWindow    = 500
	minPaceLabels = 5
	longestGap    = 3 * time.Minute
)

// labelledImage is an image with what people say of it.
type labelledImage struct {
	id question.ImageID
	// first is the first label that it ever had, and action what stored that.
	first  question.LabelID
	action question.ActionID
	ledger.Consensus
}

// records are a project's labels and images, whether or not it is running.
type records struct {
	// readLedger holds the labels still for as long as its argument runs.
	readLedger func(func(*ledger.Ledger))
	images     *catalog.Catalog
}

// readBatch is readLedger for up to ledgerBatch labels, which is too long to hold annotators up at a low priority.
func (r records) readBatch(read func(*ledger.Ledger)) { cores.Urgently(func() { r.readLedger(read) }) }

func (r records) log() (log []question.Label) {
	r.readLedger(func(l *ledger.Ledger) { log = l.Log() })
	return log
}

func (r records) consensus(id question.ImageID) (c ledger.Consensus) {
	r.readLedger(func(l *ledger.Ledger) { c = l.Consensus(id) })
	return c
}

// labelled returns the labelled images in the order in which they were first labelled.
func (r records) labelled() []labelledImage {
	log := r.log()
	var count int
	r.readLedger(func(l *ledger.Ledger) { count = l.Counts().Labelled })
	images := make([]labelledImage, 0, count)
	var last question.ImageID
	for i := range log {
		last = max(last, log[i].Image)
	}
	seen := make([]bool, last+1)
	for batch := range slices.Chunk(log, ledgerBatch) {
		r.readBatch(func(l *ledger.Ledger) {
			for _, label := range batch {
				if label.Purpose.IsMark() {
					continue
				}
				if c := l.Consensus(label.Image); c.Labels > 0 && !seen[label.Image] {
					images = append(images, labelledImage{label.Image, label.ID, label.Action, c})
				}
				seen[label.Image] = true
			}
		})
	}
	return images
}

// told returns the image's answer to a question, unless it has none or "can't tell".
func told(verdict question.Verdict, q question.QuestionID) (question.Answer, bool) {
	answer, ok := verdict.Answers.For(q)
	return answer, ok && !answer.CantTell
}

func trainingLabels(labelled []labelledImage, q question.QuestionID) (n int) {
	for i := range labelled {
		if image := &labelled[i]; image.Purpose == question.Training && image.Covers(q) {
			n++
		}
	}
	return n
}

// secondsPerLabel is the time that one person has lately spent for each label that
// teaches the model, the audits in between included. It is 0 if that is not known.
// Grids, bursts and imports are left out, since their labels teach less.
func secondsPerLabel(log []question.Label) float64 {
	recent := log[max(0, len(log)-paceWindow):]
	previous := map[question.PersonID]time.Time{}
	var spent time.Duration
	taught := 0
	for i, label := range recent {
		alone := i > 0 && recent[i-1].Action != label.Action && (i+1 == len(recent) || recent[i+1].Action != label.Action)
		if gap := label.At.Sub(previous[label.Person]); alone && gap >= 0 && gap < longestGap {
			spent += gap
			if label.Purpose == question.Training {
				taught++
			}
		}
		previous[label.Person] = label.At
	}
	if taught < minPaceLabels {
		return 0
	}
	return spent.Seconds() / float64(taught)
}
