package project

import (
	"context"
	"slices"

	"labeler/internal/ledger"
	"labeler/internal/question"
)

// recentReach is how many of a person's actions, undone ones included, are searched for the recent ones.
const recentReach = 500

// Recent is something that a person saved and has not undone.
type Recent struct {
	Action question.ActionID
	Kind   question.ActionKind
	Labels []question.Label
	// Subject is the commonest answer of a grid screen.
	Subject *Subject
}

// Recent returns up to n of a person's latest actions, newest first, and how many images they have labelled in all.
func (s *labelStore) Recent(ctx context.Context, person question.PersonID, n int) (recent []Recent, images int, err error) {
	actions, err := s.db.LatestLabelling(ctx, person, recentReach)
	if err != nil {
		return nil, 0, err
	}
	s.ReadLedger(func(l *ledger.Ledger) {
		for _, action := range actions {
			labels := l.OfAction(action.ID)
			if len(labels) == 0 || l.Undone(labels[0].ID) || len(recent) == n {
				continue
			}
			entry := Recent{Action: action.ID, Kind: action.Kind, Labels: labels}
			if action.Kind == question.ByGrid {
				entry.Subject, _ = commonest(l.Questions(), labels)
			}
			recent = append(recent, entry)
		}
	})
	return recent, s.labelledBy(person), nil
}

// labelledBy holds the lock for a few of the person's own images at a time.
func (s *state) labelledBy(person question.PersonID) (images int) {
	const atOnce = 512
	var log []question.Label
	s.ReadLedger(func(l *ledger.Ledger) { log = l.Log() })
	var own []question.ImageID
	for i := range log {
		if log[i].Person == person {
			own = append(own, log[i].Image)
		}
	}
	slices.Sort(own)
	for some := range slices.Chunk(slices.Compact(own), atOnce) {
		s.ReadLedger(func(l *ledger.Ledger) {
			for _, id := range some {
				if l.Consensus(id).Labels > 0 && !l.LabelBy(id, person).Empty() {
					images++
				}
			}
		})
	}
	return images
}

// commonest returns the subject of the answer that most labels give, and how many do. It is nil if they give no classes.
func commonest(questions question.Questions, labels []question.Label) (most *Subject, count int) {
	type vote struct {
		question question.QuestionID
		group    group
	}
	votes := map[vote]int{}
	for _, label := range labels {
		for i := range questions {
			q := &questions[i]
			if !q.Traits().HasClasses || !label.Covers(q.ID) {
				continue
			}
			v := vote{q.ID, unnameableGroup}
			answer, answered := label.Answers.For(q.ID)
			if answered {
				answer = q.Current(answer)
				v.group = groupOf(answer)
			}
			if votes[v]++; votes[v] > count {
				most = &Subject{q.ID, answer.Class}
				count = votes[v]
			}
		}
	}
	return most, count
}
