package results

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"labeler/internal/question"
	"labeler/internal/stats"
)

// Pick names one row of a question's table.
type Pick struct {
	Answer string   `query:"answer" doc:"The class or tag. Leave it out for a slider."`
	Group  []string `query:"group,explode" doc:"The group's value of each field grouped by, in order; (none) for the images without one."`
}

func (pick Pick) names(group []string) bool {
	return slices.EqualFunc(group, pick.Group, func(value, name string) bool { return name == value || name == cmp.Or(value, noValue) })
}

func (t *Table) find(pick Pick) (Row, error) {
	for _, row := range t.Rows {
		if row.Answer == pick.Answer && pick.names(row.Group) {
			return row, nil
		}
	}
	return Row{}, pick.notFound()
}

func (pick Pick) notFound() error {
	return question.Errorf(question.NotFound, "there is no result for the answer %q in the group %q", pick.Answer, strings.Join(pick.Group, ", "))
}

// Difference is one group's estimate less another's.
type Difference struct {
	Estimate stats.Band  `json:"estimate" doc:"Of the counts, or of the means."`
	Share    *stats.Band `json:"share,omitempty" doc:"Of the shares."`
}

// Difference compares two groups of a table of one question. Each has its own audits, so their errors are independent.
func (t *Table) Difference(first Pick, second []string) (Difference, error) {
	a, err := t.find(first)
	if err != nil {
		return Difference{}, err
	}
	b, err := t.find(Pick{first.Answer, second})
	switch {
	case err != nil:
		return Difference{}, err
	case slices.Equal(a.Group, b.Group):
		return Difference{}, question.Invalidf("minus", "choose two different groups")
	case a.Estimate == nil || b.Estimate == nil:
		return Difference{}, question.Errorf(question.Conflict, "one of the groups has no image with a value")
	}
	difference := Difference{Estimate: a.Estimate.Minus(*b.Estimate)}
	if a.Share != nil {
		difference.Share = new(a.Share.Minus(*b.Share))
	}
	return difference, nil
}

// Narrow plans the audits that should bring the interval of one count or mean down to a width.
func (s *Study) Narrow(ctx context.Context, query Query, pick Pick, width float64) (Plan, error) {
	if !(width > 0) {
		return Plan{}, question.Invalidf("width", "it must be above 0")
	}
	questions, err := query.one(s.ledger.Questions())
	if err != nil {
		return Plan{}, err
	}
	g, err := s.group(query)
	if err != nil {
		return Plan{}, err
	}
	survey, err := s.survey(ctx, questions, true)
	if err != nil {
		return Plan{}, err
	}
	target := Target{
		Group:   slices.IndexFunc(g.values, pick.names),
		Outcome: slices.Index(survey.answers(), pick.Answer),
	}
	if target.Group < 0 || target.Outcome < 0 {
		return Plan{}, pick.notFound()
	}
	return survey.Narrow(s.model.Design, g.Grouping, target, width), nil
}

// TableOfOne is Table for a query that must come down to one question.
func (s *Study) TableOfOne(ctx context.Context, query Query) (*Table, error) {
	if _, err := query.one(s.ledger.Questions()); err != nil {
		return nil, err
	}
	return s.Table(ctx, query)
}
