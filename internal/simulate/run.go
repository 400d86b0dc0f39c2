package simulate

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"labeler/internal/model"
	"labeler/internal/question"
	"labeler/internal/queue"
	"labeler/internal/trainer"
)

// never is the time throughout a run: no lease expires.
var never time.Time

// run is one strategy on one split.
type run struct {
	*simulation
	split
	queue    *queue.Queue
	labelled []bool
	// selecting chooses the images. exported also learns from audits, as a project's export does, and is scored.
	selecting, exported *trainer.Trainer
	// examples lists what each trainer has been given.
	examples map[*trainer.Trainer][]model.Example
	audited  int
	// dense is nil where landmarks are left to the papers' one vector an image.
	dense *densePredictor
}

func (s *simulation) newRun(strategy string, division split) *run {
	options := s.learnOptions(strategy, division.seed)
	r := &run{
		simulation: s,
		split:      division,
		queue:      queue.New(division.seed),
		labelled:   make([]bool, len(s.Items)),
		selecting:  trainer.New(options),
		examples:   map[*trainer.Trainer][]model.Example{},
		dense:      s.newDensePredictor(options),
	}
	r.exported = r.selecting
	if s.Audits {
		options.PredictOnly = true
		r.exported = trainer.New(options)
		r.queue.Reserve(len(division.askable), false)
	}
	random := rand.New(rand.NewPCG(division.seed, 2))
	for row := range s.Items {
		r.queue.Add(random.Float64())
		r.queue.SetState(row, queue.Done)
	}
	for _, row := range division.askable {
		r.queue.SetState(row, queue.Open)
	}
	return r
}

func (r *run) trainers() []*trainer.Trainer {
	return slices.Compact([]*trainer.Trainer{r.selecting, r.exported})
}

// teach gives a trainer some examples. Any fit that it then calls for takes no time: no label comes meanwhile.
func (r *run) teach(ctx context.Context, t *trainer.Trainer, examples ...model.Example) error {
	r.examples[t] = append(r.examples[t], examples...)
	t.Learn(r.Questions, examples)
	inputs := trainer.Inputs{Rows: len(r.Items), Views: r.Views, Pool: r.pool, Questions: r.Questions, Reserve: trainer.ReserveOf(r.queue)}
	if t.Need(inputs) == trainer.NoFit {
		return ctx.Err()
	}
	job := t.Start(inputs, r.examples[t], r.queue.ReservedRows())
	job.Run(ctx)
	_, err := t.Finish(job)
	return err
}

// answer labels a row with its truth.
func (r *run) answer(row int) model.Example {
	r.labelled[row] = true
	r.queue.SetState(row, queue.Done)
	return model.Example{Row: row, Verdict: r.Items[row].Truth}
}

// answerAll labels rows that no strategy chose.
func (r *run) answerAll(rows []int) []model.Example {
	examples := make([]model.Example, len(rows))
	for i, row := range rows {
		examples[i] = r.answer(row)
	}
	return examples
}

// play has the annotators answer in turn. As on the server, each gets the next
// image before the model has learnt from the label just given.
func (r *run) play(ctx context.Context) (trace, error) {
	initial := r.answerAll(r.askable[:r.Initial])
	for _, t := range r.trainers() {
		if err := r.teach(ctx, t, initial...); err != nil {
			return trace{}, err
		}
	}
	var hands []queue.Lease
	for person := range min(r.Annotators, r.Budget) {
		hands = r.take(hands, question.PersonID(person+1))
	}
	r.chooseAhead(0)
	if err := r.refitDense(ctx); err != nil {
		return trace{}, err
	}
	recorder := r.newRecorder()
	for range r.Budget {
		lease := hands[0]
		example := r.answer(lease.Row)
		hands = r.take(hands[1:], lease.Person)
		if err := errors.Join(r.learn(ctx, lease, example), r.refitDense(ctx)); err != nil {
			return trace{}, err
		}
		r.chooseAhead(0)
		recorder.record(example.Verdict)
		if r.queries++; r.Progress != nil {
			r.Progress(r.queries, r.Budget*r.Repeats*len(r.Strategies))
		}
	}
	return recorder.finish(), r.denseError()
}

func (r *run) learn(ctx context.Context, lease queue.Lease, example model.Example) error {
	if lease.Kind == queue.Audit {
		r.audited++
		r.queue.PaceAudits(nil, r.audited)
		return r.teach(ctx, r.exported, example)
	}
	r.queue.Learnt(1)
	for _, t := range r.trainers() {
		if err := r.teach(ctx, t, example); err != nil {
			return err
		}
	}
	return nil
}

// take adds the person's next lease to hands, if any image is left.
func (r *run) take(hands []queue.Lease, person question.PersonID) []queue.Lease {
	lease, outcome := r.queue.Take(person, never)
	if outcome == queue.Choosing {
		r.chooseAhead(1)
		lease, outcome = r.queue.TakeAny(person, never)
	}
	if outcome != queue.Granted {
		return hands
	}
	return append(hands, lease)
}

func (r *run) chooseAhead(waiting int) {
	if request := r.queue.Request(never, waiting); request.Count > 0 {
		r.queue.Offer(request, r.selecting.Choose(request))
	}
}

// predict is where every scored answer comes from.
func (r *run) predict(rows []int) []question.Prediction {
	predictions := r.exported.Snapshot().Predict(rows)
	if r.dense != nil {
		r.place(rows, predictions)
	}
	return predictions
}

// score pairs the truth of rows with what an export would now say: a label where there is one, or else a prediction.
func (r *run) score(rows []int) scored {
	s := scored{truth: make([]question.Verdict, len(rows)), given: r.predict(rows), frame: r.Items[0].Image}
	for i, row := range rows {
		s.truth[i] = r.Items[row].Truth
		if r.labelled[row] {
			s.given[i] = question.Prediction{Unnameable: s.truth[i].Unnameable}
			for _, answer := range s.truth[i].Answers {
				s.given[i].Guesses = append(s.given[i].Guesses, question.Guess{Answer: answer})
			}
		}
	}
	return s
}

// errors returns the value of each metric.
func (r *run) errors() []float64 {
	s := r.score(r.scored)
	values := make([]float64, len(r.metrics))
	for i, m := range r.metrics {
		values[i] = m.measure(r.Questions, s)
	}
	return values
}
