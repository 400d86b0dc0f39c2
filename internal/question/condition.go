package question

import "slices"

// Condition makes a question depend on the answer to another, which must have classes or tags.
type Condition struct {
	Question QuestionID `json:"question,omitempty" doc:"The question that it depends on."`
	Classes  []ClassID  `json:"classes,omitempty" maxItems:"10000" doc:"It is asked if the answer gives one of these."`
	Not      bool       `json:"not,omitempty" doc:"It is asked if the answer gives none of them, or is \"can't tell\"."`
}

// holds reports whether an answer to the question that the condition is about meets it.
func (c *Condition) holds(about *Question, a Answer) bool {
	given := about.Current(a).Classes()
	listed := slices.ContainsFunc(c.Classes, func(id ClassID) bool { return slices.Contains(given, about.Resolve(id)) })
	return listed != c.Not
}

// RulesOut reports whether answers show that a question does not apply: they fail its condition, or that of
// a question on which it depends. While those are unanswered, nothing is ruled out.
func (qs Questions) RulesOut(q *Question, answers Answers) bool {
	for q.OnlyIf != nil {
		about := qs.ByID(q.OnlyIf.Question)
		if about == nil {
			return false
		}
		if answer, answered := answers.For(about.ID); answered && !q.OnlyIf.holds(about, answer) {
			return true
		}
		q = about
	}
	return false
}

// Applies reports whether answers show that a question applies. One without a condition always does.
func (qs Questions) Applies(q *Question, answers Answers) bool {
	if q.OnlyIf == nil {
		return true
	}
	_, answered := answers.For(q.OnlyIf.Question)
	return answered && !qs.RulesOut(q, answers)
}

// Conditional reports whether any of the questions has a condition.
func (qs Questions) Conditional() bool {
	return slices.ContainsFunc(qs, func(q Question) bool { return q.OnlyIf != nil })
}

// RuledOut lists the questions that answers rule out.
func (qs Questions) RuledOut(answers Answers) (ids []QuestionID) {
	for i := range qs {
		if qs.RulesOut(&qs[i], answers) {
			ids = append(ids, qs[i].ID)
		}
	}
	return ids
}

// Applicable returns a prediction without its guesses at the questions that do not apply,
// going by the answers that people gave and, where they gave none, by its own.
func (qs Questions) Applicable(p Prediction, given Answers) Prediction {
	if !qs.Conditional() {
		return p
	}
	ruledOut := qs.RuledOut(Verdict{Answers: given}.Over(Verdict{Answers: p.Answers()}).Answers)
	p.Guesses = slices.DeleteFunc(slices.Clone(p.Guesses), func(g Guess) bool { return slices.Contains(ruledOut, g.Question) })
	return p
}

// Grounded drops the guesses that depend on a question which has neither an answer nor a guess, as when
// that guess was too unsure to keep.
func (qs Questions) Grounded(p Prediction, given Answers) Prediction {
	known := Verdict{Answers: given}.Over(Verdict{Answers: p.Answers()})
	p.Guesses = slices.DeleteFunc(slices.Clone(p.Guesses), func(g Guess) bool {
		for q := qs.ByID(g.Question); q != nil && q.OnlyIf != nil; q = qs.ByID(q.OnlyIf.Question) {
			if !known.Covers(q.OnlyIf.Question) {
				return true
			}
		}
		return false
	})
	return p
}

func (qs Questions) validateCondition(q *Question) error {
	if q.OnlyIf == nil {
		return nil
	}
	about := qs.ByID(q.OnlyIf.Question)
	switch {
	case about == nil:
		return Invalidf(q.Name, "it would depend on a question that is not there; change its condition first")
	case !about.Traits().HasClasses:
		return Invalidf(q.Name, "it can depend only on classes or tags, and %s has neither", about.Name)
	case len(q.OnlyIf.Classes) == 0:
		return Invalidf(q.Name, "its condition needs at least one class of %s", about.Name)
	}
	for _, class := range q.OnlyIf.Classes {
		if about.Resolve(class) == 0 {
			return Invalidf(q.Name, "%s has no class %d", about.Name, class)
		}
	}
	for range qs {
		if about == nil || about.OnlyIf == nil {
			return nil
		}
		about = qs.ByID(about.OnlyIf.Question)
	}
	return Invalidf(q.Name, "its condition goes round in a circle, so it would never be asked")
}
