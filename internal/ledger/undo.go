package ledger

import (
	"slices"

	"labeler/internal/question"
)

// Undone reports whether a label is switched off.
func (l *Ledger) Undone(id question.LabelID) bool { return l.undone[id-1] }

// Replaced reports whether an action's people have answered again for each
// of its images, so that switching it off or on would change nothing.
func (l *Ledger) Replaced(action question.ActionID) bool {
	return !slices.ContainsFunc(l.OfAction(action), func(label question.Label) bool { return !l.replaced(label) })
}

func (l *Ledger) replaced(label question.Label) bool {
	if label.Purpose.IsMark() {
		return false
	}
	without := l.standing(label.Image, func(other *question.Label) bool { return other.Person == label.Person && other.ID != label.ID })
	later := slices.IndexFunc(without, func(other question.Label) bool { return other.ID > label.ID })
	if later < 0 {
		return false
	}
	label.Verdict = l.questions.Resolve(label.Verdict)
	with := slices.Insert(slices.Clone(without), later, label)
	return verdictOf(statementsOf(l.fold(with))).Equal(verdictOf(statementsOf(l.fold(without))))
}

// Repeated returns the action that the labels would only say again, or 0.
// That action holds the same labels, and is still their author's last word on each image.
func (l *Ledger) Repeated(labels []question.Label) (action question.ActionID) {
	for _, label := range labels {
		// A ruling says something new once another admin has ruled.
		rivals := l.standing(label.Image, func(other *question.Label) bool {
			return other.Person == label.Person || other.Settles && label.Settles
		})
		if len(rivals) == 0 || label.Purpose.IsMark() {
			return 0
		}
		last := rivals[len(rivals)-1]
		same := last.Person == label.Person && last.Settles == label.Settles &&
			last.Equal(l.questions.Resolve(label.Verdict)) && slices.Equal(last.Withdraws, label.Withdraws)
		if !same || action != 0 && last.Action != action {
			return 0
		}
		action = last.Action
	}
	if len(l.OfAction(action)) != len(labels) {
		return 0
	}
	return action
}

// AnswersWithout returns the answers to a question, as stored, that would not be undone once an action is.
// Replaced and excluded ones are among them, since they can come back.
func (l *Ledger) AnswersWithout(action question.ActionID, q question.QuestionID) (answers []question.Answer) {
	for i := range l.log {
		if answer, ok := l.log[i].Answers.For(q); ok && !l.undone[i] && l.log[i].Action != action {
			answers = append(answers, answer)
		}
	}
	return answers
}
