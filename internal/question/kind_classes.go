package question

import (
	"math"
	"slices"
)

// Classes asks for exactly one of a question's classes.
const Classes Kind = "classes"

func init() { kinds[Classes] = classes{} }

type classes struct{}

func (classes) traits() Traits {
	return Traits{Metric: "error_rate", HasClasses: true, OneClass: true, Example: "species=deer,fox"}
}

func (classes) define(q *Question, text string) error { return q.defineClasses(text) }
func (classes) validate(q *Question) error            { return q.validateClasses() }

func (classes) describe(q *Question) string {
	return describeNames(q.classNames(), "class", "classes")
}

func (classes) parse(q *Question, wire any) (Answer, error) {
	class, err := q.parseClass(wire)
	return Answer{Class: class}, err
}

func (classes) format(q *Question, a Answer) any { return q.ClassName(a.Class) }

func (classes) check(q *Question, a Answer, _ Image) error {
	if q.Resolve(a.Class) == 0 {
		return Invalidf(q.Name, "there is no class %d", a.Class)
	}
	return nil
}

func (classes) whole(*Question, Answer) bool { return true }

func (classes) current(q *Question, a Answer) Answer {
	a.Class = q.meaning(a.Class)
	return a
}

// combine takes the commonest class, and the oldest in a tie.
func (classes) combine(_ *Question, answers []Answer) Answer {
	votes := map[ClassID]int{}
	for _, a := range answers {
		votes[a.Class]++
	}
	commonest := slices.MaxFunc(answers, func(a, b Answer) int { return votes[a.Class] - votes[b.Class] })
	return Answer{Class: commonest.Class}
}

func (classes) conflict(_ *Question, a, b Answer, _ Image) bool { return a.Class != b.Class }
func (classes) ratings(_ *Question, a Answer) []float64         { return []float64{float64(a.Class)} }

func (classes) misses(dst []float64, q *Question, guess, truth Answer) []float64 {
	if q.meaning(guess.Class) == q.meaning(truth.Class) {
		return append(dst, 0)
	}
	return append(dst, 1)
}

func (classes) surprise(_ *Question, guess Guess, given Answer) float64 {
	return math.Log(guess.Confidence / guess.Chance(given.Class))
}

func (classes) pack(dst []float32, _ *Question, guess Guess) []float32 {
	return append(dst, float32(guess.Class), float32(guess.Confidence))
}

func (classes) unpack(q *Question, packed []float32) Guess {
	return Guess{Answer: Answer{Class: q.Resolve(ClassID(packed[0]))}, Confidence: float64(packed[1])}
}

func (classes) columns(q *Question) []string       { return []string{q.Name} }
func (classes) cells(q *Question, a Answer) []Cell { return []Cell{{Text: q.ClassName(a.Class)}} }

func (classes) fromCells(_ *Question, cells []Cell, classID ClassFinder) (Answer, error) {
	class, err := classID(cells[0].Text)
	return Answer{Class: class}, err
}

func (classes) doubtColumns(q *Question) []string { return []string{q.Name + ConfidenceSuffix} }

func (classes) doubtCells(_ *Question, guess Guess) []Cell {
	return []Cell{NumberCell(guess.Confidence)}
}
