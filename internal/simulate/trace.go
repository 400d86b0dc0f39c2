package simulate

import (
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
)

// trace is the record of one run. Its curves have an entry for each query.
type trace struct {
	// start is the first metric before any query.
	start float64
	// errors has a curve for each metric.
	errors                   [][]float64
	unnameable, classesFound []float64
	// foundAll is the number of queries after which every class of the pool had been seen, or 0.
	foundAll int
	final    finalTallies
}

// class names a class across questions.
type class struct {
	question question.QuestionID
	id       question.ClassID
}

type classSet map[class]bool

func (set classSet) add(verdict question.Verdict) {
	for _, answer := range verdict.Answers {
		for _, id := range answer.Classes() {
			set[class{answer.Question, id}] = true
		}
	}
}

// recorder writes a run's trace.
type recorder struct {
	trace
	run             *run
	found, findable classSet
	unnameables     float64
}

func (r *run) newRecorder() *recorder {
	rec := &recorder{run: r, found: classSet{}, findable: classSet{}}
	rec.start = r.errors()[0]
	rec.errors = make([][]float64, len(r.metrics))
	for _, row := range r.askable {
		if rec.findable.add(r.Items[row].Truth); r.labelled[row] {
			rec.found.add(r.Items[row].Truth)
		}
	}
	return rec
}

// record follows each query, once the model has learnt from it.
func (rec *recorder) record(verdict question.Verdict) {
	if rec.found.add(verdict); verdict.Unnameable {
		rec.unnameables++
	}
	rec.unnameable = append(rec.unnameable, rec.unnameables)
	rec.classesFound = append(rec.classesFound, float64(len(rec.found)))
	queries := len(rec.unnameable)
	if rec.foundAll == 0 && len(rec.found) == len(rec.findable) {
		rec.foundAll = queries
	}
	if queries == 1 || queries%rec.run.ScoreEvery == 0 || queries == rec.run.Budget {
		for i, value := range rec.run.errors() {
			rec.errors[i] = extend(rec.errors[i], queries, value)
		}
	}
}

// extend draws a curve on in a straight line, until it has the given length and last value.
func extend(curve []float64, length int, last float64) []float64 {
	for left := length - len(curve); left > 1; left-- {
		previous := curve[len(curve)-1]
		curve = append(curve, previous+(last-previous)/float64(left))
	}
	return append(curve, last)
}

func (rec *recorder) finish() trace {
	r := rec.run
	unlabelled := func(rows []int) []int {
		return slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return r.labelled[row] })
	}
	rec.final.countAnswers(r.Questions, r.score(unlabelled(r.scored)))
	if slices.ContainsFunc(r.Items, func(item Item) bool { return item.Truth.Unnameable }) {
		rec.final.countFlags(r.score(unlabelled(al.Sequence(0, len(r.Items)))))
	}
	return rec.trace
}
