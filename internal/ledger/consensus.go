package ledger

import (
	"slices"
	"time"

	"labeler/internal/question"
)

// Consensus is what an image's current labels say together.
type Consensus struct {
	question.Verdict
	// Labels counts the people behind it.
	Labels int
	// Purpose is Test if any label is, else Audit if any is, else Training.
	Purpose question.Purpose
	// Settled says that an admin has ruled.
	Settled bool
	// Person and At are those of the ruling, or else of the oldest label.
	Person question.PersonID
	At     time.Time
}

// agree is the one consensus rule, over labels that come oldest first.
//
// An admin's latest ruling wins wherever it answers. Otherwise an image is
// unnameable if more than half say so. Each question takes the commonest class
// (the oldest in a tie), the median value, or the median of each point that at
// least half placed. "Can't tell" stands only if nobody could.
func agree(questions question.Questions, labels []question.Label) Consensus {
	if len(labels) == 0 {
		return Consensus{}
	}
	c := Consensus{Verdict: labels[0].Verdict, Labels: len(labels), Purpose: question.Training, Person: labels[0].Person, At: labels[0].At}
	if len(labels) > 1 {
		c.Verdict = vote(questions, labels)
	}
	for _, label := range labels {
		if label.Purpose == question.Test || c.Purpose == question.Training {
			c.Purpose = label.Purpose
		}
		if label.Settles {
			c.Verdict, c.Settled, c.Person, c.At = label.Over(c.Verdict), true, label.Person, label.At
		}
	}
	return c
}

func vote(questions question.Questions, labels []question.Label) (verdict question.Verdict) {
	unnameable := 0
	for _, label := range labels {
		if label.Unnameable {
			unnameable++
		}
	}
	if 2*unnameable > len(labels) {
		return question.Verdict{Unnameable: true}
	}
	for i := range questions {
		q := &questions[i]
		var told []question.Answer
		asked := false
		for _, label := range labels {
			if a, ok := label.Answers.For(q.ID); ok {
				asked = true
				if !a.CantTell {
					told = append(told, a)
				}
			}
		}
		if asked {
			verdict.Answers = append(verdict.Answers, combine(q, told))
		}
	}
	return verdict
}

func combine(q *question.Question, answers []question.Answer) question.Answer {
	combined := question.Answer{Question: q.ID, CantTell: len(answers) == 0}
	switch {
	case combined.CantTell:
	case q.Kind == question.Classes:
		votes := map[question.ClassID]int{}
		for _, a := range answers {
			votes[a.Class]++
		}
		combined.Class = slices.MaxFunc(answers, func(a, b question.Answer) int { return votes[a.Class] - votes[b.Class] }).Class
	case q.Kind == question.Slider:
		combined.Value = median(answers, func(a question.Answer) float64 { return a.Value })
	case q.Kind == question.Landmarks:
		for i := range q.Points {
			combined.Points = append(combined.Points, combinePoint(answers, i))
		}
	}
	return combined
}

func combinePoint(answers []question.Answer, i int) question.Point {
	placed := slices.DeleteFunc(slices.Clone(answers), func(a question.Answer) bool { return a.Point(i).Hidden })
	if 2*len(placed) < len(answers) {
		return question.Point{Hidden: true}
	}
	return question.Point{
		X: median(placed, func(a question.Answer) float64 { return a.Points[i].X }),
		Y: median(placed, func(a question.Answer) float64 { return a.Points[i].Y }),
	}
}

func median(answers []question.Answer, value func(question.Answer) float64) float64 {
	values := make([]float64, len(answers))
	for i, a := range answers {
		values[i] = value(a)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
