package model

import (
	"cmp"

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
}

func (l Limits) withDefaults(rows int) Limits {
	const wholePool, partOfPool = 20_000, 12_000
	if rows <= wholePool {
		l.WorkingSet = cmp.Or(l.WorkingSet, wholePool)
	}
	return Limits{
		WorkingSet:  cmp.Or(l.WorkingSet, partOfPool),
		ExactChoice: cmp.Or(l.ExactChoice, 2048),
		ExactLabels: cmp.Or(l.ExactLabels, 8192),
	}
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
