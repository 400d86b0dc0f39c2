package model

import (
	"context"
	"math"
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
	options = options.withDefaults()
	plans, err := planTasks(ctx, pool, questions, examples, options)
	if err != nil {
		return nil, err
	}
	m := &Online{
		pool:      pool,
		questions: questions,
		options:   options,
		limits:    options.Limits.withDefaults(pool.rows, len(plans)),
		taught:    history{latest: make([]int32, pool.rows)},
		staleAt:   math.MaxInt,
	}
	for _, e := range examples {
		m.taught.add(e)
	}
	for _, plan := range plans {
		if err := m.addTask(ctx, plan, examples); err != nil {
			return nil, err
		}
	}
	m.staleAt = min(m.staleAt, m.nextFit())
	if !options.PredictOnly {
		m.working = m.newWorkingSet()
		m.prepareLearners(ctx)
	}
	// Keeping it would keep every earlier model in memory.
	m.options.Previous = nil
	return m, ctx.Err()
}

// taskPlan is the questions that will share a task, and their prior.
type taskPlan struct {
	questions question.Questions
	recipe    *recipe
}

func planTasks(ctx context.Context, pool *Pool, questions question.Questions, examples []Example, o Options) (plans []taskPlan, _ error) {
	for _, group := range groups(questions, examples) {
		recipes, err := chooseRecipes(ctx, pool, group, examples, o)
		if err != nil {
			return nil, err
		}
		for i, r := range recipes {
			if slices.Index(recipes, r) == i {
				plans = append(plans, taskPlan{sharing(group, recipes, r), r})
			}
		}
	}
	return plans, nil
}

// addTask fits a process to the examples for some questions.
func (m *Online) addTask(ctx context.Context, plan taskPlan, examples []Example) error {
	r := plan.recipe
	kind := plan.questions[0].Kind
	if m.options.Strategy == Auto && needsCodes(&plan.questions[0], examples) {
		kind = codedClasses
		m.limits = m.limits.forCodes()
	}
	t := newTask(kind, plan.questions, r.features)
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
	m.learners = append(m.learners, learner{anchors: form.summary})
	return nil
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
