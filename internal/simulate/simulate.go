// Package simulate replays a labelled set through the queue and the models that
// the server runs, and measures how quickly each strategy brings the error down.
package simulate

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"labeler/internal/model"
	"labeler/internal/question"
)

// testShare is the part of the labelled images that a seeded split scores.
const testShare = 1.0 / 3

// Options says what to simulate.
type Options struct {
	Strategies []string
	// Learn holds the options that all strategies share.
	Learn           model.Options
	Budget, Repeats int
	Seed            uint64
	// Initial is the number of random labels given before the first query.
	Initial int
	// Annotators take turns, each holding an image while the others answer.
	Annotators int
	// Audits mixes audit images in, and counts them against the budget.
	Audits bool
	// RandomSplit tests on a seeded third, drawn anew for each repeat, in place of the items marked Test.
	RandomSplit bool
	// ScoreAll scores the whole collection, in which a labelled image has its label.
	ScoreAll bool
	// ByClass gives every class the same weight in the error.
	ByClass bool
	// ScoreEvery is the number of queries between scorings. Errors in between are interpolated.
	ScoreEvery int
	// Bound also measures the error with every image of the pool labelled.
	Bound bool
	// Progress, if not nil, is told after each query how many have been made, of how many.
	Progress func(done, total int)
}

// simulation is what all the runs share.
type simulation struct {
	*Set
	Options
	pool    *model.Pool
	metrics []metric
	queries int
}

// Run simulates every strategy. Within a repeat they share the split, the initial labels and the audits.
func Run(ctx context.Context, set *Set, options Options) (*Result, error) {
	s := &simulation{Set: set, Options: options}
	splits, err := s.prepare()
	if err != nil {
		return nil, err
	}
	result := &Result{Metric: s.metrics[0].name, Repeats: s.Repeats}
	for _, name := range s.Strategies {
		var traces []trace
		for _, split := range splits {
			trace, err := s.newRun(name, split).play(ctx)
			if err != nil {
				return nil, err
			}
			traces = append(traces, trace)
		}
		result.Strategies = append(result.Strategies, s.average(name, traces))
	}
	result.compare()
	if s.Bound {
		if result.Bound, err = s.bound(ctx, splits[0]); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// prepare checks the options against the set, and draws the split of each repeat.
func (s *simulation) prepare() ([]split, error) {
	if err := s.Check(s.Questions); err != nil {
		return nil, err
	}
	splits := make([]split, s.Repeats)
	for i := range splits {
		splits[i] = s.newSplit(s.Seed + uint64(i))
	}
	if len(splits[0].scored) == 0 {
		return nil, question.Invalidf("labels", "there is no labelled test image to score")
	}
	if s.Budget = min(s.Budget, len(splits[0].askable)-s.Initial); s.Budget < 1 {
		return nil, question.Invalidf("labels", "there are %d labelled images outside the test split, which leaves none to query", len(splits[0].askable))
	}
	s.pool = model.NewPool(len(s.Items), s.Views, nil)
	s.metrics = metricsFor(s.Questions, s.ByClass)
	return splits, nil
}

// Check reports why the options are wrong, or cannot serve the questions.
func (o Options) Check(questions question.Questions) error {
	const maxRepeats = 10_000
	for _, limit := range []struct {
		name         string
		value, least int
	}{
		{"strategy", len(o.Strategies), 1}, {"budget", o.Budget, 1}, {"repeats", o.Repeats, 1},
		{"initial", o.Initial, 0}, {"annotators", o.Annotators, 1}, {"score-every", o.ScoreEvery, 1},
	} {
		if limit.value < limit.least {
			return question.Invalidf(limit.name, "give at least %d", limit.least)
		}
	}
	if o.Repeats > maxRepeats {
		return question.Invalidf("repeats", "give at most %d", maxRepeats)
	}
	for _, name := range o.Strategies {
		if err := o.learnOptions(name, 0).Check(questions); err != nil {
			return err
		}
	}
	return nil
}

func (o Options) learnOptions(strategy string, seed uint64) model.Options {
	options := o.Learn
	options.Strategy = strategy
	options.Seed = seed
	return options
}

// split is one repeat's division of the rows.
type split struct {
	seed uint64
	// askable is in random order.
	askable, scored []int
}

func (s *simulation) newSplit(seed uint64) split {
	division := split{seed: seed}
	order := rand.New(rand.NewPCG(seed, 1)).Perm(len(s.Items))
	third := testThird(s.Items, order)
	for _, row := range order {
		test := s.Items[row].Test
		if s.RandomSplit {
			test = third[row]
		}
		if !test {
			division.askable = append(division.askable, row)
		}
		if test || s.ScoreAll {
			division.scored = append(division.scored, row)
		}
	}
	slices.Sort(division.scored)
	return division
}

// bound is the error of the first strategy's model once it has every label that could be asked for.
func (s *simulation) bound(ctx context.Context, division split) (*float64, error) {
	r := s.newRun(s.Strategies[0], division)
	if err := errors.Join(r.teach(ctx, r.exported, r.answerAll(division.askable)...), r.refitDense(ctx)); err != nil {
		return nil, err
	}
	return &r.errors()[0], r.denseError()
}
