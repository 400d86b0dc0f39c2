package report

import (
	"context"
	"sort"

	"labeler/internal/question"
	"labeler/internal/stats"
)

// State is how far a verification has come.
type State string

// The states of a verification. Exhausted means that the audit images ran out before a verdict.
const (
	Running   State = "running"
	Met             = State(stats.Met)
	NotMet          = State(stats.NotMet)
	Exhausted State = "exhausted"
	Stopped   State = "stopped"
)

// Verification tests a frozen model against a target, on audits labelled after it began.
type Verification struct {
	State    State            `json:"state" enum:"running,met,not_met,exhausted,stopped"`
	Target   float64          `json:"target"`
	Labels   int              `json:"labels" doc:"How many labels the frozen model had learnt from."`
	After    question.LabelID `json:"after" doc:"The last label stored before it began."`
	Images   int              `json:"images" doc:"How many fresh audits it has used."`
	Evidence float64          `json:"evidence" doc:"From -1, where the target is not met, to 1, where it is."`
}

// Verify freezes a question's model and has everyone label audits until there is a verdict.
// It does nothing if that is already under way.
func (t *Tracker) Verify(ctx context.Context, id question.QuestionID) error {
	if _, err := t.question(id); err != nil {
		return err
	}
	t.changingGoals.Lock()
	defer t.changingGoals.Unlock()
	current, frozen := t.currentGoals(), t.historyOf(id).latest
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
	frozen.Step = frozenStep
	if err := t.store(ctx, frozen); err != nil {
		return err
	}
	run := Verification{State: Running, Target: current.Targets[id], Labels: frozen.Labels}
	if log := t.log(); len(log) > 0 {
		run.After = log[len(log)-1].ID
	}
	return t.storeGoals(ctx, func(g *goals) { g.Verifications[id] = run })
}

// StopVerifying ends a question's verification without a verdict, if one is running.
func (t *Tracker) StopVerifying(ctx context.Context, id question.QuestionID) error {
	summary, err := t.Question(id)
	if err != nil || summary.Verification == nil {
		return err
	}
	return t.finish(ctx, id, *summary.Verification, Stopped)
}

// advance tests the fresh audits, and ends the verification on a verdict or when no audit is left.
func (t *Tracker) advance(ctx context.Context, q *question.Question, run Verification, labelled []labelledImage, waiting []question.ImageID) Verification {
	frozen := t.historyOf(q.ID).steps[frozenStep]
	fresh := labelled[sort.Search(len(labelled), func(i int) bool { return labelled[i].first > run.After }):]
	check := metricOf(q).Verify(missesOf(q, frozen, truthsOf(fresh, q.ID, question.Audit)), run.Target)
	run.Images, run.Evidence = check.Images, check.Evidence
	switch {
	case check.Verdict != stats.Undecided:
		t.noteFault(ctx, "verification", t.finish(ctx, q.ID, run, State(check.Verdict)))
	case predicted(frozen, waiting) == 0:
		t.noteFault(ctx, "verification", t.finish(ctx, q.ID, run, Exhausted))
	}
	return run
}

// finish stores how a verification ended, unless it has ended or been replaced meanwhile.
func (t *Tracker) finish(ctx context.Context, id question.QuestionID, run Verification, state State) error {
	return t.changeGoals(ctx, func(g *goals) {
		if g.Verifications[id].continuedBy(run) {
			run.State = state
			g.Verifications[id] = run
		}
	})
}

// continuedBy reports whether v is running and later is the same verification.
func (v Verification) continuedBy(later Verification) bool {
	return v.State == Running && v.After == later.After && v.Target == later.Target
}
