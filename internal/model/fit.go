package model

import (
	"context"
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
)

// sharedShare is the least overlap of two sliders' labelled rows for them to share a model.
const sharedShare = 0.8

// Example is a verdict on a row of the pool.
type Example struct {
	Row     int
	Verdict question.Verdict
}

// Fit builds the models from all the examples. It is the one way to take a label
// back, to change the pool or the questions, and to choose new hyperparameters.
func Fit(ctx context.Context, pool *Pool, questions question.Questions, examples []Example, options Options) (*Models, error) {
	if err := options.Check(questions); err != nil {
		return nil, err
	}
	m := &Models{pool: pool, questions: questions, options: options.withDefaults(), limits: options.Limits.withDefaults(pool.rows), learnt: len(examples)}
	if !options.PredictOnly {
		m.working = m.newWorkingSet(examples)
	}
	m.staleAt = m.nextRebuild()
	for _, group := range groups(questions, examples) {
		recipes, err := chooseRecipes(ctx, pool, group, examples, m.options)
		if err != nil {
			return nil, err
		}
		for _, t := range tasksOf(group, recipes) {
			if err := m.add(ctx, t, t.relevant(examples)); err != nil {
				return nil, err
			}
		}
	}
	// Keeping it would keep every earlier model in memory.
	m.options.Previous = nil
	return m, nil
}

// add fits a task's model to its examples, and sets a learner on it.
func (m *Models) add(ctx context.Context, t *task, examples []Example) error {
	x := t.recipe.features(rowsOf(examples))
	form := m.formFor(t.recipe, x)
	if form.room >= 0 {
		m.staleAt = min(m.staleAt, m.learnt+form.room+1)
	}
	t.model = al.NewModel(form.process)
	if t.model.Fit(ctx, x, t.record(examples)); ctx.Err() != nil {
		return ctx.Err()
	}
	t.calibration = calibrate(t)
	m.tasks = append(m.tasks, t)
	if !m.options.PredictOnly {
		strategy := m.options.method().New(al.Goal{Classes: t.kind() == question.Classes, Power: m.options.Power})
		plan := al.Plan{Strategy: strategy, Reference: m.options.reference(), Seed: m.options.Seed, Anchors: form.summary}
		m.learners = append(m.learners, al.NewLearner(t.model, t.recipe.features(m.working.rows), plan))
	}
	return ctx.Err()
}

// groups puts sliders that were asked of nearly the same rows together. Every other question stands alone.
func groups(questions question.Questions, examples []Example) []question.Questions {
	var all []question.Questions
	for _, q := range questions {
		at := slices.IndexFunc(all, func(group question.Questions) bool {
			return q.Kind == question.Slider && group[0].Kind == question.Slider && askedAlike(q.ID, group[0].ID, examples)
		})
		if at < 0 {
			at, all = len(all), append(all, nil)
		}
		all[at] = append(all[at], q)
	}
	return all
}

func askedAlike(a, b question.QuestionID, examples []Example) bool {
	var both, either float32
	for _, e := range examples {
		hasA, hasB := e.Verdict.Covers(a), e.Verdict.Covers(b)
		both, either = both+indicator(hasA && hasB), either+indicator(hasA || hasB)
	}
	return both >= sharedShare*either
}

// tasksOf makes one task of the questions that have the same recipe.
func tasksOf(group question.Questions, recipes []*recipe) []*task {
	var tasks []*task
	for i, q := range group {
		at := slices.IndexFunc(tasks, func(t *task) bool { return t.recipe == recipes[i] })
		if at < 0 {
			at, tasks = len(tasks), append(tasks, &task{recipe: recipes[i]})
		}
		tasks[at].questions = append(tasks[at].questions, q)
	}
	return tasks
}
