package model

import (
	"slices"

	"labeler/internal/question"
)

// withRefusals returns the examples with "can't tell" for each question that their answers rule out. That teaches
// nothing about the question's answers, but keeps its strategy from asking for more items like them.
func (m *Online) withRefusals(examples []Example) []Example {
	if m.options.PredictOnly || !m.questions.Conditional() {
		return examples
	}
	examples = slices.Clone(examples)
	for i := range examples {
		verdict := &examples[i].Verdict
		for _, q := range m.questions.RuledOut(verdict.Answers) {
			verdict.Answers = append(slices.Clip(verdict.Answers), question.Answer{Question: q, CantTell: true})
		}
	}
	return examples
}
