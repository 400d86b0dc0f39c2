package main

import (
	"context"
	"fmt"
	"slices"

	"labeler/internal/project"
	"labeler/internal/question"
)

const acceptanceAudits = 200

var precisions = [...]float64{0.9, 0.95, 0.98}

// printAcceptance refits the export's model on each draw of audits, and scores what it accepts of the rest.
func (r *run) printAcceptance(ctx context.Context) error {
	fmt.Printf("\n| Labels, with %d audits | Promised | Exports that accept any | Exports that fall short | Mean share accepted | Lowest precision |\n|---|---|---|---|---|---|\n", acceptanceAudits)
	for _, labels := range r.Points {
		var accepting, short [len(precisions)]int
		var share, shortfall [len(precisions)]float64
		for range r.Refits {
			audits := r.trueLabels(draw(r.random, r.unlearnt(r.models[labels-1]), acceptanceAudits), question.Audit)
			model, l, err := r.refit(ctx, slices.Concat(r.trueLabels(r.chosen[:labels], question.Training), audits))
			if err != nil {
				return err
			}
			rest := r.unlearnt(model)
			audited := model.Audit(l, r.project.Sampling(), r.project.Catalog)
			predictions := audited.Predict(rest)
			for p, precision := range precisions {
				thresholds, err := audited.Thresholds(precision)
				if err != nil {
					return err
				}
				if accepted, right := r.accepted(thresholds, rest, predictions); accepted > 0 {
					accepting[p]++
					share[p], shortfall[p] = share[p]+accepted/float64(len(rest)*r.Refits), max(shortfall[p], 1-right/accepted)
					if right/accepted < precision {
						short[p]++
					}
				}
			}
		}
		for p, precision := range precisions {
			fmt.Printf("| %d | %.0f%% | %d of %d | %d | %.0f%% | %.1f%% |\n",
				labels, 100*precision, accepting[p], r.Refits, short[p], 100*share[p], 100*(1-shortfall[p]))
		}
	}
	return nil
}

func (r *run) accepted(thresholds project.Thresholds, ids []question.ImageID, predictions []question.Prediction) (accepted, right float64) {
	for i, prediction := range predictions {
		if guess, ok := prediction.For(r.question.ID); ok && !prediction.Unnameable && thresholds.Accepts(ids[i], guess) {
			accepted++
			if answer, _ := r.answer(ids[i]); answer.Class == guess.Class {
				right++
			}
		}
	}
	return accepted, right
}
