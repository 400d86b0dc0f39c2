package exchange

import (
	"slices"
	"time"

	"labeler/internal/labelfile"
	"labeler/internal/ledger"
)

// exportedSources returns who gave each of the answers that the export holds of a consensus.
func (x *Export) exportedSources(c ledger.Consensus) (sources []ledger.Source) {
	for _, q := range x.content.Questions {
		if source, answered := c.SourceOf(q.ID); answered {
			sources = append(sources, source)
		}
	}
	return sources
}

// rowSource returns the name and time that a row bears. That person gave at least one of its answers.
func (x *Export) rowSource(c ledger.Consensus) ledger.Source {
	if c.Shared {
		sources := x.exportedSources(c)
		if len(sources) > 0 && !slices.ContainsFunc(sources, func(s ledger.Source) bool { return s.Person == c.Person }) {
			return sources[0]
		}
	}
	return ledger.Source{Person: c.Person, At: c.At}
}

// sourceColumns say who gave each answer and when, if any row holds the answers of different people.
func (x *Export) sourceColumns() (columns []labelfile.ExtraColumn) {
	if x.Format.EachLabel || !x.mixesPeople() {
		return nil
	}
	for _, q := range x.content.Questions {
		column := func(suffix string, text func(ledger.Source) string) labelfile.ExtraColumn {
			return labelfile.ExtraColumn{Name: q.Name + suffix, Value: func(e *labelfile.Entry) labelfile.Cell {
				if source, answered := x.ledger.Consensus(e.Image.ID).SourceOf(q.ID); answered {
					return labelfile.Text(text(source))
				}
				return labelfile.Cell{}
			}}
		}
		columns = append(columns,
			column("_annotator", func(s ledger.Source) string { return x.people[s.Person] }),
			column("_labelled_at", func(s ledger.Source) string { return s.At.UTC().Format(time.RFC3339Nano) }),
		)
	}
	return columns
}

func (x *Export) mixesPeople() bool {
	for _, c := range x.ledger.Labelled() {
		if !c.Shared {
			continue
		}
		sources := x.exportedSources(c)
		if slices.ContainsFunc(sources, func(s ledger.Source) bool { return s.Person != sources[0].Person }) {
			return true
		}
	}
	return false
}
