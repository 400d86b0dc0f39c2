// Package report tells an admin how good the model is, when to stop, and which labels to doubt.
//
// It only watches a running project. Background loops store the selecting model's
// predictions at checkpoints and score them against the audits; requests read the
// last result. Each loop rests in proportion to its work, so labelling keeps the processor.
package report

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"labeler/internal/cores"
	"labeler/internal/db"
	"labeler/internal/likeness"
	"labeler/internal/project"
	"labeler/internal/question"
)

const (
	// minRest keeps a loop with little to do from running after every label of a busy team.
	minRest = 50 * time.Millisecond
	// measureRest is how many times longer than a measurement took that the next one waits.
	measureRest = 5
	// measuredAtOpen is the most images whose first measurement, which groups them into events, may delay the start.
	measuredAtOpen = 50_000
)

// Tracker follows one project. Its methods are safe for concurrent use.
type Tracker struct {
	Listings Listings
	Likeness *likeness.Finder

	project *project.Project
	records
	// measureOnce makes sure that there are measurements.
	measureOnce func()
	// measuring keeps an older measurement from replacing a newer one.
	measuring sync.Mutex
	// recorded is the model of the latest checkpoints, but for those of landmarks.
	recorded atomic.Pointer[project.Model]
	// remeasure wakes the measuring loop for causes that the project does not announce.
	remeasure chan struct{}
	// retargeted wakes the recorder of landmarks, which looks further ahead once there is a target.
	retargeted chan struct{}

	mistakes   memo[[]project.Suspect]
	opinions   memo[opinions]
	lookAlike  memo[[]question.ImageID]
	duplicates memo[duplicateSearch]
	// searching is full while a search for more of a class runs.
	searching chan struct{}

	// changingGoals keeps the stored goals and those in memory in the same order.
	changingGoals sync.Mutex

	// mu guards the fields below. What they hold is replaced, never changed in place.
	mu       sync.Mutex
	goals    goals
	history  map[question.QuestionID]history
	measured *measurements
	rest     []project.Rest
	// revision counts the changes to goals, measured and rest.
	revision int
	// faults holds the last failure of each loop that has not succeeded since.
	faults map[any]error
}

// Open loads what is stored of a project's progress.
func Open(ctx context.Context, project *project.Project) (*Tracker, error) {
	t := &Tracker{
		Likeness:   likeness.NewFinder(project.Catalog),
		project:    project,
		records:    records{project.ReadLedger, project.Catalog},
		history:    map[question.QuestionID]history{},
		retargeted: make(chan struct{}, 1),
		faults:     map[any]error{},
		remeasure:  make(chan struct{}, 1),
		searching:  make(chan struct{}, 1),
		// Starting from the time keeps an open page from mistaking a restart for no change.
		revision: int(time.Now().UnixMilli()),
	}
	var err error
	if t.goals, err = db.Document[goals](ctx, project.DB, goalsDocument); err != nil {
		return nil, err
	}
	checkpoints, err := project.DB.Checkpoints(ctx)
	if err != nil {
		return nil, err
	}
	t.remember(checkpoints...)
	project.SetAuditsOnly(t.goals.verifying())
	t.measureOnce = sync.OnceFunc(func() { t.measure(ctx) })
	if project.Catalog.Count() <= measuredAtOpen {
		t.measureOnce()
	}
	return t, nil
}

// Start keeps the curves current until stop is called, which must come before the project is closed.
func (t *Tracker) Start(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var loops sync.WaitGroup
	for _, loop := range []func(context.Context){(&recorder{Tracker: t}).run, (&recorder{Tracker: t, dense: true}).run, t.keepMeasuring, t.keepReplaying} {
		loops.Go(func() {
			cores.Lower(cores.Fitting)
			loop(ctx)
		})
	}
	return func() {
		cancel()
		loops.Wait()
	}
}

func (t *Tracker) keepMeasuring(ctx context.Context) {
	t.measureOnce()
	// In a large project these take a second, which the first labelling page would wait for.
	t.project.Catalog.Fields().Events()
	t.project.Catalog.Fields().Tally()
	for changed := t.project.Watch(ctx); ctx.Err() == nil; {
		start := time.Now()
		t.measure(ctx)
		pause(ctx, max(minRest, measureRest*time.Since(start)))
		select {
		case <-ctx.Done():
		case <-changed:
		case <-t.remeasure:
		}
	}
}

// CatchUp waits until the folder has been read, and the model and its figures reflect every label so far.
// It does not wait for landmarks to be placed, nor for the gaps in a curve to be filled.
func (t *Tracker) CatchUp(ctx context.Context) error {
	if err := t.project.Refresh(ctx); err != nil {
		return err
	}
	for {
		if !t.project.Status().Embedding {
			if err := t.project.AwaitModel(ctx); err != nil {
				return err
			}
			if t.recorded.Load() == t.project.Model() {
				t.measure(context.WithoutCancel(ctx))
				return nil
			}
		}
		if pause(ctx, minRest); ctx.Err() != nil {
			return ctx.Err()
		}
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// noteFault shows a loop's failure on the dashboard, until that loop clears it with nil.
func (t *Tracker) noteFault(ctx context.Context, loop any, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err == nil || ctx.Err() != nil {
		delete(t.faults, loop)
		return
	}
	if t.faults[loop] == nil {
		slog.Error("measuring progress", "error", err)
	}
	t.faults[loop] = err
}

func (t *Tracker) currentRevision() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.revision
}

func (t *Tracker) question(id question.QuestionID) (*question.Question, error) {
	if q := t.project.Questions().ByID(id); q != nil {
		return q, nil
	}
	return nil, question.Errorf(question.NotFound, "there is no question %d", id)
}
