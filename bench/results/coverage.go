package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"

	"labeler/internal/question"
	"labeler/internal/results"
	"labeler/internal/sampling"
)

const (
	// secondShare of the images are held back as a second batch, which gets the audits that check one.
	secondShare  = 0.3
	secondAudits = 40
	// In the second batch a slider reads so much higher, or every third class is really the next.
	sliderGrowth = 1.3
)

func (b *bench) printCoverage(ctx context.Context) error {
	peer := io.Discard
	if b.Peer != "" {
		file, err := os.Create(b.Peer)
		if err != nil {
			return err
		}
		defer file.Close()
		peer = file
	}
	var board scoreboard
	for seed := range uint64(b.Runs) {
		r, err := b.newRun(ctx, seed, func(_ int, random *rand.Rand) bool { return random.Float64() < secondShare })
		if err != nil {
			return err
		}
		r.audit(b.Audits)
		if err := r.play(ctx, &board, json.NewEncoder(peer)); err != nil {
			return err
		}
	}
	board.print()
	return nil
}

// play scores the run as it is, after narrowing, with events labelled whole, and with a second batch.
func (r *run) play(ctx context.Context, board *scoreboard, peer *json.Encoder) error {
	plain, err := r.score(ctx, board, "One batch", nil)
	if err != nil {
		return err
	}
	if err := peer.Encode(r.forPeer(plain)); err != nil {
		return err
	}
	if err := r.fork().narrow(ctx, board, plain); err != nil {
		return err
	}
	if r.Burst > 0 {
		if err := r.fork().labelEvents(ctx, board); err != nil {
			return err
		}
	}
	r.spoilSecond()
	r.addSecond(secondAudits)
	_, err = r.score(ctx, board, "A bad new batch", nil)
	return err
}

// study is a run's survey, with all its images in one group.
type study struct {
	survey      *results.Survey
	design      sampling.Design
	all         results.Grouping
	estimates   results.Estimates
	predictions []question.Prediction
}

// score estimates in all and by group, and per event if there are events.
func (r *run) score(ctx context.Context, board *scoreboard, name string, events [][]int) (s study, err error) {
	if s.predictions, err = r.predict(ctx); err != nil {
		return s, err
	}
	s.design = r.design(events)
	r.calibrate(s.predictions, s.design)
	rows := r.rows()
	s.survey = results.NewSurvey(r.question, len(rows))
	s.all = results.Grouping{Groups: 1, GroupOf: make([]int32, len(rows))}
	grouped := results.Grouping{Groups: int(slices.Max(r.groupOf)) + 1}
	perEvent := s.all
	for position, row := range rows {
		purpose, known := r.purposes[row]
		s.survey.Add(results.Observation{
			Image: r.idOf(row), Draw: r.draws[row], Label: r.truth[row], Known: known, Audit: purpose == question.Audit, Prediction: s.predictions[row],
		})
		grouped.GroupOf = append(grouped.GroupOf, r.groupOf[row])
		if events != nil && row == events[row][0] {
			perEvent.Events = append(perEvent.Events, nil)
		}
		if last := len(perEvent.Events) - 1; events != nil {
			perEvent.Events[last] = append(perEvent.Events[last], int32(position))
		}
	}
	s.estimates = s.survey.Estimate(s.design, s.all)
	board.add(name+", in all", r, s.all, s.estimates)
	board.add(name+", by group", r, grouped, s.survey.Estimate(s.design, grouped))
	if events != nil {
		board.add(name+", per event", r, perEvent, s.survey.Estimate(s.design, perEvent))
	}
	return s, nil
}

// narrow halves the interval of a random class, or of the mean.
func (r *run) narrow(ctx context.Context, board *scoreboard, before study) error {
	outcome := r.random.IntN(len(before.estimates[0]))
	wanted := before.estimates[0][outcome].Width() / 2
	plan := before.survey.Narrow(before.design, before.all, results.Target{Outcome: outcome}, wanted)
	r.rounds = []sampling.Round{plan.Round}
	for _, pick := range plan.Round.Picks {
		r.purposes[r.rowOf(pick.Image)] = question.Audit
	}
	after, err := r.score(ctx, board, "After narrowing", nil)
	if err != nil {
		return err
	}
	narrowed := after.estimates[0][outcome]
	board.addNarrowing(narrowed, r.truths(after.all)[0][outcome], wanted, plan.Audits)
	return nil
}

// labelEvents labels, with each chosen image, the rest of its event that is not kept for audits.
func (r *run) labelEvents(ctx context.Context, board *scoreboard) error {
	members := map[int][]int{}
	for _, row := range r.rows() {
		members[row/r.Burst] = append(members[row/r.Burst], row)
	}
	events := make([][]int, len(r.Items))
	for _, row := range r.rows() {
		events[row] = members[row/r.Burst]
		if slices.ContainsFunc(events[row], func(frame int) bool { return r.purposes[frame] == question.Training }) && !r.queue.Reserved(row) {
			r.purposes[row] = question.Training
		}
	}
	_, err := r.score(ctx, board, "Labelled by event", events)
	return err
}

// spoilSecond changes the truth in the second batch, so that the model is wrong there and sure of it.
func (r *run) spoilSecond() {
	classes := question.ClassID(len(r.question.Classes))
	for row, second := range r.second {
		answer, answered := r.truth[row].Answers.For(r.question.ID)
		if !second || !answered {
			continue
		}
		answer.Value = min(r.question.Max, sliderGrowth*answer.Value)
		if answer.Class%3 == 1 {
			answer.Class = answer.Class%classes + 1
		}
		r.truth[row] = question.Verdict{Answers: question.Answers{answer}}
	}
}

// peerOutcome is one class or slider of a run, as ppi-python takes it.
type peerOutcome struct {
	// Labels and Guesses are the audits', and Rest the guesses for the unlabelled images.
	Labels  []float64 `json:"labels"`
	Guesses []float32 `json:"guesses"`
	Rest    []float32 `json:"rest"`
	// The rest are totals over the images.
	Known float64 `json:"known"`
	Truth float64 `json:"truth"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

func (r *run) forPeer(s study) (outcomes []peerOutcome) {
	for outcome, band := range s.estimates[0] {
		if r.question.Traits().HasRange {
			band = band.Times(float64(len(s.all.GroupOf)))
		}
		o := peerOutcome{Low: band.Low, High: band.High}
		for _, row := range r.rows() {
			guess, _ := s.predictions[row].For(r.question.ID)
			guessed := float32(guess.Value + guess.Chance(question.ClassID(outcome+1)))
			value := r.valueOf(row, outcome)
			o.Truth += value
			switch r.purposes[row] {
			case question.Audit:
				o.Labels = append(o.Labels, value)
				o.Guesses = append(o.Guesses, guessed)
				o.Known += value
			case question.Training:
				o.Known += value
			default:
				o.Rest = append(o.Rest, guessed)
			}
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}

// valueOf is a slider's true value, or 1 if the image has the class.
func (r *run) valueOf(row, outcome int) float64 {
	answer, _ := r.truth[row].Answers.For(r.question.ID)
	if answer.Class == question.ClassID(outcome+1) {
		return 1
	}
	return answer.Value
}

// truths returns, by group, the true count of each class or the true mean.
func (r *run) truths(grouping results.Grouping) [][]float64 {
	rows := r.rows()
	units := grouping.Events
	for position := 0; grouping.Events == nil && position < len(rows); position++ {
		units = append(units, []int32{int32(position)})
	}
	truths := make([][]float64, grouping.Groups)
	sizes := make([]float64, grouping.Groups)
	for group := range truths {
		truths[group] = make([]float64, max(1, len(r.question.Classes)))
	}
	for _, unit := range units {
		group := grouping.GroupOf[unit[0]]
		sizes[group]++
		for outcome := range truths[group] {
			var sum float64
			for _, position := range unit {
				sum += r.valueOf(rows[position], outcome)
			}
			if r.question.Traits().HasRange {
				truths[group][outcome] += sum / float64(len(unit))
			} else {
				truths[group][outcome] += min(sum, 1)
			}
		}
	}
	for group := 0; r.question.Traits().HasRange && group < len(truths); group++ {
		truths[group][0] /= sizes[group]
	}
	return truths
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
