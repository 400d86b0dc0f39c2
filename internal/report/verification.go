package report

import (
	"context"
	"slices"
	"sort"

	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// State is how far a verification has come.
type State string

// The states of a verification. Exhausted means that the audit images ran out before
// a verdict, and Outdated that what it judged has changed since.
const (
	Running   State = "running"
	Met             = State(stats.Met)
	NotMet          = State(stats.NotMet)
	Exhausted State = "exhausted"
	Stopped   State = "stopped"
	Outdated  State = "outdated"
)

// Verification tests a frozen model against a target, on audits labelled after it began.
type Verification struct {
	State    State            `json:"state" enum:"running,met,not_met,exhausted,stopped,outdated"`
	Changed  Change           `json:"changed,omitempty" enum:"images,question,labels" doc:"What has made it outdated."`
	Target   float64          `json:"target"`
	Labels   int              `json:"labels" doc:"How many labels the frozen model had learnt from."`
	After    question.LabelID `json:"after" doc:"The last label stored before it began."`
	Images   int              `json:"images" doc:"How many fresh audits it has used."`
	Evidence float64          `json:"evidence" doc:"From -1, where the target is not met, to 1, where it is."`
	LeftOut  []int            `json:"left_out,omitempty" doc:"The batches that it does not cover, since they had no audit images left."`
	Basis    *Basis           `json:"basis,omitempty" hidden:"true"`
}

// sample is the audits at one moment, answered and waiting.
type sample struct {
	population
	labelled []labelledImage
	waiting  []question.ImageID
}

// Verify freezes a question's model and has everyone label audits until there is a verdict.
// It does nothing if that is already under way.
func (t *Tracker) Verify(ctx context.Context, id question.QuestionID) error {
	q, err := t.question(id)
	if err != nil {
		return err
	}
	t.changingGoals.Lock()
	defer t.changingGoals.Unlock()
	current := t.currentGoals()
	frozen := t.historyOf(id).latest
	waiting := t.project.ReservedImages()
	switch {
	case current.Verifications[id].State == Running:
		return nil
	case current.Targets[id] == 0:
		return question.Errorf(question.Conflict, "set a target error first")
	case frozen.Labels == 0:
		return question.Errorf(question.Conflict, "there is no model to verify yet")
	case len(waiting) == 0:
		return question.Errorf(question.Conflict, "every audit image has been labelled, so none is left to verify with")
	case 2*predicted(frozen, waiting) < min(len(waiting), maxDense):
		return question.Errorf(question.Conflict, "the model is still predicting the audit images; try again in a minute")
	}
	run := Verification{State: Running, Target: current.Targets[id], Labels: frozen.Labels, After: t.lastLabel(), Basis: &Basis{}}
	labelled := t.labelled()
	images := t.populationOf(t.project.Batches(), labelled)
	if run.LeftOut, err = leftOut(images.results(q, frozen, images.truths(labelled, id, question.Audit)), run.Target); err != nil {
		return err
	}
	run.Basis.Taught = hashAnswers(labelled, id, question.Training, 0, run.After)
	t.countImages(run.Basis)
	frozen.Step = frozenStep
	if err := t.store(ctx, frozen); err != nil {
		return err
	}
	return t.storeGoals(ctx, func(g *goals) { g.Verifications[id] = run })
}

// leftOut lists the batches that can supply no fresh audits, or says why the others cannot be verified without them.
func leftOut(batches []BatchResult, target float64) (numbers []int, _ error) {
	if len(batches) == 1 {
		return nil, nil
	}
	if unlabelledShare(batches, func(b BatchResult) bool { return !b.Checked }) > minorShare {
		return nil, question.Errorf(question.Conflict, "a batch has not been checked yet; label its audits first")
	}
	for _, batch := range batches {
		if !runOut(batch.Batch) {
			continue
		}
		if batch.Error != nil && batch.Error.Value > target {
			return nil, question.Errorf(question.Conflict, "batch %d falls short of the target and has no audit images left; label the rest of it first", batch.Number)
		}
		numbers = append(numbers, batch.Number)
	}
	return numbers, nil
}

func runOut(batch project.Batch) bool { return batch.Unlabelled > 0 && batch.Waiting == 0 }

func (t *Tracker) lastLabel() question.LabelID {
	if log := t.log(); len(log) > 0 {
		return log[len(log)-1].ID
	}
	return 0
}

// StopVerifying ends a question's verification without a verdict, if one is running.
func (t *Tracker) StopVerifying(ctx context.Context, id question.QuestionID) error {
	summary, err := t.Question(id)
	if err != nil || summary.Verification == nil {
		return err
	}
	run := *summary.Verification
	run.State = Stopped
	return t.finish(ctx, id, run)
}

// follow advances a running verification, and checks that a verdict still holds.
func (t *Tracker) follow(ctx context.Context, q *question.Question, run Verification, audits sample) Verification {
	if run.State == Running {
		if run = t.advance(q, run, audits); run.State != Running {
			t.noteFault(ctx, "verification", t.finish(ctx, q.ID, run))
		}
	}
	if run.State == Met || run.State == NotMet {
		if run.Changed = t.changeSince(q, run, audits.labelled); run.Changed != "" {
			run.State = Outdated
		}
	}
	return run
}

// advance tests the fresh audits. It ends on a verdict, on other images, or when a batch has no audit left.
func (t *Tracker) advance(q *question.Question, run Verification, audits sample) Verification {
	if run.Basis == nil || t.imagesChanged(run.Basis) {
		run.State = Outdated
		run.Changed = ImagesChanged
		return run
	}
	frozen := t.historyOf(q.ID).steps[frozenStep]
	labelled := audits.labelled
	fresh := labelled[sort.Search(len(labelled), func(i int) bool { return labelled[i].first > run.After }):]
	var misses []stats.Misses
	for _, image := range samplesOf(q, frozen, audits.truths(fresh, q.ID, question.Audit)) {
		misses = append(misses, image.Misses)
	}
	check := metricOf(q).Verify(misses, run.Target)
	run.Images = check.Images
	run.Evidence = check.Evidence
	lost := slices.ContainsFunc(audits.batches, func(b project.Batch) bool { return runOut(b) && !slices.Contains(run.LeftOut, b.Number) })
	switch {
	case check.Verdict != stats.Undecided:
		run.State = State(check.Verdict)
		basis := *run.Basis
		basis.Through = fresh[len(fresh)-1].first
		basis.Question = hashQuestion(q)
		basis.Tested = hashAnswers(labelled, q.ID, question.Audit, run.After, basis.Through)
		t.countImages(&basis)
		run.Basis = &basis
	case t.project.Status().Embedding:
		// More audit images may be on their way.
	case lost || predicted(frozen, audits.waiting) == 0:
		run.State = Exhausted
	}
	return run
}

// finish stores how a verification ended, unless it has ended or been replaced meanwhile.
func (t *Tracker) finish(ctx context.Context, id question.QuestionID, ended Verification) error {
	return t.changeGoals(ctx, func(g *goals) {
		if stored := g.Verifications[id]; stored.State == Running && stored.sameRun(ended) {
			g.Verifications[id] = ended
		}
	})
}

func (v Verification) sameRun(other Verification) bool {
	return v.After == other.After && v.Target == other.Target
}

// asMeasured returns a stored verification with what has been measured of it since.
func (v Verification) asMeasured(measured Verification) *Verification {
	goesOn := v.State == Running && measured.State == Running
	outdated := (v.State == Met || v.State == NotMet) && measured.State == Outdated
	if v.sameRun(measured) && (goesOn || outdated) {
		v = measured
	}
	v.Basis = nil
	return &v
}
