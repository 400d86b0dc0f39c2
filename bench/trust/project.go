package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"labeler/internal/catalog"
	"labeler/internal/labelfile"
	"labeler/internal/ledger"
	"labeler/internal/model"
	"labeler/internal/project"
	"labeler/internal/question"
)

const annotator question.PersonID = 1

// open makes a project, without audits, over links to the images that the label file lists.
func (r *run) open(ctx context.Context, dir string) error {
	file, err := labelfile.Read(r.Labels, labelfile.ReadOptions{Asked: question.Questions{{Name: r.Question, Kind: r.Kind}}})
	if err != nil {
		return err
	}
	photos, verdicts := filepath.Join(dir, "photos"), map[string]question.Verdict{}
	for _, row := range file.Rows {
		if link := filepath.Join(photos, row.Path); r.Split == "all" || !row.Test {
			verdicts[row.Path] = row.Verdict
			if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o755), os.Symlink(filepath.Join(r.Images, row.Path), link)); err != nil {
				return err
			}
		}
	}
	r.project, err = project.Open(ctx, project.Options{
		Dir: dir, Catalog: catalog.Options{Images: photos, Features: r.Features, Seed: r.Seed}, Learn: model.Options{Seed: r.Seed},
	})
	if err != nil {
		return err
	}
	err = errors.Join(
		r.project.Catalog.Sync(ctx, nil, nil),
		r.project.ChangeQuestions(ctx, func(questions *question.Questions) error { *questions = file.Questions; return nil }),
		r.project.ChangeSettings(ctx, func(settings *question.Settings) error { settings.AuditShare = new(0.0); return nil }),
	)
	r.question, r.truth = &file.Questions[0], map[question.ImageID]question.Verdict{}
	features := r.project.Catalog.Features()
	for row := range features.Len() {
		image, _ := r.project.Catalog.Image(features.Image(row))
		r.images, r.truth[image.ID] = append(r.images, image.ID), verdicts[image.Path]
	}
	slices.Sort(r.images)
	return err
}

// label answers what the project asks, and keeps its model after each label.
func (r *run) label(ctx context.Context) error {
	running, stop := context.WithCancel(ctx)
	var group errgroup.Group
	group.Go(func() error { return r.project.Run(running) })
	for status := r.project.Status(); status.Embedding || status.Embedded < len(r.images); status = r.project.Status() {
		time.Sleep(50 * time.Millisecond)
	}
	err := r.project.AwaitModel(ctx)
	for err == nil && len(r.chosen) < slices.Max(r.Points) {
		err = r.labelNext(ctx)
		r.models = append(r.models, r.project.Model())
	}
	stop()
	return errors.Join(err, group.Wait())
}

func (r *run) labelNext(ctx context.Context) error {
	task, err := r.project.Next(ctx, annotator, true)
	if task == nil {
		return errors.Join(err, errors.New("the images ran out"))
	}
	lease, err := r.project.ParseLease(annotator, task.Lease)
	if err != nil {
		return err
	}
	r.chosen = append(r.chosen, task.Image.ID)
	_, err = r.project.Submit(ctx, annotator, lease, r.truth[task.Image.ID])
	return errors.Join(err, r.project.AwaitModel(ctx))
}

// refit returns the model that an export would use after these labels, and their ledger.
func (r *run) refit(ctx context.Context, labels []question.Label) (*project.Model, *ledger.Ledger, error) {
	l := &ledger.Ledger{}
	l.Revise(question.Questions{*r.question}, question.Settings{})
	l.Append(labels...)
	model, err := project.FitAll(ctx, l, r.project.Catalog)
	return model, l, err
}

func (r *run) trueLabels(ids []question.ImageID, purpose question.Purpose) []question.Label {
	labels := make([]question.Label, len(ids))
	for i, id := range ids {
		labels[i] = question.Label{Image: id, Person: annotator, Purpose: purpose, Verdict: r.truth[id]}
	}
	return labels
}

func (r *run) answer(id question.ImageID) (question.Answer, bool) {
	return r.truth[id].Answers.For(r.question.ID)
}

func (r *run) unlearnt(model *project.Model) []question.ImageID {
	return slices.DeleteFunc(slices.Clone(r.images), model.HasLearnt)
}
