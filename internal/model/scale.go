package model

import (
	"cmp"
	"math"

	"labeler/internal/al"
)

// Limits are the sizes at which exact work gives way to approximations. A zero stands for the default.
type Limits struct {
	// WorkingSet is the most candidates that are scored.
	WorkingSet int
	// ExactChoice is the most labels for which candidates' covariances are exact.
	// Beyond it, they come from a summary on half as many anchors.
	ExactChoice int
	// ExactLabels is the most labels for which predictions are exact.
	// Beyond it, the earliest labels are summarised on three eighths as many anchors.
	ExactLabels int
	// OneLearner has only the task whose turn it is keep track of the candidates.
	OneLearner bool
}

const (
	// A pool of up to wholePool rows is scored whole, and a larger one partOfPool at a time.
	wholePool  = 20_000
	partOfPool = 12_000
	// Each task's learner takes about 10 kB a candidate. Up to fewTasks share sharedCandidates between them.
	fewTasks         = 4
	sharedCandidates = 40_000
	// More tasks keep a learner each only for a small pool. Otherwise they hand on one, over so few candidates that it is quickly made.
	fewCandidates = 6000

	exactChoice = 2048
	exactLabels = 8192
)

func (l Limits) withDefaults(rows, tasks int) Limits {
	candidates := partOfPool
	if rows <= wholePool {
		candidates = wholePool
	}
	labels := exactLabels
	if tasks <= fewTasks {
		candidates = min(candidates, sharedCandidates/max(tasks, 1))
	} else {
		candidates = fewCandidates
		l.OneLearner = l.OneLearner || tasks*rows > wholePool
		// A process grows with the square of its exact labels.
		labels = int(exactLabels * math.Sqrt(fewTasks/float64(tasks)))
	}
	l.WorkingSet = cmp.Or(l.WorkingSet, candidates)
	l.ExactChoice = cmp.Or(l.ExactChoice, exactChoice)
	l.ExactLabels = cmp.Or(l.ExactLabels, labels)
	return l
}

// forCodes makes up for the thousand outputs that each candidate and each label then has.
func (l Limits) forCodes() Limits {
	l.WorkingSet = min(l.WorkingSet, fewCandidates)
	l.ExactLabels = min(l.ExactLabels, exactLabels*3/4)
	return l
}

// form is the cheapest way to learn from so many labels.
type form struct {
	process al.Process
	// summary is al.Plan.Anchors.
	summary int
	// room is the number of further labels for which that holds, or -1 for any.
	room int
}

// formFor takes the features of the labelled images.
func (m *Online) formFor(r *recipe, labelled al.Matrix) form {
	n := labelled.Rows
	limits := m.limits
	if linear, ok := r.kernel.(al.Linear); ok {
		room := min(limits.ExactChoice, labelled.Cols) - n
		if room < 0 || m.options.Model == "lsr" {
			return form{process: al.NewLSR(linear, r.noise, labelled.Cols), room: -1}
		}
		return form{process: al.NewExact(linear, r.noise), room: room}
	}
	f := form{process: al.NewBounded(r.kernel, r.noise, limits.ExactLabels, limits.ExactLabels*3/8), room: limits.ExactChoice - n}
	if f.room < 0 {
		f.summary = limits.ExactChoice / 2
		f.room = limits.ExactChoice
	}
	return f
}
