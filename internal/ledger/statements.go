package ledger

import (
	"cmp"
	"slices"
	"time"

	"labeler/internal/question"
)

// Source says whose an answer is.
type Source struct {
	Person question.PersonID
	At     time.Time
	// Label is the one that first gave the answer. Saying it again changes nothing.
	Label question.LabelID
	// Ruling says that it is an admin's, and outweighs the others.
	Ruling bool
}

// Statement is one person's standing answer to one question or, with question 0, their verdict "unnameable".
type Statement struct {
	question.Answer
	Source
}

// Unnameable reports whether the statement is that verdict, and no answer.
func (s Statement) Unnameable() bool { return s.Question == 0 }

// Verdict returns what the statement says.
func (s Statement) Verdict() question.Verdict { return verdictOf([]Statement{s}) }

// voice is all that one person now says of one image.
type voice struct {
	person  question.PersonID
	purpose question.Purpose
	// statements come oldest first. "Unnameable" stands alone.
	statements []Statement
}

// hear takes in the person's next label.
func (v *voice) hear(label question.Label) {
	v.purpose = label.Purpose
	if label.ReplacesAll {
		v.statements = nil
	}
	if len(label.Withdraws) > 0 {
		v.statements = slices.DeleteFunc(v.statements, func(s Statement) bool {
			return s.Unnameable() || slices.Contains(label.Withdraws, s.Question)
		})
	}
	said := label.Answers
	if label.Unnameable {
		said = question.Answers{{}}
	}
	earlier := v.statements
	v.statements = make([]Statement, 0, len(earlier)+len(said))
	source := Source{Person: label.Person, At: label.At, Label: label.ID, Ruling: label.Settles}
	var repeated, ruled []question.QuestionID
	for _, old := range earlier {
		answer, named := said.For(old.Question)
		switch {
		case named && answer.Equal(old.Answer) && !label.Settles:
			repeated = append(repeated, old.Question)
			v.statements = append(v.statements, old)
		case named && old.Ruling:
			ruled = append(ruled, old.Question)
		case named:
		case label.Unnameable || old.Unnameable() && len(said) > 0:
			source.Ruling = source.Ruling || old.Ruling
		default:
			v.statements = append(v.statements, old)
		}
	}
	for _, answer := range said {
		if !slices.Contains(repeated, answer.Question) {
			statement := Statement{answer, source}
			// An admin who corrects their own ruling is still ruling.
			statement.Ruling = source.Ruling || slices.Contains(ruled, answer.Question)
			v.statements = append(v.statements, statement)
		}
	}
}

func (v *voice) newest() Source { return v.statements[len(v.statements)-1].Source }

// label returns some of the person's statements as one label, with the time of the newest.
func (v *voice) label(image question.ImageID, statements []Statement) question.Label {
	label := question.Label{Image: image, Person: v.person, Purpose: v.purpose, Verdict: verdictOf(statements)}
	for _, s := range statements {
		label.ID = s.Label
		label.Settles = s.Ruling
		if s.At.After(label.At) {
			label.At = s.At
		}
	}
	return label
}

// fold returns the voices of those who still say something after an image's labels, which come oldest first.
// The person whose newest statement is the oldest comes first.
func (l *Ledger) fold(labels []question.Label) []voice {
	var voices []voice
	positions := map[question.PersonID]int{}
	for _, label := range labels {
		at, heard := positions[label.Person]
		if !heard {
			at = len(voices)
			positions[label.Person] = at
			voices = append(voices, voice{person: label.Person})
		}
		v := &voices[at]
		v.hear(label)
		// To find a frame empty is to take back its count.
		if ruledOut := l.questions.RuledOut(label.Answers); len(ruledOut) > 0 {
			v.statements = slices.DeleteFunc(v.statements, func(s Statement) bool { return slices.Contains(ruledOut, s.Question) })
		}
	}
	voices = slices.DeleteFunc(voices, func(v voice) bool { return len(v.statements) == 0 })
	slices.SortFunc(voices, func(a, b voice) int { return cmp.Compare(a.newest().Label, b.newest().Label) })
	return voices
}

// statementsOf returns what the voices say, oldest first.
func statementsOf(voices []voice) []Statement {
	var statements []Statement
	for _, v := range voices {
		statements = append(statements, v.statements...)
	}
	slices.SortStableFunc(statements, func(a, b Statement) int { return cmp.Compare(a.Label, b.Label) })
	return statements
}

// verdictOf joins statements that are about different questions.
func verdictOf(statements []Statement) (verdict question.Verdict) {
	for _, s := range statements {
		if s.Unnameable() {
			return question.Verdict{Unnameable: true}
		}
		verdict.Answers = append(verdict.Answers, s.Answer)
	}
	slices.SortFunc(verdict.Answers, func(a, b question.Answer) int { return cmp.Compare(a.Question, b.Question) })
	return verdict
}

// Statements returns the answers that count for an image, oldest first: those that
// have not been replaced, withdrawn or undone, of the people who are not excluded.
func (l *Ledger) Statements(id question.ImageID) []Statement {
	return statementsOf(l.fold(l.standing(id, l.counted)))
}

// StatementsBy returns a person's standing answers for an image, oldest first, even if they are excluded.
func (l *Ledger) StatementsBy(id question.ImageID, person question.PersonID) []Statement {
	return statementsOf(l.voiceOf(id, person))
}

// LabelBy returns all that a person now says of an image. Its verdict is empty if that is nothing.
func (l *Ledger) LabelBy(id question.ImageID, person question.PersonID) question.Label {
	if own := l.voiceOf(id, person); len(own) > 0 {
		return own[0].label(id, own[0].statements)
	}
	return question.Label{Image: id, Person: person}
}

// voiceOf returns one voice, or none.
func (l *Ledger) voiceOf(id question.ImageID, person question.PersonID) []voice {
	return l.fold(l.standing(id, func(label *question.Label) bool { return label.Person == person }))
}

// Current returns Statements as labels, oldest first: one for each person's own answers, and one for their rulings.
func (l *Ledger) Current(id question.ImageID) (labels []question.Label) {
	for _, v := range l.fold(l.standing(id, l.counted)) {
		for _, ruling := range []bool{false, true} {
			if part := slices.DeleteFunc(slices.Clone(v.statements), func(s Statement) bool { return s.Ruling != ruling }); len(part) > 0 {
				labels = append(labels, v.label(id, part))
			}
		}
	}
	slices.SortStableFunc(labels, func(a, b question.Label) int { return cmp.Compare(a.ID, b.ID) })
	return labels
}

// Opinions returns what each person last said of a question by themselves, "unnameable" included.
// Rulings are left out, since they are made with the others' answers in view.
func (l *Ledger) Opinions(id question.ImageID, q question.QuestionID) []Statement {
	unruled := l.standing(id, func(label *question.Label) bool { return l.counted(label) && !label.Settles })
	return slices.DeleteFunc(statementsOf(l.fold(unruled)), func(s Statement) bool { return s.Question != q && !s.Unnameable() })
}
