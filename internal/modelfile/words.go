package modelfile

import (
	"fmt"

	"labeler/internal/phrase"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// Summary says, in a line for each question, what it was taught on and how well it did there.
func (a *About) Summary() (lines []string) {
	for _, q := range a.Questions {
		taught := a.Taught[q.ID]
		if _, named := a.Encoder(ForWords); named && taught.Labels == 0 && !q.Traits().HasPoints {
			lines = append(lines, q.Name+": answered from the names alone. Nothing has been measured: the answers may be mostly wrong.")
			continue
		}
		lines = append(lines, fmt.Sprintf("%s: taught on %s; %s.", q.Name, phrase.Count(taught.Labels, "labelled image"), taught.Error.words()))
	}
	return lines
}

func (e *Error) words() string {
	if e == nil {
		return "too few audits to measure its error"
	}
	sample := phrase.Count(e.Images, "audit")
	if e.Source == question.Test {
		sample = phrase.Count(e.Images, "test image")
	}
	switch e.Metric {
	case stats.ErrorRate:
		return fmt.Sprintf("%.1f%% wrong (%.1f to %.1f%%) on %s", 100*e.Value, 100*e.Low, 100*e.High, sample)
	case stats.MedianDistance:
		return fmt.Sprintf("a median miss of %.3g pixels (%.3g to %.3g) on %s", e.Value, e.Low, e.High, sample)
	default:
		return fmt.Sprintf("an RMSE of %.4g (%.4g to %.4g) on %s", e.Value, e.Low, e.High, sample)
	}
}
