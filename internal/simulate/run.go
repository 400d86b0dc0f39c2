package simulate

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"labeler/internal/model"
	"labeler/internal/question"
	"labeler/internal/queue"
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
	selecting, exported *student
	audited             int
	// dense is nil where landmarks are left to the papers' one vector an image.
	dense *densePredictor
}

// student is a set of models with the examples that it has been given.
type student struct {
	options  model.Options
	examples []model.Example
	models   *model.Models
}

func (st *student) fit(ctx context.Context, s *simulation) (err error) {
	options := st.options
	if st.models != nil {
		options.Previous = st.models.Snapshot()
	}
	st.models, err = model.Fit(ctx, s.pool, s.Questions, st.examples, options)
	return err
}

func (st *student) observe(ctx context.Context, s *simulation, example model.Example) error {
	st.examples = append(st.examples, example)
	if st.models.Observe(example); st.models.Stale() {
		return st.fit(ctx, s)
	}
	return ctx.Err()
}

func (s *simulation) newRun(strategy string, division split) *run {
	r := &run{simulation: s, split: division, queue: queue.New(division.seed), labelled: make([]bool, len(s.Items))}
	r.selecting = &student{options: s.learnOptions(strategy, division.seed)}
	r.exported, r.dense = r.selecting, s.newDensePredictor(r.selecting.options)
	if s.Audits {
		r.exported = &student{options: r.selecting.options}
		r.exported.options.PredictOnly = true
		r.queue.Reserve(len(division.askable), false)
	}
	r.selecting.options.Reserved = r.queue.Reserved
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

func (r *run) students() []*student {
	if r.exported == r.selecting {
		return []*student{r.selecting}
	}
	return []*student{r.selecting, r.exported}
}

// answer labels a row with its truth.
func (r *run) answer(row int) model.Example {
	r.labelled[row] = true
	r.queue.SetState(row, queue.Done)
	return model.Example{Row: row, Verdict: r.Items[row].Truth}
}

// give labels rows before the first fit.
func (r *run) give(rows []int) {
	for _, row := range rows {
		example := r.answer(row)
		for _, st := range r.students() {
			st.examples = append(st.examples, example)
		}
	}
}

// play has the annotators answer in turn. As on the server, each gets the next
// image before the model has learnt from the label just given.
func (r *run) play(ctx context.Context) (trace, error) {
	r.give(r.askable[:r.Initial])
	for _, st := range r.students() {
		if err := st.fit(ctx, r.simulation); err != nil {
			return trace{}, err
		}
	}
	var hands []queue.Lease
	for person := range min(r.Annotators, r.Budget) {
		hands = r.take(hands, question.PersonID(person+1))
	}
	r.chooseAhead(0)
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
		return r.exported.observe(ctx, r.simulation, example)
	}
	r.queue.Learnt(1)
	for _, st := range r.students() {
		if err := st.observe(ctx, r.simulation, example); err != nil {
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
		selectable := func(_ question.QuestionID, row int) bool { return request.Selectable[row] }
		r.queue.Offer(request, r.selecting.models.Choose(request.Count, request.Held, selectable))
	}
}

// predict is where every scored answer comes from.
func (r *run) predict(rows []int) []question.Prediction {
	predictions := r.exported.models.Snapshot().Predict(rows)
	if r.dense != nil {
		r.place(rows, predictions)
	}
	return predictions
}

// score pairs the truth of rows with what an export would now say: a label where there is one, or else a prediction.
func (r *run) score(rows []int) scored {
	s := scored{truth: make([]question.Verdict, len(rows)), given: r.predict(rows)}
	for i, row := range rows {
		if s.truth[i] = r.Items[row].Truth; r.labelled[row] {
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
	s, values := r.score(r.scored), make([]float64, len(r.metrics))
	for i, m := range r.metrics {
		values[i] = m.measure(r.Questions, s)
	}
	return values
}
