package main

import (
	"fmt"
	"math"
	"slices"

	"labeler/internal/stats"
)

const forecastAudits = 100

// printForecasts takes as the target the error that twice the labels really gave, on the
// whole reserve, and counts how often the advice covers the labels that first reached it.
func (r *run) printForecasts() {
	fmt.Printf("\n| Labels, with %d audits | Further labels needed | Range given | Range holds | Median range | Looks met | Flattened |\n|---|---|---|---|---|---|---|\n", forecastAudits)
	reserved := r.project.ReservedImages()
	var steps []int
	var misses [][]stats.Misses
	var truths []float64
	for n := 8; n <= len(r.models); n += (n + 7) / 8 {
		steps, misses = append(steps, n), append(misses, r.misses(r.models[n-1], reserved))
		truths = append(truths, r.metric().Band(misses[len(misses)-1]).Value)
	}
	for _, about := range []int{30, 60, 120, 220} {
		now, _ := slices.BinarySearch(steps, about)
		later, _ := slices.BinarySearch(steps, 2*about)
		if later >= len(steps) || truths[later] >= truths[now] {
			continue
		}
		needed := steps[now+slices.IndexFunc(truths[now:], func(e float64) bool { return e <= truths[later] })] - steps[now]
		outlooks, held := map[stats.Outlook]float64{}, 0.0
		var fewest, most []float64
		for range r.Draws {
			forecast := r.metric().Extrapolate(r.drawCurve(steps[:now+1], misses), truths[later])
			if outlooks[forecast.Outlook] += 100 / float64(r.Draws); forecast.Outlook != stats.MoreLabels {
				continue
			}
			far := float64(forecast.Most)
			if far == 0 {
				far = math.Inf(1)
			}
			if fewest, most = append(fewest, float64(forecast.Fewest)), append(most, far); forecast.Fewest <= needed && float64(needed) <= far {
				held++
			}
		}
		fmt.Printf("| %d | %d | %.0f%% | %.0f%% | %v to %v | %.1f%% | %.1f%% |\n", steps[now], needed, outlooks[stats.MoreLabels],
			100*held/float64(len(most)), stats.Median(fewest), stats.Median(most), outlooks[stats.LooksMet], outlooks[stats.Flattened])
	}
}

// drawCurve scores every step on one draw of audits.
func (r *run) drawCurve(steps []int, misses [][]stats.Misses) (curve []stats.Step) {
	audits := draw(r.random, r.random.Perm(len(misses[0])), forecastAudits)
	for i, labels := range steps {
		sample := make([]stats.Misses, len(audits))
		for j, audit := range audits {
			sample[j] = misses[i][audit]
		}
		curve = append(curve, stats.Step{Labels: labels, Band: r.metric().Band(sample)})
	}
	return curve
}
