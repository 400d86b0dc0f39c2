package main

import (
	"fmt"
	"math"

	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// maxVerifyAudits is about as many as a project reserves.
const maxVerifyAudits = 1500

func (r *run) metric() stats.Metric {
	if r.Kind == question.Slider {
		return stats.RMSE
	}
	return stats.ErrorRate
}

func (r *run) misses(model *project.Model, ids []question.ImageID) (misses []stats.Misses) {
	for i, prediction := range model.Predict(ids) {
		guess, _ := prediction.For(r.question.ID)
		if answer, ok := r.answer(ids[i]); ok {
			// One of the two terms is zero, whichever the kind.
			misses = append(misses, stats.Misses{math.Abs(guess.Value-answer.Value) + min(1, math.Abs(float64(guess.Class-answer.Class)))})
		}
	}
	return misses
}

// printBands draws audits from all the unlearnt images, and then from the project's own
// reserve. Selection takes hard images out of the rest, but never out of the reserve.
func (r *run) printBands() {
	fmt.Print("\n| Labels | Error, unlearnt | Error, reserved | Band holds: 60 audits | 100 | 200 | From the reserve: 60 | 100 | 200 |\n|---|---|---|---|---|---|---|---|---|\n")
	for _, labels := range r.Points {
		model := r.models[labels-1]
		all, reserved := r.misses(model, r.unlearnt(model)), r.misses(model, r.project.ReservedImages())
		truth := r.metric().Band(all).Value
		fmt.Printf("| %d | %.3g | %.3g |", labels, truth, r.metric().Band(reserved).Value)
		for _, population := range [][]stats.Misses{all, reserved} {
			for _, audits := range []int{60, 100, 200} {
				held := 0
				for range r.Draws {
					if band := r.metric().Band(draw(r.random, population, audits)); band.Low <= truth && truth <= band.High {
						held++
					}
				}
				fmt.Printf(" %.1f%% |", 100*float64(held)/float64(r.Draws))
			}
		}
		fmt.Println()
	}
}

func (r *run) printVerdicts() {
	fmt.Print("\n| Labels | Error | Wrongly met, with the target just under it | Median audits to certify twice the error |\n|---|---|---|---|\n")
	for _, labels := range r.Points {
		model := r.models[labels-1]
		all := r.misses(model, r.unlearnt(model))
		truth := r.metric().Band(all).Value
		wrong, audits := 0, make([]float64, r.Draws)
		for j := range audits {
			sample := draw(r.random, all, maxVerifyAudits)
			if r.metric().Verify(sample, 0.999*truth).Verdict == stats.Met {
				wrong++
			}
			target := 2 * truth
			if r.Kind == question.Classes {
				target = min(target, 0.99)
			}
			audits[j] = maxVerifyAudits
			if check := r.metric().Verify(sample, target); check.Verdict == stats.Met {
				audits[j] = float64(check.Images)
			}
		}
		fmt.Printf("| %d | %.3g | %.1f%% | %v |\n", labels, truth, 100*float64(wrong)/float64(r.Draws), stats.Median(audits))
	}
}
