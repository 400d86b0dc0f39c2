package project

import (
	"context"
	"slices"

	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/question"
)

// BulkVerb is what is done to many images at once.
type BulkVerb string

// The things that can be done.
const (
	BulkLabel     BulkVerb = "label"
	BulkAddTag    BulkVerb = "add_tag"
	BulkRemoveTag BulkVerb = "remove_tag"
	BulkAccept    BulkVerb = "accept"
	BulkSetAside  BulkVerb = "set_aside"
	BulkReopen    BulkVerb = "reopen"
)

// Bulk is one thing that an admin does to many images.
type Bulk struct {
	Person question.PersonID
	// Key is as in a Request.
	Key    string
	Verb   BulkVerb
	Images []question.ImageID
	// Verdict is what BulkLabel gives, and Tag what is added to or removed from the answers to Question.
	Verdict  question.Verdict
	Question question.QuestionID
	Tag      question.ClassID
	// Guesses are what BulkAccept accepts. A label that only repeats one of them is stored as accepted too.
	Guesses map[question.ImageID]question.Verdict
}

// BulkOutcome counts what became of the images.
type BulkOutcome struct {
	Action    question.ActionID `json:"action" doc:"Names it all for one undo."`
	Changed   int               `json:"changed"`
	Accepted  int               `json:"accepted" doc:"How many of the changed were stored as the model's accepted answers, and not as labels."`
	Measuring int               `json:"measuring" doc:"Audit and test images, which were left out."`
	Unchanged int               `json:"unchanged" doc:"Images that had that answer already, or to which it does not apply."`
}

// StoreBulk stores one action. It leaves out every audit and test image: answering those
// with the model's guesses in view, or correcting only those that it disputes, would flatter the model.
func (s *labelStore) StoreBulk(ctx context.Context, b Bulk) (outcome BulkOutcome, err error) {
	ids := slices.Compact(slices.Sorted(slices.Values(b.Images)))
	w := &write{action: db.Action{Person: b.Person, Kind: question.InBulk, Key: b.Key}}
	w.build = func(l *ledger.Ledger) (labels []question.Label, _ error) {
		for _, id := range ids {
			image, err := s.image(id)
			if err != nil {
				return nil, err
			}
			if s.measures(image) {
				outcome.Measuring++
			} else if label, changes := b.label(l, id); changes {
				if !label.Empty() {
					if err := l.Questions().Check(label.Verdict, image); err != nil {
						return nil, err
					}
				}
				labels = append(labels, label)
			}
		}
		outcome.Unchanged = len(ids) - len(labels) - outcome.Measuring
		switch {
		case len(labels) > 0:
			return labels, nil
		case outcome.Measuring > 0 && outcome.Unchanged == 0:
			return nil, question.Errorf(question.Conflict, "nothing was changed: audit and test images are only ever answered one at a time")
		}
		return nil, question.Errorf(question.Conflict, "nothing was changed: %s", b.whyUnchanged())
	}
	if outcome.Action, err = s.commit(ctx, w); err != nil {
		return outcome, err
	}
	s.ReadLedger(func(l *ledger.Ledger) {
		for _, label := range l.OfAction(outcome.Action) {
			outcome.Changed++
			if label.Purpose == question.Accepted {
				outcome.Accepted++
			}
		}
	})
	return outcome, nil
}

// measures needs the state's lock.
func (s *labelStore) measures(image question.Image) bool {
	return s.ledger.PurposeFor(image.ID, question.Training) != question.Training ||
		s.ledger.Consensus(image.ID).Labels == 0 && s.reserved(image)
}

func (b Bulk) whyUnchanged() string {
	switch b.Verb {
	case BulkAccept:
		return "the images have an answer already, or the model's guess is missing or has just changed"
	case BulkSetAside:
		return "the images are set aside already"
	case BulkReopen:
		return "none of the images is accepted or set aside"
	default:
		return "the images have that answer already, or the question does not apply to them"
	}
}

// label returns the row for one image, unless that would change nothing.
func (b Bulk) label(l *ledger.Ledger, id question.ImageID) (label question.Label, changes bool) {
	consensus := l.Consensus(id)
	marks := l.Marks(id)
	label = question.Label{Image: id, Person: b.Person}
	switch b.Verb {
	case BulkSetAside:
		label.Purpose = question.SetAside
		return label, !marks.SetAside
	case BulkReopen:
		label.Purpose = question.Reopened
		return label, !marks.Empty()
	case BulkAccept:
		label.Verdict = b.Guesses[id]
	case BulkAddTag, BulkRemoveTag:
		label.Verdict = b.retagged(l.Questions().ByID(b.Question), consensus.Verdict)
	case BulkLabel:
		label.Verdict = b.Verdict
	}
	if label.Empty() || says(consensus.Verdict, label.Verdict) || rulesOut(l.Questions(), consensus.Verdict, label.Verdict) {
		return label, false
	}
	contradicts := overlap(consensus.Verdict, label.Verdict)
	if b.Verb == BulkAccept || !contradicts && label.Equal(b.Guesses[id]) {
		label.Purpose = question.Accepted
		label.Verdict = b.Guesses[id]
		return label, !contradicts && !says(marks.Accepted, label.Verdict)
	}
	label.Purpose = question.Training
	label.Settles = contradicts && (consensus.Labels > 1 || consensus.Person != b.Person)
	return label, true
}

// retagged is empty where there is no answer to remove a tag from.
func (b Bulk) retagged(q *question.Question, people question.Verdict) question.Verdict {
	if q == nil {
		return question.Verdict{}
	}
	before, answered := people.Answers.For(q.ID)
	answered = answered && !before.CantTell
	tags := slices.DeleteFunc(slices.Clone(before.Tags), func(tag question.ClassID) bool { return tag == b.Tag })
	if b.Verb == BulkAddTag {
		tags = append(tags, b.Tag)
	} else if !answered || !before.Has(b.Tag) {
		return question.Verdict{}
	}
	after := q.WithTags(tags)
	if answered {
		// Of the tags that were added to the question since, nobody has said anything.
		after.Offered = before.Offered
	}
	return question.Verdict{Answers: question.Answers{after}}
}

// says reports whether a verdict holds all of a part.
func says(whole, part question.Verdict) bool { return part.Over(whole).Equal(whole) }

// overlap reports whether two verdicts speak of the same question.
func overlap(a, b question.Verdict) bool {
	return b.Unnameable && !a.Empty() || slices.ContainsFunc(b.Answers, func(answer question.Answer) bool { return a.Covers(answer.Question) })
}

// rulesOut reports whether none of the new answers would apply to the image.
func rulesOut(questions question.Questions, people, added question.Verdict) bool {
	ruledOut := questions.RuledOut(added.Over(people).Answers)
	return len(ruledOut) > 0 && !added.Unnameable &&
		!slices.ContainsFunc(added.Answers, func(a question.Answer) bool { return !slices.Contains(ruledOut, a.Question) })
}
