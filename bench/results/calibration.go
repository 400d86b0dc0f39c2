package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"labeler/internal/question"
)

// A confidence within nearNinety of 0.9 counts as a stated 90%, and so does a slider's interval of z90 standard deviations.
const (
	nearNinety = 0.05
	z90        = 1.6449
)

// printCalibration says how often the unlabelled images' answers are right at a stated 90%, in each batch.
func (b *bench) printCalibration(ctx context.Context) error {
	var before, after, within [2][]float64
	for seed := range uint64(b.Runs) {
		r, err := b.newRun(ctx, seed, func(row int, _ *rand.Rand) bool { return b.Items[row].Test })
		if err != nil {
			return err
		}
		r.audit(b.Audits)
		r.addSecond(b.Audits)
		predictions, err := r.predict(ctx)
		if err != nil {
			return err
		}
		for batch := range before {
			before[batch] = append(before[batch], r.rightAtNinety(predictions, batch)...)
		}
		r.calibrate(predictions, r.design(nil))
		for batch := range after {
			right := r.rightAtNinety(predictions, batch)
			after[batch] = append(after[batch], right...)
			within[batch] = append(within[batch], indicator(math.Abs(stat.Mean(right, nil)-0.9) <= 0.04))
		}
	}
	fmt.Println("| Batch | Right at a stated 90%, uncalibrated | Calibrated | Runs within 86 to 94% |\n|---|--:|--:|--:|")
	for batch, name := range []string{"Pool", "Test split"} {
		fmt.Printf("| %s | %s | %s | %s |\n", name, percent(stat.Mean(before[batch], nil)), percent(stat.Mean(after[batch], nil)), percent(stat.Mean(within[batch], nil)))
	}
	return nil
}

func (r *run) rightAtNinety(predictions []question.Prediction, batch int) (right []float64) {
	for row, prediction := range predictions {
		guess, _ := prediction.For(r.question.ID)
		answer, answered := r.truth[row].Answers.For(r.question.ID)
		switch {
		case r.purposes[row] != "" || r.batchOf(row) != batch || !answered || prediction.Unnameable:
		case r.question.Traits().HasRange:
			right = append(right, indicator(math.Abs(guess.Value-answer.Value) <= z90*guess.SD))
		case math.Abs(guess.Confidence-0.9) <= nearNinety:
			right = append(right, indicator(guess.Class == answer.Class))
		}
	}
	return right
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
