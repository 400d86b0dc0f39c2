package main

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"labeler/internal/question"
	"labeler/internal/results"
	"labeler/internal/stats"
)

// leastCoverage is what each class or group should reach.
const leastCoverage = 0.9

// scoreboard sums up the runs, a line for each case.
type scoreboard struct {
	names []string
	cases map[string]*score
	// These have an entry for each narrowed estimate.
	held, misses, widths, audits []float64
}

type score struct {
	// held has, for each group and outcome, whether each run's interval held the truth.
	held map[[2]int][]float64
	// widths are against the audits alone.
	widths []float64
}

func holds(band stats.Band, truth float64) float64 {
	return indicator(band.Low-1e-9 <= truth && truth <= band.High+1e-9)
}

// add scores the estimates whose truth is above 0: an interval for a class that a group lacks can hardly miss.
func (b *scoreboard) add(name string, r *run, grouping results.Grouping, estimates results.Estimates) {
	if b.cases == nil {
		b.cases = map[string]*score{}
	}
	if b.cases[name] == nil {
		b.names = append(b.names, name)
		b.cases[name] = &score{held: map[[2]int][]float64{}}
	}
	s := b.cases[name]
	audits := make([][]int, grouping.Groups)
	sizes := make([]float64, grouping.Groups)
	for position, row := range r.rows() {
		sizes[grouping.GroupOf[position]]++
		if r.purposes[row] == question.Audit {
			audits[grouping.GroupOf[position]] = append(audits[grouping.GroupOf[position]], row)
		}
	}
	plainSample := grouping.Events == nil && !r.withSecond && r.rounds == nil
	for group, truths := range r.truths(grouping) {
		for outcome, truth := range truths {
			if !(truth > 0) {
				continue
			}
			band := estimates[group][outcome]
			s.held[[2]int{group, outcome}] = append(s.held[[2]int{group, outcome}], holds(band, truth))
			if alone := r.widthAlone(audits[group], outcome, sizes[group]); plainSample && alone > 0 {
				s.widths = append(s.widths, band.Width()/alone)
			}
		}
	}
}

// widthAlone is that of Wilson's or Student's interval on the audits, or 0 with too few.
func (r *run) widthAlone(audits []int, outcome int, images float64) float64 {
	n := float64(len(audits))
	if n < 2 {
		return 0
	}
	values := make([]float64, len(audits))
	for i, row := range audits {
		values[i] = r.valueOf(row, outcome)
	}
	mean, sd := stat.MeanStdDev(values, nil)
	if r.question.Traits().HasClasses {
		return images * stats.Wilson(mean, n).Width()
	}
	return 2 * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * sd / math.Sqrt(n)
}

func (b *scoreboard) addNarrowing(band stats.Band, truth, wanted float64, audits int) {
	if wanted > 0 {
		b.held = append(b.held, holds(band, truth))
		b.misses = append(b.misses, (band.Value-truth)/wanted)
		b.widths = append(b.widths, band.Width()/wanted)
		b.audits = append(b.audits, float64(audits))
	}
}

func (b *scoreboard) print() {
	fmt.Println("| Case | Coverage | Worst class or group | Under 90% | Median width, against the audits alone |\n|---|--:|--:|--:|--:|")
	for _, name := range b.names {
		s := b.cases[name]
		var all, each []float64
		runs := 0
		for _, held := range s.held {
			all = append(all, held...)
			runs = max(runs, len(held))
		}
		for _, held := range s.held {
			if 2*len(held) >= runs {
				each = append(each, stat.Mean(held, nil))
			}
		}
		short := len(slices.DeleteFunc(slices.Clone(each), func(coverage float64) bool { return coverage >= leastCoverage }))
		width := ""
		if len(s.widths) > 0 {
			width = fmt.Sprintf("%.2f", stats.Median(s.widths))
		}
		fmt.Printf("| %s | %s | %s | %d of %d | %s |\n", name, percent(stat.Mean(all, nil)), percent(slices.Min(each)), short, len(each), width)
	}
	bias, spread := stat.MeanStdDev(b.misses, nil)
	fmt.Printf("\nThe narrowed estimates: coverage %s, after a median of %.0f audits, at a median of %.2f times the width wanted. Their bias is %.3f ± %.3f of that width.\n",
		percent(stat.Mean(b.held, nil)), stats.Median(b.audits), stats.Median(b.widths), bias, spread/math.Sqrt(float64(len(b.misses))))
}
