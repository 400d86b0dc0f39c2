package question

import (
	"maps"
	"slices"
	"strings"
)

// Kind names what a question asks for.
type Kind string

// Traits say which fields of a Question and an Answer a kind uses, and how its error is measured.
type Traits struct {
	// Metric names the stats.Metric that turns the kind's misses into one error.
	Metric string
	// HasClasses says that answers choose among Question.Classes, and OneClass that each chooses exactly one.
	HasClasses, OneClass bool
	// HasRange says that an answer is a Value between Question.Min and Max.
	HasRange bool
	// HasPoints says that an answer places Question.Points on the image.
	HasPoints bool
	// Example is a definition as Define reads it, after a question's name.
	Example string
}

// rules are all that differs between the kinds of question. Other packages reach them through the
// methods of Question that have the same names, which deal with "can't tell" and say what each is for.
//
// To add a kind, add a file that registers its rules. TestEveryKind then asks for a sample of it.
type rules interface {
	traits() Traits
	define(q *Question, text string) error
	validate(q *Question) error
	describe(q *Question) string

	parse(q *Question, wire any) (Answer, error)
	format(q *Question, a Answer) any
	check(q *Question, a Answer, image Image) error
	whole(q *Question, a Answer) bool
	current(q *Question, a Answer) Answer

	combine(q *Question, answers []Answer) Answer
	conflict(q *Question, a, b Answer, image Image) bool
	ratings(q *Question, a Answer) []float64

	misses(dst []float64, q *Question, guess, truth Answer) []float64
	surprise(q *Question, guess Guess, given Answer) float64
	pack(dst []float32, q *Question, guess Guess) []float32
	unpack(q *Question, packed []float32) Guess

	columns(q *Question) []string
	cells(q *Question, a Answer) []Cell
	fromCells(q *Question, cells []Cell, classID ClassFinder) (Answer, error)
	doubtColumns(q *Question) []string
	doubtCells(q *Question, guess Guess) []Cell
}

// kinds is filled by each kind's own file.
var kinds = map[Kind]rules{}

// Kinds lists the kinds of question by name.
func Kinds() []Kind { return slices.Sorted(maps.Keys(kinds)) }

// Check reports a name that is no kind's.
func (k Kind) Check(field string) error {
	if kinds[k] != nil {
		return nil
	}
	var names []string
	for _, kind := range Kinds() {
		names = append(names, string(kind))
	}
	return Invalidf(field, "the kind must be one of %s, not %q", strings.Join(names, ", "), k)
}

// Traits returns the kind's traits. An unknown kind has none.
func (k Kind) Traits() Traits {
	if r := kinds[k]; r != nil {
		return r.traits()
	}
	return Traits{}
}

// Traits returns the traits of the question's kind.
func (q *Question) Traits() Traits { return q.Kind.Traits() }

// rules panics for an unknown kind, which Validate keeps out of every project.
func (q *Question) rules() rules {
	r := kinds[q.Kind]
	if r == nil {
		panic(q.Kind.Check(q.Name))
	}
	return r
}

// Define fills in the classes, range or points from the text that follows "NAME=" in a flag.
// Blank text leaves them to a labels file or, for classes, to the annotators.
func (q *Question) Define(text string) error {
	if err := q.Kind.Check(q.Name); err != nil {
		return err
	}
	if strings.TrimSpace(text) == "" {
		q.Open = q.Traits().HasClasses
		return nil
	}
	return q.rules().define(q, text)
}

// Describe says in a few words what can be answered, such as "a slider from 0 to 60".
func (q *Question) Describe() string { return q.rules().describe(q) }

// Check reports why a cannot answer q for the image.
func (q *Question) Check(a Answer, image Image) error {
	if a.CantTell {
		return nil
	}
	return q.rules().check(q, a, image)
}

// Whole reports whether a answers all that q asks today. It does not if points or tags were added since.
func (q *Question) Whole(a Answer) bool { return a.CantTell || q.rules().whole(q, a) }

// Current returns a with each merged class replaced by the class that it now means.
func (q *Question) Current(a Answer) Answer {
	if a.CantTell {
		return a
	}
	return q.rules().current(q, a)
}

// Combine returns the consensus of several people's answers, which come oldest first.
// "Can't tell" stands only if nobody could.
func (q *Question) Combine(answers []Answer) Answer {
	told := make([]Answer, 0, len(answers))
	for _, a := range answers {
		if !a.CantTell {
			told = append(told, q.Current(a))
		}
	}
	if len(told) == 0 {
		return Answer{Question: q.ID, CantTell: true}
	}
	combined := q.rules().combine(q, told)
	combined.Question = q.ID
	return combined
}

// Conflict reports whether two people's answers differ enough to need a ruling. "Can't tell" conflicts with nothing.
func (q *Question) Conflict(a, b Answer, image Image) bool {
	return !a.CantTell && !b.CantTell && q.rules().conflict(q, q.Current(a), q.Current(b), image)
}

// Ratings returns the numbers on which people's agreement is measured, each apart from the others and NaN
// where a gives none. They are names if the kind has classes, and otherwise amounts. Points have none.
func (q *Question) Ratings(a Answer) []float64 {
	if a.CantTell {
		return nil
	}
	return q.rules().ratings(q, q.Current(a))
}

// Misses appends how far a guess fell from the truth, as the kind's metric takes it. It
// appends nothing where no guess is right or wrong, as for "can't tell" or a hidden point.
func (q *Question) Misses(dst []float64, guess, truth Answer) []float64 {
	if truth.CantTell {
		return dst
	}
	return q.rules().misses(dst, q, guess, truth)
}

// Right reports whether a guess can be scored against the truth, and misses it nowhere.
func (q *Question) Right(guess, truth Answer) bool {
	misses := q.Misses(nil, guess, truth)
	return len(misses) > 0 && slices.Max(misses) == 0
}

// Surprise is positive where a guess speaks against a person's answer, and grows like the log odds against it.
// The guess must rank the classes that the answer gives.
func (q *Question) Surprise(guess Guess, given Answer) float64 {
	if given.CantTell {
		return 0
	}
	return q.rules().surprise(q, guess, q.Current(given))
}

// Pack appends what scoring needs of a guess, in as many numbers for each guess at q. Checkpoints store this form.
func (q *Question) Pack(dst []float32, guess Guess) []float32 { return q.rules().pack(dst, q, guess) }

// Unpack reads one guess that Pack wrote, perhaps before classes were merged or the question grew.
func (q *Question) Unpack(packed []float32) Guess {
	guess := q.rules().unpack(q, packed)
	guess.Question = q.ID
	return guess
}
