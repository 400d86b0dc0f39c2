package main

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"labeler/internal/model"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/queue"
	"labeler/internal/sampling"
	"labeler/internal/stats"
	"labeler/internal/trainer"
)

// run is a project of one or two batches. An image's id is its row plus 1, plus the number of rows in the second batch.
type run struct {
	*bench
	random *rand.Rand
	// These are by row.
	second []bool
	draws  []float64
	truth  []question.Verdict

	queue    *queue.Queue
	purposes map[int]question.Purpose
	rounds   []sampling.Round
	// withSecond says that the second batch has joined.
	withSecond bool
}

// newRun lets the model choose its labels in the first batch.
func (b *bench) newRun(ctx context.Context, seed uint64, inSecond func(row int, random *rand.Rand) bool) (*run, error) {
	r := &run{bench: b, random: rand.New(rand.NewPCG(seed, 1)), queue: queue.New(seed), purposes: map[int]question.Purpose{}}
	r.queue.ReserveBatch(0, len(b.Items), false)
	r.queue.ReserveBatch(1, len(b.Items), false)
	r.queue.PaceAudits(new(0.0), 0)
	for row, item := range b.Items {
		r.second = append(r.second, inSecond(row, r.random))
		r.draws = append(r.draws, r.random.Float64())
		r.truth = append(r.truth, item.Truth)
		r.queue.AddTo(r.batchOf(row), r.draws[row])
		if r.second[row] {
			r.queue.SetState(row, queue.Done)
		}
	}
	selecting := trainer.New(model.Options{Seed: seed})
	inputs := trainer.Inputs{Rows: len(b.Items), Views: b.Views, Pool: b.pool, Questions: b.Questions, Reserve: trainer.ReserveOf(r.queue)}
	for range b.Chosen {
		if selecting.Need(inputs) != trainer.NoFit {
			job := selecting.Start(inputs, r.examples(), r.queue.ReservedRows())
			job.Run(ctx)
			if _, err := selecting.Finish(job); err != nil {
				return nil, err
			}
		}
		request := r.queue.Request(time.Time{}, 0)
		r.queue.Offer(request, selecting.Choose(request))
		row := r.labelNext()
		r.queue.Learnt(selecting.Learn(b.Questions, []model.Example{{Row: row, Verdict: r.truth[row]}}))
	}
	return r, nil
}

func (r *run) batchOf(row int) int {
	if r.second[row] {
		return 1
	}
	return 0
}

func (r *run) idOf(row int) question.ImageID {
	return question.ImageID(1 + row + r.batchOf(row)*len(r.Items))
}

func (r *run) rowOf(id question.ImageID) int { return int(id-1) % len(r.Items) }

// rows lists the images that have joined.
func (r *run) rows() (rows []int) {
	for row, second := range r.second {
		if !second || r.withSecond {
			rows = append(rows, row)
		}
	}
	return rows
}

// labelNext answers what the queue asks.
func (r *run) labelNext() int {
	lease, _ := r.queue.TakeAny(1, time.Time{})
	r.queue.SetState(lease.Row, queue.Done)
	r.purposes[lease.Row] = question.Training
	if lease.Kind == queue.Audit {
		r.purposes[lease.Row] = question.Audit
	}
	return lease.Row
}

// audit has the queue ask for audits only.
func (r *run) audit(n int) {
	r.queue.SetAuditsOnly(true)
	for range n {
		r.labelNext()
	}
}

// addSecond brings in the second batch, and audits it. The first is closed, so that every audit is the second's.
func (r *run) addSecond(audits int) {
	r.withSecond = true
	for row, second := range r.second {
		r.queue.SetState(row, queue.Done)
		if second {
			r.queue.SetState(row, queue.Open)
		}
	}
	r.audit(audits)
}

// fork returns a copy whose labels can differ. It must not use the queue.
func (r *run) fork() *run {
	fork := *r
	fork.purposes = maps.Clone(r.purposes)
	return &fork
}

func (r *run) examples() (examples []model.Example) {
	for _, row := range slices.Sorted(maps.Keys(r.purposes)) {
		examples = append(examples, model.Example{Row: row, Verdict: r.truth[row]})
	}
	return examples
}

// design takes, by row, each image's event, or nil.
func (r *run) design(events [][]int) sampling.Design {
	var audits []sampling.Audit
	for row, purpose := range r.purposes {
		if purpose == question.Audit {
			taught := events != nil && slices.ContainsFunc(events[row], func(frame int) bool { return r.purposes[frame] == question.Training })
			audits = append(audits, sampling.Audit{Image: r.idOf(row), Draw: r.draws[row], EventTaught: taught})
		}
	}
	slices.SortFunc(audits, func(a, b sampling.Audit) int { return cmp.Compare(a.Image, b.Image) })
	rows := question.ImageID(len(r.Items))
	return sampling.NewDesign(sampling.Batches{Later: []sampling.Batch{{First: rows + 1}}, Seen: 2 * rows}, r.rounds, audits)
}

// predict fits the model that exports use, and returns its predictions by row, with each label left out of its own.
func (r *run) predict(ctx context.Context) ([]question.Prediction, error) {
	fitted, err := model.Fit(ctx, r.pool, r.Questions, r.examples(), model.Options{PredictOnly: true})
	if err != nil {
		return nil, err
	}
	rows := make([]int, len(r.Items))
	for row := range rows {
		rows[row] = row
	}
	snapshot := fitted.Snapshot()
	predictions := snapshot.Predict(rows)
	for _, left := range snapshot.LeaveOneOut(r.question.ID) {
		predictions[left.Row] = left.Prediction
	}
	return predictions, nil
}

// calibrate corrects the predictions batch by batch, as an export does.
func (r *run) calibrate(predictions []question.Prediction, design sampling.Design) {
	var trials [2][]stats.Trial[question.ClassID]
	var misses [2][]float64
	for _, row := range r.rows() {
		guess, _ := predictions[row].For(r.question.ID)
		answer, answered := r.truth[row].Answers.For(r.question.ID)
		if batch := r.batchOf(row); design.Uniform(r.idOf(row)) && answered && !predictions[row].Unnameable {
			trial := stats.Trial[question.ClassID]{Right: guess.Class == answer.Class}
			trial.Confidence = guess.Confidence
			trials[batch] = append(trials[batch], trial)
			misses[batch] = append(misses[batch], math.Abs(guess.Value-answer.Value)/guess.SD)
		}
	}
	var byBatch []stats.Calibration
	for batch := range trials {
		if r.question.Traits().HasClasses {
			byBatch = append(byBatch, stats.CalibrateConfidence(trials[batch]))
		} else {
			byBatch = append(byBatch, stats.CalibrateSpread(misses[batch]))
		}
	}
	calibrations := project.Calibrations{Batches: design.Batches, ByQuestion: map[question.QuestionID][]stats.Calibration{r.question.ID: byBatch}}
	for row := range predictions {
		calibrations.Apply(r.Questions, r.idOf(row), &predictions[row])
	}
}
