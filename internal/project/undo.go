package project

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/question"
)

// Undo takes back one of the person's actions, as if it had never been, and returns the action
// that did so; undoing that is a redo. If it has been taken back already, nothing is stored.
func (s *labelStore) Undo(ctx context.Context, person question.PersonID, id question.ActionID) (question.ActionID, error) {
	ctx = context.WithoutCancel(ctx)
	s.writing <- struct{}{}
	defer func() { <-s.writing }()
	asked, err := s.db.Action(ctx, id)
	if err != nil {
		return 0, err
	}
	if asked.Person != person {
		return 0, question.Errorf(question.Forbidden, "only the person who did something can undo it")
	}
	original := cmp.Or(asked.Undoes, id)
	turns, err := s.db.UndosOf(ctx, original)
	if err != nil {
		return 0, err
	}
	// The turns are an undo, a redo, an undo and so on. Only every other one does what the asked action did.
	position := slices.IndexFunc(turns, func(turn db.Action) bool { return turn.ID == id })
	if since := len(turns) - 1 - position; since%2 == 1 {
		return turns[len(turns)-1].ID, nil
	}
	// The action may be an import that another process has only just stored.
	if err := s.refresh(ctx); err != nil {
		return 0, err
	}
	last := asked
	if len(turns) > 0 {
		last = turns[len(turns)-1]
	}
	turn := undoTurn{original: original, last: last, redo: len(turns)%2 == 1}
	if turn.redo {
		if turn.questionUndos, err = s.db.QuestionUndosAfter(ctx, last.ID); err != nil {
			return 0, err
		}
	}
	action := db.Action{Person: person, Kind: question.ByUndo, Undoes: original}
	var labels []question.Label
	s.ReadLedger(func(l *ledger.Ledger) { labels, action.Questions, err = turn.plan(l) })
	if err != nil {
		return 0, err
	}
	ids, err := s.append(ctx, db.Entry{Action: action, Labels: labels})
	return ids[0], err
}

// undoTurn switches an action off, or on again.
type undoTurn struct {
	original question.ActionID
	// last is the action that last switched it, or else the original itself.
	last db.Action
	redo bool
	// questionUndos are the undos of imports that have taken questions or classes away since.
	questionUndos []db.Action
}

// plan returns the labels that make the turn, and what it does to the questions.
func (t undoTurn) plan(l *ledger.Ledger) (labels []question.Label, change *db.QuestionChange, err error) {
	if l.Replaced(t.original) {
		return nil, nil, question.Errorf(question.Conflict, "nothing was changed, since a later answer has replaced that one; undo or correct the later one")
	}
	now := l.Questions()
	switch last := t.last.Questions; {
	case last == nil:
	case !t.redo:
		remaining := func(q question.QuestionID) []question.Answer { return l.AnswersWithout(t.original, q) }
		change = &db.QuestionChange{Before: now, After: now.Revert(last.Before, last.After, remaining)}
	case now.Equal(last.After):
		change = &db.QuestionChange{Before: now, After: last.Before}
	default:
		return nil, nil, question.Errorf(question.Conflict, "the questions have changed since that import was undone; import the file again")
	}
	for _, label := range l.OfAction(t.original) {
		if change == nil && !t.meansTheSame(label.Answers, now) {
			return nil, nil, question.Errorf(question.Conflict, "that answer was to a question or class that has gone with its import; answer again")
		}
		labels = append(labels, question.Label{Image: label.Image, Person: label.Person, Purpose: label.Purpose, Undoes: label.ID})
	}
	return labels, change, nil
}

// meansTheSame reports whether undone answers still mean what they did. The ids of what an undone import had added are used again.
func (t undoTurn) meansTheSame(answers question.Answers, now question.Questions) bool {
	if len(t.questionUndos) == 0 {
		return true
	}
	then := t.questionUndos[0].Questions.Before
	return now.Allow(answers) && reflect.DeepEqual(then.FormatAnswers(answers), now.FormatAnswers(answers))
}
