package question

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Slider asks for a number in a range.
const Slider Kind = "slider"

func init() { kinds[Slider] = slider{} }

const (
	// sliderTolerance is the share of the range by which two answers may differ without conflict.
	sliderTolerance = 0.1
	// surprisingDeviations is how many standard deviations from its guess an answer must lie to be doubted.
	surprisingDeviations = 2.5
)

type slider struct{}

func (slider) traits() Traits { return Traits{Metric: "rmse", HasRange: true, Example: "age=0:60"} }

func (slider) define(q *Question, text string) (err error) {
	parts := strings.Split(text, ":")
	numbers := []*float64{&q.Min, &q.Max, &q.Step}
	if len(parts) < 2 || len(parts) > len(numbers) {
		return Errorf(Invalid, "write the range as %[1]s=0:60, or with a step as %[1]s=0:60:0.5", q.Name)
	}
	for i, part := range parts {
		if *numbers[i], err = strconv.ParseFloat(strings.TrimSpace(part), 64); err != nil {
			return Errorf(Invalid, "%q is not a number such as 12.5", part)
		}
	}
	if ordered := q.Min < q.Max; !ordered {
		return Errorf(Invalid, "the minimum %v must be below the maximum %v", q.Min, q.Max)
	}
	return nil
}

func (slider) validate(q *Question) error {
	if ordered := q.Min < q.Max; !ordered || math.Abs(q.Min) > MaxMagnitude || math.Abs(q.Max) > MaxMagnitude {
		return Invalidf(q.Name, "a slider needs a minimum below its maximum, both within ±%g, as in %s=0:60", MaxMagnitude, q.Name)
	}
	if fits := q.Step >= 0 && q.Step <= q.Max-q.Min; !fits {
		return Invalidf(q.Name, "the step must lie between 0 and the length of the range")
	}
	return nil
}

func (slider) describe(q *Question) string {
	return fmt.Sprintf("a slider from %s to %s", strconv.FormatFloat(q.Min, 'f', -1, 64), strconv.FormatFloat(q.Max, 'f', -1, 64))
}

func (slider) parse(q *Question, wire any) (Answer, error) {
	value, ok := wire.(float64)
	if !ok {
		return Answer{}, Invalidf(q.Name, "the answer must be a number from %v to %v, or null", q.Min, q.Max)
	}
	return Answer{Value: value}, nil
}

func (slider) format(_ *Question, a Answer) any { return a.Value }

func (slider) check(q *Question, a Answer, _ Image) error {
	if !within(a.Value, q.Min, q.Max) {
		return Invalidf(q.Name, "%v is outside the range %v to %v", a.Value, q.Min, q.Max)
	}
	return nil
}

func (slider) whole(*Question, Answer) bool         { return true }
func (slider) current(_ *Question, a Answer) Answer { return a }

func (slider) combine(_ *Question, answers []Answer) Answer {
	return Answer{Value: median(answers, func(a Answer) float64 { return a.Value })}
}

func median(answers []Answer, value func(Answer) float64) float64 {
	values := make([]float64, len(answers))
	for i, a := range answers {
		values[i] = value(a)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func (slider) conflict(q *Question, a, b Answer, _ Image) bool {
	return math.Abs(a.Value-b.Value) > sliderTolerance*(q.Max-q.Min)
}

func (slider) ratings(_ *Question, a Answer) []float64 { return []float64{a.Value} }

func (slider) misses(dst []float64, _ *Question, guess, truth Answer) []float64 {
	return append(dst, math.Abs(guess.Value-truth.Value))
}

func (slider) surprise(_ *Question, guess Guess, given Answer) float64 {
	z := (given.Value - guess.Value) / guess.SD
	return (z*z - surprisingDeviations*surprisingDeviations) / 2
}

// pack puts what float32 drops in a second number, which matters for a narrow range far from zero.
func (slider) pack(dst []float32, _ *Question, guess Guess) []float32 {
	coarse := float32(guess.Value)
	return append(dst, coarse, float32(guess.Value-float64(coarse)))
}

func (slider) unpack(_ *Question, packed []float32) Guess {
	return Guess{Answer: Answer{Value: float64(packed[0]) + float64(packed[1])}}
}

func (slider) columns(q *Question) []string       { return []string{q.Name} }
func (slider) cells(_ *Question, a Answer) []Cell { return []Cell{NumberCell(a.Value)} }

func (slider) fromCells(q *Question, cells []Cell, _ ClassFinder) (Answer, error) {
	if !cells[0].IsNumber {
		return Answer{}, Invalidf(q.Name, "%.80q is not a number", cells[0].Text)
	}
	return Answer{Value: cells[0].Number}, nil
}

func (slider) doubtColumns(q *Question) []string          { return []string{q.Name + SDSuffix} }
func (slider) doubtCells(_ *Question, guess Guess) []Cell { return []Cell{NumberCell(guess.SD)} }
