package labelfile

import (
	"fmt"
	"slices"

	"labeler/internal/phrase"
	"labeler/internal/question"
)

// joinObjects deals with the rows in which one person gives several answers for one item, as for two
// species in a photo. Tags take them all. Any other question keeps only a class that all the rows give.
func (f *File) joinObjects(placed []Placed) []Placed {
	type key struct {
		file, annotator string
		image           question.ImageID
		settles         bool
	}
	first := make(map[key]*Row, len(placed))
	groups := map[*Row][]*Row{}
	for _, p := range placed {
		k := key{p.File, p.Annotator, p.Image, p.Settles}
		if head := first[k]; head == nil {
			first[k] = p.Row
		} else {
			groups[head] = append(groups[head], p.Row)
		}
	}
	for _, p := range placed {
		if others := groups[p.Row]; others != nil {
			f.join(append([]*Row{p.Row}, others...))
		}
	}
	return slices.DeleteFunc(placed, func(p Placed) bool { return p.Empty() })
}

func (f *File) join(rows []*Row) {
	if areCorrections(rows) {
		return
	}
	if slices.ContainsFunc(rows, func(row *Row) bool { return row.Unnameable != rows[0].Unnameable }) {
		for _, row := range rows {
			f.leaveOut(row, "one %s calls the image unnameable, and another answers", f.Unit)
			row.Verdict = question.Verdict{}
		}
		return
	}
	contested := contestedQuestions(rows)
	// Rows that answer none of these describe the image as a whole, and stay as they are.
	objects := slices.DeleteFunc(rows, func(row *Row) bool {
		return !slices.ContainsFunc(row.Answers, func(a question.Answer) bool { return contested[a.Question] })
	})
	if len(objects) == 0 {
		return
	}
	var kept question.Answers
	var lost []string
	for i := range f.Questions {
		q := &f.Questions[i]
		given := answersTo(q, objects)
		switch {
		case len(given) == 0:
		case holdsSeveral(q.Kind):
			kept = append(kept, allTags(q, given))
		case q.Traits().OneClass && len(given) == len(objects) && !contested[q.ID]:
			kept = append(kept, given[0])
		default:
			lost = append(lost, q.Name)
		}
	}
	if len(lost) > 0 {
		f.leaveOut(objects[0], "%s", severalAnswers(len(objects), lost...))
	}
	for _, row := range objects {
		row.Answers = nil
	}
	objects[0].Answers = kept
}

func severalAnswers(n int, questions ...string) string {
	return fmt.Sprintf("the image has %d objects or answers, and %s can hold one; tags or boxes hold several", n, phrase.List(questions))
}

// areCorrections reports whether times put the rows in an order, so that each corrects the one before.
func areCorrections(rows []*Row) bool {
	seen := map[int64]bool{}
	for _, row := range rows {
		if row.object || row.At.IsZero() || seen[row.At.UnixNano()] {
			return false
		}
		seen[row.At.UnixNano()] = true
	}
	return true
}

func contestedQuestions(rows []*Row) map[question.QuestionID]bool {
	first := map[question.QuestionID]question.Answer{}
	contested := map[question.QuestionID]bool{}
	for _, row := range rows {
		for _, answer := range row.Answers {
			if earlier, seen := first[answer.Question]; !seen {
				first[answer.Question] = answer
			} else if !sameAnswer(earlier, answer) {
				contested[answer.Question] = true
			}
		}
	}
	return contested
}

func answersTo(q *question.Question, rows []*Row) (answers []question.Answer) {
	for _, row := range rows {
		if answer, ok := row.Answers.For(q.ID); ok {
			answers = append(answers, answer)
		}
	}
	return answers
}

// holdsSeveral reports whether an answer of that kind may give any number of classes.
func holdsSeveral(kind question.Kind) bool {
	return kind.Traits().HasClasses && !kind.Traits().OneClass
}

// allTags is the answer that gives every tag of the answers.
func allTags(q *question.Question, answers []question.Answer) question.Answer {
	var classes []question.ClassID
	for _, answer := range answers {
		classes = append(classes, answer.Classes()...)
	}
	return q.WithTags(classes)
}

// namesOrNone is classNames for a format in which an answer without names would look like no answer.
func namesOrNone(q *question.Question, answer question.Answer) []string {
	if holdsSeveral(q.Kind) && !answer.CantTell && len(answer.Classes()) == 0 {
		return []string{question.NoTagName}
	}
	return classNames(q, answer)
}
