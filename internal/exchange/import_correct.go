package exchange

import (
	"slices"
	"time"

	"labeler/internal/labelfile"
	"labeler/internal/ledger"
	"labeler/internal/question"
)

// judgeExported judges one answer of a row that this project exported as an image's consensus, which is known by its
// name and time. Such a row is nobody's own label: it is as it was written, or someone has corrected it.
// It reports false for any other row.
func (c *comparison) judgeExported(row placedRow, part question.Verdict) (outcome, bool) {
	person := c.ids[row.Annotator]
	q := subjectOf(part)
	if !c.file.Exported || person == 0 || row.Settles || c.answeredBySeveral(row.image, q) {
		return 0, false
	}
	bearsName := func(state ledger.Consensus) bool { return state.Person == person && sameTime(row.At, state.At) }
	wrote := func(state ledger.Consensus) bool {
		source, answered := state.SourceOf(q)
		// An import that was undone can be made again.
		if answered && c.ledger.Undone(source.Label) && c.imported(source.Label) {
			return false
		}
		if source.Person == person && sameTime(row.At, source.At) {
			return true
		}
		// Where a row holds several people's answers, each comes under its own name.
		return bearsName(state) && (!state.Shared || !answered || source.Person == person)
	}
	now := c.ledger.Consensus(row.image)
	if says(now.Verdict, part) {
		return known, wrote(now) || slices.ContainsFunc(c.ledger.PastConsensus(row.image), wrote)
	}
	var exported *ledger.Consensus
	var asWritten, heldSince bool
	for _, state := range c.ledger.PastConsensus(row.image) {
		heldSince = heldSince || says(state.Verdict, part)
		if wrote(state) {
			exported = &state
			heldSince = false
			asWritten = asWritten || says(state.Verdict, part)
		}
	}
	if exported == nil && bearsName(now) {
		// The columns with each answer's own name have been removed.
		exported = &now
		heldSince = false
	}
	switch {
	case exported == nil:
		return 0, false
	case asWritten || heldSince || c.answeredAgain(*exported, now, q):
		return outdated, true
	}
	others := func(s ledger.Statement) bool { return s.Person != person && concerns(s, q) }
	if slices.ContainsFunc(c.ledger.Statements(row.image), others) {
		return overruling, true
	}
	return own, true
}

// dropUnaskedPoints reads the empty cells of points that were added after an answer as unanswered, and not as hidden.
func (c *comparison) dropUnaskedPoints(row placedRow, part question.Verdict) {
	for i := range part.Answers {
		given := &part.Answers[i]
		if len(given.Points) == 0 {
			continue
		}
		asked := 0
		for _, label := range c.ledger.PastLabels(row.image) {
			if stored, _ := label.Answers.For(given.Question); notAfter(label.At, row.At) {
				asked = max(asked, len(stored.Points))
			}
		}
		if asked > 0 && asked < len(given.Points) && !slices.ContainsFunc(given.Points[asked:], func(p question.Point) bool { return !p.Hidden }) {
			given.Points = given.Points[:asked]
		}
	}
}

// answeredAgain reports whether people have changed an answer since it was exported.
// An import does not count, so that one file can be corrected and imported several times.
func (c *comparison) answeredAgain(exported, now ledger.Consensus, q question.QuestionID) bool {
	source, answered := now.SourceOf(q)
	if q == 0 {
		return labelfile.Contradicts(exported.Verdict, now.Verdict)
	}
	answer, _ := now.Answers.For(q)
	current := question.Verdict{Answers: question.Answers{answer}}
	if now.Unnameable {
		current = now.Verdict
	}
	return answered && !says(exported.Verdict, current) && !c.imported(source.Label)
}

func (c *comparison) imported(label question.LabelID) bool {
	return c.imports[c.ledger.Log()[label-1].Action]
}

// wasTakenBack reports whether a row of the project's own export holds what its person may have been saying at its time.
// If they do not say so now, they have since undone or withdrawn it.
func (c *comparison) wasTakenBack(row placedRow, part question.Verdict) (said bool) {
	if !c.file.Exported {
		return false
	}
	q := subjectOf(part)
	for _, label := range c.ledger.PastLabels(row.image) {
		undone := c.ledger.Undone(label.ID)
		switch {
		case label.Person != c.ids[row.Annotator], !notAfter(label.At, row.At):
		case undone && c.imported(label.ID):
		case says(label.Verdict, part):
			said = true
		case !undone && (q == 0 || label.Covers(q) || label.ReplacesAll || slices.Contains(label.Withdraws, q)):
			said = false
		}
	}
	return said
}

// answeredBySeveral reports whether the file gives several people's answers to a question, as the format "labels" does.
func (c *comparison) answeredBySeveral(image question.ImageID, q question.QuestionID) bool {
	rows := 0
	for _, row := range c.rowsOf[image] {
		if row.Annotator != "" && (q == 0 || row.Covers(q)) {
			rows++
		}
	}
	return rows > 1
}

// notAfter reports whether something was stored by the time that a row bears.
func notAfter(stored, written time.Time) bool {
	return stored.Before(written) || sameTime(written, stored)
}

// sameTime allows for a time that was removed, or cut to whole seconds by a spreadsheet.
func sameTime(written, stored time.Time) bool {
	return written.IsZero() || written.Equal(stored) || written.Equal(stored.Truncate(time.Second))
}
