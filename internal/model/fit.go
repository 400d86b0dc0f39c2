package model

import (
	"context"
	"slices"

	"labeler/internal/al"
	"labeler/internal/question"
)

// sharedShare is the least overlap of two questions' labelled rows for them to share a task.
const sharedShare = 0.8

// Fit learns from all the examples, at most one a row. It is the one way to take a label
// back, to change the pool or the questions, and to choose new hyperparameters.
func Fit(ctx context.Context, pool *Pool, questions question.Questions, examples []Example, options Options) (*Online, error) {
	if err := options.Check(questions); err != nil {
		return nil, err
	}
	m := &Online{
		pool:      pool,
		questions: questions,
		options:   options.withDefaults(),
		limits:    options.Limits.withDefaults(pool.rows),
		taught:    history{latest: make([]int32, pool.rows)},
	}
	for _, e := range examples {
		m.taught.add(e)
	}
	if !options.PredictOnly {
		m.working = m.newWorkingSet()
	}
	m.staleAt = m.nextFit()
	for _, group := range groups(questions, examples) {
		recipes, err := chooseRecipes(ctx, pool, group, examples, m.options)
		if err != nil {
			return nil, err
		}
		for i, r := range recipes {
			if slices.Index(recipes, r) < i {
				continue
			}
			if err := m.addTask(ctx, sharing(group, recipes, r), r, examples); err != nil {
				return nil, err
			}
		}
	}
	// Keeping it would keep every earlier model in memory.
	m.options.Previous = nil
	return m, nil
}

// addTask fits a process to the examples for some questions, and sets a learner on it.
func (m *Online) addTask(ctx context.Context, questions question.Questions, r *recipe, examples []Example) error {
	t := newTask(questions, r.features)
	examples = t.relevant(m.withRefusals(examples))
	if m.options.readsNames() {
		t.readNames(ctx, m.pool)
		t.weighNames(m.pool, r, examples)
	}
	labelled := m.pool.batch(rowsOf(examples))
	x := t.features.of(labelled)
	form := m.formFor(r, x)
	if form.room >= 0 {
		m.staleAt = min(m.staleAt, m.learnt()+form.room+1)
	}
	t.process = al.NewModel(form.process)
	t.process.Fit(ctx, x, t.record(examples, labelled))
	if err := ctx.Err(); err != nil {
		return err
	}
	t.calibrate()
	m.tasks = append(m.tasks, t)
	if !m.options.PredictOnly {
		goal := t.kind().goal
		goal.Power = m.options.Power
		plan := al.Plan{Strategy: m.options.method().New(goal), Reference: m.options.reference(), Seed: m.options.Seed, Anchors: form.summary}
		candidates := m.pool.batch(m.working.rows)
		plan.Prior = t.priorMean(candidates)
		if t.names != nil {
			plan.Unseen = t.unseen
		}
		m.learners = append(m.learners, al.NewLearner(t.process, t.features.of(candidates), plan))
	}
	return ctx.Err()
}

// groups puts together the questions of a kind that can share a head, if they were asked of nearly the same rows.
func groups(questions question.Questions, examples []Example) []question.Questions {
	var all []question.Questions
	for _, q := range questions {
		at := slices.IndexFunc(all, func(group question.Questions) bool {
			return headKinds[q.Kind].shared && group[0].Kind == q.Kind && askedAlike(q.ID, group[0].ID, examples)
		})
		if at < 0 {
			all = append(all, question.Questions{q})
		} else {
			all[at] = append(all[at], q)
		}
	}
	return all
}

func askedAlike(a, b question.QuestionID, examples []Example) bool {
	var both, either float32
	for _, e := range examples {
		hasA := e.Verdict.Covers(a)
		hasB := e.Verdict.Covers(b)
		both += indicator(hasA && hasB)
		either += indicator(hasA || hasB)
	}
	return both >= sharedShare*either
}

// sharing returns the questions of a group whose recipe is r.
func sharing(group question.Questions, recipes []*recipe, r *recipe) (questions question.Questions) {
	for i, q := range group {
		if recipes[i] == r {
			questions = append(questions, q)
		}
	}
	return questions
}
