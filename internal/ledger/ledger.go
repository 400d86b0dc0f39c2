// Package ledger folds the append-only log of labels into what holds now: each person's
// answer to each question, and one consensus an image for model and export alike.
package ledger

import (
	"cmp"
	"iter"
	"slices"

	"labeler/internal/question"
)

// Ledger is the log of labels, indexed by image. It is not safe for concurrent
// use, and what it returns must not be changed.
type Ledger struct {
	questions question.Questions
	settings  question.Settings
	// log holds label i+1 at position i, and undone says which of them are switched off.
	log    []question.Label
	undone []bool
	// earlier[i] is one more than the position in log of the label before log[i] for the same image.
	earlier []int32
	// places gives, by image id, one more than its position in records. Most images of a large project have none.
	places  []int32
	records []record
	counts  Counts
}

type record struct {
	latest    int32 // one more than a position in log
	consensus *Consensus
	marks     *Marks
}

// Counts sums up the ledger.
type Counts struct {
	// Labels counts current labels; the rest count images.
	Labels, Labelled, Unnameable, Audits, Tests int
	Accepted, SetAside                          int
}

// StartClone begins a ledger that later changes to this one leave alone. It copies no
// label, and the work that grows with the images is left to finish, which needs no lock.
func (l *Ledger) StartClone() (finish func() *Ledger) {
	c := *l
	c.log = slices.Clip(l.log)
	c.earlier = slices.Clip(l.earlier)
	c.undone = slices.Clone(l.undone)
	c.records = slices.Clone(l.records)
	return func() *Ledger {
		c.places = make([]int32, len(c.places))
		for i, r := range c.records {
			c.places[c.log[r.latest-1].Image] = int32(i + 1)
		}
		return &c
	}
}

// Revise sets the questions and settings under which labels are read, and
// returns the images whose consensus that changed, with all that have marks.
func (l *Ledger) Revise(questions question.Questions, settings question.Settings) []question.ImageID {
	l.questions, l.settings = questions, settings
	var changed []question.ImageID
	for id := range l.mentioned() {
		if l.reconsider(id) {
			changed = append(changed, id)
		}
	}
	return changed
}

// Append adds labels in the order in which they were stored. An empty ledger takes
// over the slice, so that a long log is not held twice while it is loaded.
func (l *Ledger) Append(labels ...question.Label) {
	start := len(l.log)
	if start == 0 {
		l.log = slices.Clip(labels)
	} else {
		l.log = append(l.log, labels...)
	}
	for i := range labels {
		l.log[start+i].ID = question.LabelID(start + i + 1)
	}
	l.index()
	// An image that a crowd has labelled is reconsidered once, and not for each of them.
	for i, label := range labels {
		if l.record(label.Image).latest == int32(start+i+1) {
			l.reconsider(label.Image)
		}
	}
}

// index links the labels that are new in the log to their images, and carries out their undos.
func (l *Ledger) index() {
	missing := 0
	for i := len(l.earlier); i < len(l.log); i++ {
		missing = max(missing, int(l.log[i].Image)+1-len(l.places))
	}
	l.places = append(l.places, make([]int32, missing)...)
	l.earlier = slices.Grow(l.earlier, len(l.log)-len(l.earlier))
	for i := len(l.earlier); i < len(l.log); i++ {
		label := &l.log[i]
		if l.places[label.Image] == 0 {
			l.records = append(l.records, record{})
			l.places[label.Image] = int32(len(l.records))
		}
		r := &l.records[l.places[label.Image]-1]
		l.earlier = append(l.earlier, r.latest)
		r.latest = int32(i + 1)
		l.undone = append(l.undone, false)
		if label.Undoes != 0 {
			l.undone[label.Undoes-1] = !l.undone[label.Undoes-1]
		}
	}
}

func (l *Ledger) reconsider(id question.ImageID) (changed bool) {
	r := &l.records[l.places[id]-1]
	before := l.Consensus(id)
	now := l.agree(l.standing(id, l.counted))
	l.counts.add(before, -1)
	l.counts.add(now, 1)
	r.consensus = nil
	if now.Labels > 0 {
		r.consensus = new(now)
	}
	l.counts.addMarks(l.Marks(id), -1)
	hadMarks := r.marks != nil
	r.marks = l.foldMarks(id, now.Verdict)
	l.counts.addMarks(l.Marks(id), 1)
	if hadMarks || r.marks != nil {
		return true
	}
	return now.Labels != before.Labels || now.Purpose != before.Purpose || !now.Equal(before.Verdict)
}

// standing returns those of an image's labels that are wanted and not undone, oldest first, with merged classes resolved.
func (l *Ledger) standing(id question.ImageID, wanted func(*question.Label) bool) []question.Label {
	return l.rows(id, func(label *question.Label) bool { return !label.Purpose.IsMark() && wanted(label) })
}

// rows is standing with the marks too.
func (l *Ledger) rows(id question.ImageID, wanted func(*question.Label) bool) (labels []question.Label) {
	for next := l.record(id).latest; next != 0; next = l.earlier[next-1] {
		if label := &l.log[next-1]; label.Undoes == 0 && !l.undone[next-1] && wanted(label) {
			labels = append(labels, *label)
			labels[len(labels)-1].Verdict = l.questions.Resolve(label.Verdict)
		}
	}
	slices.Reverse(labels)
	return labels
}

func (l *Ledger) counted(label *question.Label) bool { return !l.settings.Excludes(label.Person) }

func (c *Counts) add(consensus Consensus, sign int) {
	if consensus.Labels == 0 {
		return
	}
	c.Labels += sign * consensus.Labels
	c.Labelled += sign
	if consensus.Unnameable {
		c.Unnameable += sign
	}
	switch consensus.Purpose {
	case question.Audit:
		c.Audits += sign
	case question.Test:
		c.Tests += sign
	}
}

// Questions returns the questions under which labels are read.
func (l *Ledger) Questions() question.Questions { return l.questions }

// Settings returns the settings under which labels are read.
func (l *Ledger) Settings() question.Settings { return l.settings }

// Counts returns the totals.
func (l *Ledger) Counts() Counts { return l.counts }

// Log returns every label ever stored, oldest first and as stored: replaced and undone
// ones too, with the undos themselves and the marks, and merged classes unresolved. The slice stays valid as the ledger grows.
func (l *Ledger) Log() []question.Label { return slices.Clip(l.log) }

// OfAction returns the labels that an action stored.
func (l *Ledger) OfAction(action question.ActionID) []question.Label {
	byAction := func(label question.Label, id question.ActionID) int { return cmp.Compare(label.Action, id) }
	start, _ := slices.BinarySearchFunc(l.log, action, byAction)
	end, _ := slices.BinarySearchFunc(l.log, action+1, byAction)
	return l.log[start:end:end]
}

// History returns an image's labels that are not undone, newest first: replaced and excluded ones too.
func (l *Ledger) History(id question.ImageID) []question.Label {
	labels := l.standing(id, func(*question.Label) bool { return true })
	slices.Reverse(labels)
	return labels
}

// PurposeFor returns the purpose of a new label, which is first unless the image has had one. That keeps an
// image on its side of the line between learning and measuring, through corrections, second opinions and an undo.
func (l *Ledger) PurposeFor(id question.ImageID, first question.Purpose) question.Purpose {
	if consensus := l.Consensus(id); consensus.Labels > 0 {
		return consensus.Purpose
	}
	for next := l.record(id).latest; next != 0; next = l.earlier[next-1] {
		if l.log[next-1].Purpose == question.Audit {
			return question.Audit
		}
	}
	return first
}

// Consensus returns what the current labels say of an image, or the zero Consensus.
func (l *Ledger) Consensus(id question.ImageID) Consensus {
	if c := l.record(id).consensus; c != nil {
		return *c
	}
	return Consensus{}
}

// Mentions reports whether the log has any row for an image. It is quick enough for a walk over the whole pool.
func (l *Ledger) Mentions(id question.ImageID) bool { return l.record(id).latest != 0 }

// Labelled yields each image that has a current label, in order of id.
func (l *Ledger) Labelled() iter.Seq2[question.ImageID, Consensus] {
	return func(yield func(question.ImageID, Consensus) bool) {
		for id, r := range l.mentioned() {
			if r.consensus != nil && !yield(id, *r.consensus) {
				return
			}
		}
	}
}

// mentioned yields each image that the log has a row for, in order of id.
func (l *Ledger) mentioned() iter.Seq2[question.ImageID, *record] {
	return func(yield func(question.ImageID, *record) bool) {
		for id, place := range l.places {
			if place != 0 && !yield(question.ImageID(id), &l.records[place-1]) {
				return
			}
		}
	}
}

func (l *Ledger) record(id question.ImageID) record {
	if id < 0 || int(id) >= len(l.places) || l.places[id] == 0 {
		return record{}
	}
	return l.records[l.places[id]-1]
}
