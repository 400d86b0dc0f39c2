package model

import (
	"math/bits"
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
)

// codedClasses names the head of a classes question that has seen too many classes for an output each.
const codedClasses question.Kind = "coded classes"

const (
	// mostPlainClasses is the most classes that get an output each.
	mostPlainClasses = 2048
	codeLength       = 1024
	// codeUnit makes a code of unit length.
	codeUnit = 1.0 / 32
	// codeSpace is the order of the Hadamard matrix: a power of two, with a row for each class that there can be.
	codeSpace = 1 << 14
)

var _ [codeSpace - question.MaxClasses]struct{} // The codes must not run out.

func init() {
	headKinds[codedClasses] = headKind{
		newHead: func(qs question.Questions) head {
			return &codesHead{Plain: classesHead{question: &qs[0]}, Columns: al.Sample(codeSpace, codeLength, 0)}
		},
	}
}

// needsCodes reports whether the examples give a question more than mostPlainClasses classes.
func needsCodes(q *question.Question, examples []Example) bool {
	if !q.Traits().OneClass || len(q.Classes) <= mostPlainClasses {
		return false
	}
	return (&classesHead{question: q}).width(examples) > mostPlainClasses
}

// codesHead gives each class a code: its row of a Hadamard matrix, at some random columns. The codes are nearly
// orthogonal and a process is linear in its targets, so the outputs' product with a class's code is the
// mean that its own output would have had, give or take a few hundredths of the leading means.
type codesHead struct {
	Plain   classesHead `json:"plain"`
	Columns []int       `json:"columns"`
}

func (h *codesHead) width(examples []Example) int {
	h.Plain.width(examples)
	return len(h.Columns)
}

func (h *codesHead) setTargets(y targets, verdict question.Verdict) bool {
	class := h.Plain.class(verdict)
	if class == 0 {
		return h.Plain.setTargets(y, verdict)
	}
	row := slices.Index(h.Plain.Classes, class)
	for k, column := range h.Columns {
		y.answers()[k] = codeUnit * float32(1-2*(bits.OnesCount(uint(row&column))%2))
	}
	return true
}

// decode returns the product of answer(0), answer(1), … with each class's code, by the fast Walsh-Hadamard transform.
func (h *codesHead) decode(answer func(k int) float32) []float32 {
	values := make([]float32, codeSpace)
	for k, column := range h.Columns {
		values[column] = codeUnit * answer(k)
	}
	for half := 1; half < codeSpace; half *= 2 {
		for start := 0; start < codeSpace; start += 2 * half {
			high := values[start+half:][:half]
			for i, low := range values[start:][:half] {
				values[start+i] = low + high[i]
				high[i] = low - high[i]
			}
		}
	}
	return values[:len(h.Plain.Classes)]
}

func (h *codesHead) means(o outputs) []float32 { return h.decode(o.mean) }

func (h *codesHead) given(y targets) int {
	if y[al.Refused] == 1 {
		return -1
	}
	class, _ := leader(h.decode(func(k int) float32 { return y.answers()[k] }))
	return class
}

func (h *codesHead) calibrate(labels func() []leftOutLabel) { h.Plain.calibrateBy(h, labels()) }

func (h *codesHead) appendGuesses(guesses []question.Guess, o outputs) []question.Guess {
	return h.Plain.appendGuessBy(h, guesses, o)
}

func (h *codesHead) nameable(o outputs) float32 { return slices.Max(h.means(o)) }

func (h *codesHead) chanceOf(label leftOutLabel) float64 { return h.Plain.chanceBy(h, label) }

func (h *codesHead) valid() bool {
	outside := func(column int) bool { return column < 0 || column >= codeSpace }
	classes := len(h.Plain.Classes)
	return h.Plain.valid() && classes > 0 && classes <= codeSpace && !slices.ContainsFunc(h.Columns, outside)
}

func (h *codesHead) clone() head { return new(*h) }
