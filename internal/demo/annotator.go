package demo

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"labeler/internal/project"
	"labeler/internal/question"
)

// AnnotatorName is the person under whom the simulated labels are stored.
const AnnotatorName = "simulated annotator"

// pace is the least time between labels, so that a visitor can follow the curves.
const pace = 400 * time.Millisecond

// Annotator labels a project as a person would, from the truth about its images. It starts out stopped.
type Annotator struct {
	Survey  *Survey
	project *project.Project
	working atomic.Bool
}

// NewAnnotator returns an annotator for a project on the images that Draw made.
func NewAnnotator(project *project.Project, survey *Survey) *Annotator {
	return &Annotator{Survey: survey, project: project}
}

// Working reports whether it has been started, and has neither been stopped nor run out of images.
func (a *Annotator) Working() bool { return a.working.Load() }

// SetWorking starts it, or stops it after the label under way.
func (a *Annotator) SetWorking(working bool) { a.working.Store(working) }

// Run labels whenever it is working, until ctx ends.
func (a *Annotator) Run(ctx context.Context) {
	for ticks := time.Tick(pace); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if !a.Working() {
			continue
		}
		if err := a.labelNext(ctx); err != nil && ctx.Err() == nil {
			slog.Error("the simulated annotator has stopped", "error", err)
			a.SetWorking(false)
		}
	}
}

func (a *Annotator) labelNext(ctx context.Context) error {
	person, err := a.project.DB.EnsurePerson(ctx, AnnotatorName)
	if err != nil {
		return err
	}
	task, err := a.project.Next(ctx, person.ID, true)
	if err != nil {
		return err
	}
	if task == nil {
		if a.project.Vacancy() != project.Embedding {
			a.SetWorking(false)
		}
		return nil
	}
	lease, err := a.project.ParseLease(person.ID, task.Lease)
	if err != nil {
		return err
	}
	_, err = a.project.Submit(ctx, person.ID, lease, answer(a.project.Questions(), a.Survey.Truth[task.Image.Path]))
	return err
}

// answer suits the truth to the questions as they now are. To those that the visitor has added, it says "can't tell".
func answer(questions question.Questions, truth question.Verdict) (verdict question.Verdict) {
	if truth.Unnameable {
		return truth
	}
	for _, q := range questions {
		if questions.RulesOut(&q, verdict.Answers) {
			continue
		}
		given, known := truth.Answers.For(q.ID)
		if !known {
			given = question.Answer{Question: q.ID, CantTell: true}
		}
		verdict.Answers = append(verdict.Answers, q.Current(given))
	}
	return verdict
}
