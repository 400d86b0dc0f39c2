package simulate

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// baseline is the strategy that savings are measured against.
const baseline = "random"

// Result is the outcome of a simulation.
type Result struct {
	// Metric names the error, which is that of the first question's kind.
	Metric     string    `json:"metric"`
	Repeats    int       `json:"repeats"`
	Strategies []Outcome `json:"strategies"`
	// Bound is the error with the whole pool labelled, if it was asked for.
	Bound *float64 `json:"all_labelled,omitempty"`
}

// Outcome is how one strategy did. Entry i of a curve is the mean over the repeats after i+1 queries.
type Outcome struct {
	Name  string    `json:"name"`
	Error []float64 `json:"error"`
	// Start is the error before the first query: with --words, that of the names alone.
	Start float64 `json:"start"`
	// Unnameable is a running count.
	Unnameable   []float64 `json:"unnameable"`
	ClassesFound []float64 `json:"classes_found"`
	// OtherErrors has a curve, by metric, for each further kind of question.
	OtherErrors map[string][]float64 `json:"other_errors,omitempty"`

	// RelativeArea is the area under Error as a share of the worst strategy's, and Rank its place from 1.
	RelativeArea float64 `json:"relative_area"`
	Rank         int     `json:"rank"`
	// MatchesRandom is the number of queries from which Error stays at or below random's last, or 0.
	MatchesRandom int `json:"matches_random,omitempty"`
	// FoundAll has, for each repeat, the number of queries that found every class of the pool, or 0.
	FoundAll []int `json:"found_all"`
	Final
}

func (s *simulation) average(name string, traces []trace) Outcome {
	mean := func(curve func(trace) []float64) []float64 {
		sum := make([]float64, s.Budget)
		for _, t := range traces {
			floats.Add(sum, curve(t))
		}
		for i := range sum {
			sum[i] /= float64(len(traces))
		}
		return sum
	}
	o := Outcome{
		Name:         name,
		Error:        mean(func(t trace) []float64 { return t.errors[0] }),
		Unnameable:   mean(func(t trace) []float64 { return t.unnameable }),
		ClassesFound: mean(func(t trace) []float64 { return t.classesFound }),
		OtherErrors:  map[string][]float64{},
		Final:        poolFinals(s.Questions, traces),
	}
	for i, m := range s.metrics[1:] {
		o.OtherErrors[m.name] = mean(func(t trace) []float64 { return t.errors[i+1] })
	}
	for _, t := range traces {
		o.Start += t.start / float64(len(traces))
		o.FoundAll = append(o.FoundAll, t.foundAll)
	}
	return o
}

// compare fills in what depends on the other strategies.
func (r *Result) compare() {
	areas := make([]float64, len(r.Strategies))
	for i, o := range r.Strategies {
		areas[i] = stat.Mean(o.Error, nil)
	}
	ordered := slices.Sorted(slices.Values(areas))
	random := slices.IndexFunc(r.Strategies, func(o Outcome) bool { return o.Name == baseline })
	for i := range r.Strategies {
		o := &r.Strategies[i]
		o.Rank = 1 + slices.Index(ordered, areas[i])
		o.RelativeArea = 1
		if worst := last(ordered); worst > 0 {
			o.RelativeArea = areas[i] / worst
		}
		if random >= 0 {
			o.MatchesRandom = staysBelow(o.Error, last(r.Strategies[random].Error))
		}
	}
}

// staysBelow returns the number of queries from which a curve does not exceed the target, or 0.
func staysBelow(curve []float64, target float64) int {
	queries := 0
	for i := len(curve) - 1; i >= 0 && curve[i] <= target; i-- {
		queries = i + 1
	}
	return queries
}

func last(curve []float64) float64 { return curve[len(curve)-1] }
