package predict

import (
	"math"

	"labeler/internal/question"
)

// Mark is what a player's timeline shows of a frame. The empty Mark is that of a frame not yet predicted.
type Mark string

// The marks. A frame gets the first that applies.
const (
	Labelled Mark = "labelled"
	Jump     Mark = "jump"
	Doubt    Mark = "doubt"
	Sure     Mark = "sure"
)

// A point jumps if it lies farther from the middle of its neighbours in time than
// this share of the animal's length, and this share of the frame's diagonal.
const (
	jumpShare = 0.1
	leastJump = 0.01
)

// Run is consecutive frames with one mark.
type Run struct {
	First int  `json:"first"`
	Last  int  `json:"last"`
	Mark  Mark `json:"mark" enum:"labelled,jump,doubt,sure"`
}

func runsOf(marks []Mark) []Run {
	runs := []Run{}
	for n, mark := range marks {
		if n > 0 && mark != "" && mark == marks[n-1] {
			runs[len(runs)-1].Last = n
		} else if mark != "" {
			runs = append(runs, Run{n, n, mark})
		}
	}
	return runs
}

func markOf(questions question.Questions, rows []*Row, n int) Mark {
	row := rows[n]
	switch {
	case row == nil:
		return ""
	case row.Label.Complete(questions):
		return Labelled
	}
	between := n > 0 && n+1 < len(rows) && rows[n-1] != nil && rows[n+1] != nil
	mark := Sure
	if len(row.Guesses) == 0 {
		mark = Doubt
	}
	for _, guess := range row.Guesses {
		q := questions.ByID(guess.Question)
		if between && jumps(q, rows[n-1].Answer(q.ID), guess, rows[n+1].Answer(q.ID), row.Image) {
			return Jump
		}
		if doubtful(q, guess) {
			mark = Doubt
		}
	}
	return mark
}

// doubtful passes over hidden points while others show.
func doubtful(q *question.Question, guess question.Guess) bool {
	if !q.Traits().HasPoints {
		return q.Traits().HasClasses && guess.Confidence < Likely
	}
	shown := false
	for k, point := range guess.Points {
		if !point.Hidden && guess.PointConfidence[k] < Likely {
			return true
		}
		shown = shown || !point.Hidden
	}
	return !shown
}

// jumps says that a guess departs from two neighbours that agree.
func jumps(q *question.Question, before, guess, after question.Guess, frame question.Image) bool {
	if q.Traits().HasClasses {
		return before.Equal(after.Answer) && !guess.Equal(before.Answer)
	}
	limit := leastJump * math.Hypot(float64(frame.Width), float64(frame.Height))
	for _, a := range guess.Points {
		for _, b := range guess.Points {
			if length, both := a.Distance(b); both {
				limit = max(limit, jumpShare*length)
			}
		}
	}
	for k, point := range guess.Points {
		a := before.Point(k)
		b := after.Point(k)
		middle := question.Point{X: (a.X + b.X) / 2, Y: (a.Y + b.Y) / 2, Hidden: a.Hidden || b.Hidden}
		if distance, both := point.Distance(middle); both && distance > limit {
			return true
		}
	}
	return false
}
