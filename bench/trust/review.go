package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"labeler/internal/question"
)

const (
	flippedShare = 0.05
	reviewed     = 50
)

func (r *run) printReview(ctx context.Context) error {
	fmt.Printf("\n| %.0f%% of %d chosen labels flipped | Found in the first %d | Worst run |\n|---|---|---|\n", 100*flippedShare, len(r.chosen), reviewed)
	classes, nearest := len(r.question.Classes), r.nearestClasses()
	for _, kind := range []struct {
		name string
		flip func(question.ClassID) question.ClassID
	}{
		{"to any other class", func(c question.ClassID) question.ClassID {
			return question.ClassID(1 + (int(c)+r.random.IntN(classes-1))%classes)
		}},
		{"to the most similar class", func(c question.ClassID) question.ClassID { return nearest[c] }},
	} {
		found := make([]float64, r.Refits)
		for i := range found {
			var err error
			if found[i], err = r.foundAfter(ctx, kind.flip); err != nil {
				return err
			}
		}
		fmt.Printf("| %s | %.1f%% | %.0f%% |\n", kind.name, 100*floats.Sum(found)/float64(len(found)), 100*floats.Min(found))
	}
	return nil
}

// foundAfter flips some labels, and returns the share of them that come first in the review.
func (r *run) foundAfter(ctx context.Context, flip func(question.ClassID) question.ClassID) (float64, error) {
	named := slices.DeleteFunc(slices.Clone(r.chosen), func(id question.ImageID) bool { return r.truth[id].Unnameable })
	flipped := draw(r.random, named, int(flippedShare*float64(len(r.chosen))))
	labels := r.trueLabels(r.chosen, question.Training)
	for i, label := range labels {
		if answer, _ := r.answer(label.Image); slices.Contains(flipped, label.Image) {
			labels[i].Answers = question.Answers{{Question: answer.Question, Class: flip(answer.Class)}}
		}
	}
	model, _, err := r.refit(ctx, labels)
	if err != nil {
		return 0, err
	}
	suspects, found := model.Suspects(r.question), 0.0
	for _, suspect := range suspects[:min(len(suspects), reviewed)] {
		if slices.Contains(flipped, suspect.Image) {
			found++
		}
	}
	return found / float64(len(flipped)), nil
}

// nearestClasses pairs each class with the one whose mean class token is closest in angle.
func (r *run) nearestClasses() map[question.ClassID]question.ClassID {
	features := r.project.Catalog.Features()
	view, sums := features.Views()[0], map[question.ClassID][]float64{}
	for row := range features.Len() {
		if answer, ok := r.answer(features.Image(row)); ok {
			if sums[answer.Class] == nil {
				sums[answer.Class] = make([]float64, view.Width)
			}
			for j, x := range view.Row(row) {
				sums[answer.Class][j] += float64(x)
			}
		}
	}
	nearest := map[question.ClassID]question.ClassID{}
	for class, sum := range sums {
		best := math.Inf(-1)
		for other, otherSum := range sums {
			if cosine := floats.Dot(sum, otherSum) / floats.Norm(otherSum, 2); other != class && cosine > best {
				best, nearest[class] = cosine, other
			}
		}
	}
	return nearest
}
