package ledger

import (
	"cmp"
	"slices"
	"time"

	"labeler/internal/question"
)

// Consensus is what the answers that count for an image say together.
type Consensus struct {
	question.Verdict
	// Labels counts the people behind it, and Opinions the most of them that spoke on any one question.
	Labels, Opinions int
	// Purpose is Test if any label is, else Audit if any is, else Training.
	Purpose question.Purpose
	// Person is the admin who ruled last, or else the first who gave all its answers, or else the first who gave any.
	// At is the time of their newest answer in it.
	Person question.PersonID
	At     time.Time
	// Settled says that an admin has ruled on some of it, and Shared that Person did not give all its answers. See SourceOf.
	Settled, Shared bool

	// sources holds one for each answer, or the one for "unnameable". It is nil if all comes from the label sole.
	sources []Source
	sole    question.LabelID
}

// SourceOf says who gave the answer to a question, or found the image unnameable. Where answers
// were blended into one that nobody gave, such as a median, it names one of those who took part.
func (c Consensus) SourceOf(q question.QuestionID) (Source, bool) {
	if c.sole != 0 && c.Covers(q) {
		return Source{Person: c.Person, At: c.At, Label: c.sole, Ruling: c.Settled}, true
	}
	if c.Unnameable {
		return c.sources[0], true
	}
	if i := slices.IndexFunc(c.Answers, func(a question.Answer) bool { return a.Question == q }); i >= 0 {
		return c.sources[i], true
	}
	return Source{}, false
}

// Ruled reports whether an admin has ruled on a question.
func (c Consensus) Ruled(q question.QuestionID) bool {
	source, _ := c.SourceOf(q)
	return source.Ruling
}

// ConsensusAt returns an image's consensus over the labels up to one, as far as they still count.
func (l *Ledger) ConsensusAt(id question.ImageID, last question.LabelID) Consensus {
	return l.agree(l.standing(id, func(label *question.Label) bool { return label.ID <= last && l.counted(label) }))
}

// decision is the outcome for one question, or "unnameable", with the statements that support it.
type decision struct {
	question.Answer
	support []Statement
}

// agree is the one consensus rule, over an image's labels, oldest first.
//
// An admin's latest ruling on a question wins. Otherwise an image is unnameable if more than half
// say so, and each question combines its answers as its kind does. "Can't tell" stands only if nobody could.
// A question that the outcome rules out has no answer, whoever gave one.
func (l *Ledger) agree(labels []question.Label) Consensus {
	if len(labels) == 1 && !labels[0].Empty() && len(l.questions.RuledOut(labels[0].Answers)) == 0 {
		return soleConsensus(labels[0])
	}
	voices := l.fold(labels)
	if len(voices) == 0 {
		return Consensus{}
	}
	statements := statementsOf(voices)
	decisions, opinions := vote(l.questions, statements, len(voices))
	for _, s := range statements {
		if s.Ruling {
			decisions = overrule(l.questions, decisions, s)
		}
	}
	decisions = applicable(l.questions, decisions)
	slices.SortFunc(decisions, func(a, b decision) int { return cmp.Compare(a.Question, b.Question) })

	c := Consensus{Labels: len(voices), Opinions: opinions, Purpose: question.Training}
	for _, v := range voices {
		if v.purpose == question.Test || c.Purpose == question.Training {
			c.Purpose = v.purpose
		}
	}
	for _, d := range decisions {
		if c.Unnameable = d.Question == 0; !c.Unnameable {
			c.Answers = append(c.Answers, d.Answer)
		}
	}
	c.attribute(decisions, voices)
	if !slices.ContainsFunc(labels, func(label question.Label) bool { return !label.ReplacesAll }) {
		c.attributeAsVersion1(voices)
	}
	return c
}

// soleConsensus is that of most images. It shares the label's answers, so that they are held once.
func soleConsensus(label question.Label) Consensus {
	return Consensus{
		Verdict: label.Verdict, Labels: 1, Opinions: 1, Purpose: label.Purpose,
		Settled: label.Settles, Person: label.Person, At: label.At, sole: label.ID,
	}
}

// vote decides without regard to rulings. It also returns the most people who spoke on any one question.
func vote(questions question.Questions, statements []Statement, people int) (decisions []decision, opinions int) {
	if people == 1 {
		decisions = make([]decision, len(statements))
		for i, s := range statements {
			decisions[i] = decision{s.Answer, statements[i : i+1]}
		}
		return decisions, 1
	}
	byQuestion := map[question.QuestionID][]Statement{}
	for _, s := range statements {
		byQuestion[s.Question] = append(byQuestion[s.Question], s)
	}
	unnameable := byQuestion[0]
	if 2*len(unnameable) > people {
		return []decision{{support: unnameable}}, people
	}
	for i := range questions {
		if said := byQuestion[questions[i].ID]; len(said) > 0 {
			decisions = append(decisions, decide(&questions[i], said))
			opinions = max(opinions, len(said)+len(unnameable))
		}
	}
	return decisions, opinions
}

func decide(q *question.Question, said []Statement) decision {
	answers := make([]question.Answer, len(said))
	for i, s := range said {
		answers[i] = s.Answer
	}
	combined := q.Combine(answers)
	if exact := slices.DeleteFunc(slices.Clone(said), func(s Statement) bool { return !s.Equal(combined) }); len(exact) > 0 {
		return decision{combined, exact}
	}
	return decision{combined, slices.DeleteFunc(said, func(s Statement) bool { return s.CantTell })}
}

func applicable(questions question.Questions, decisions []decision) []decision {
	if !questions.Conditional() {
		return decisions
	}
	answers := make(question.Answers, len(decisions))
	for i, d := range decisions {
		answers[i] = d.Answer
	}
	ruledOut := questions.RuledOut(answers)
	return slices.DeleteFunc(decisions, func(d decision) bool { return slices.Contains(ruledOut, d.Question) })
}

// overrule puts a ruling in the place of what it contradicts.
func overrule(questions question.Questions, decisions []decision, ruling Statement) (kept []decision) {
	answer := ruling.Answer
	for _, d := range decisions {
		if d.Question != ruling.Question && d.Question != 0 && !ruling.Unnameable() {
			kept = append(kept, d)
		} else if q := questions.ByID(d.Question); d.Question == ruling.Question && q != nil && !q.Whole(answer) {
			// Two to one, the ruling keeps what it says. The points or tags that were added since come from the vote.
			answer = q.Combine([]question.Answer{answer, answer, d.Answer})
		}
	}
	return append(kept, decision{answer, []Statement{ruling}})
}
