package web

import (
	"labeler/internal/project"
	"labeler/internal/question"
)

// taskBody is a leased image as the API gives it.
type taskBody struct {
	_ struct{} `nullable:"true"`

	Lease              string               `json:"lease" doc:"Send this back with the label."`
	Image              imageBody            `json:"image"`
	Suggestion         map[string]any       `json:"suggestion" doc:"The model's answers, in the form that /labels takes. It may be empty."`
	Certainty          map[string]certainty `json:"certainty,omitempty" doc:"How sure the model is of each."`
	SuggestsUnnameable bool                 `json:"suggests_unnameable,omitempty"`
	Blind              bool                 `json:"blind,omitempty" doc:"An audit or a second opinion, which comes without a suggestion."`
	Saved              map[string]any       `json:"saved,omitempty" doc:"The answers that the image has already, if it came back for a new question."`
	Unfinished         []string             `json:"unfinished,omitempty" doc:"The saved answers to give again, since points or tags have been added to their questions."`
}

type certainty struct {
	Confidence float64            `json:"confidence,omitempty" doc:"The chance that the class is right."`
	Ranked     []rankedClass      `json:"ranked,omitempty" doc:"The likeliest classes."`
	SD         float64            `json:"sd,omitempty" doc:"The standard deviation of a slider's value."`
	Points     map[string]float64 `json:"points,omitempty" doc:"From 0 to 1 for each landmark."`
	FromNames  bool               `json:"from_names,omitempty" doc:"The answer rests on the names alone, and nothing has been measured."`
}

type rankedClass struct {
	ID     question.ClassID `json:"id"`
	Name   string           `json:"name"`
	Chance float64          `json:"chance"`
}

// taskJSON is nil for a nil task.
func (s *Server) taskJSON(task *project.Task) *taskBody {
	if task == nil {
		return nil
	}
	questions := s.project.Questions()
	body := &taskBody{
		Lease: task.Lease, Image: imageJSON(task.Image), Blind: task.Blind, Saved: questions.FormatAnswers(task.Saved.Answers),
		Suggestion: map[string]any{}, Certainty: map[string]certainty{},
	}
	if !task.Blind {
		body.Image = s.hintedImageJSON(task.Image)
	}
	for _, answer := range task.Saved.Answers {
		if q := questions.ByID(answer.Question); q != nil && !q.Whole(answer) {
			body.Unfinished = append(body.Unfinished, q.Name)
		}
	}
	if task.Suggestion == nil {
		return body
	}
	body.SuggestsUnnameable = task.Suggestion.Unnameable
	for _, guess := range questions.Applicable(*task.Suggestion, task.Saved.Answers).Guesses {
		if q := questions.ByID(guess.Question); q != nil {
			body.Suggestion[q.Name], body.Certainty[q.Name] = q.Format(guess.Answer), certaintyOf(q, guess)
		}
	}
	return body
}

func certaintyOf(q *question.Question, guess question.Guess) certainty {
	c := certainty{Confidence: guess.Confidence, SD: guess.SD, FromNames: guess.FromNames, Points: map[string]float64{}}
	for _, ranked := range guess.Ranked {
		c.Ranked = append(c.Ranked, rankedClass{q.Resolve(ranked.Class), q.ClassName(ranked.Class), ranked.Chance})
	}
	for i := range min(len(q.Points), len(guess.PointConfidence)) {
		c.Points[q.Points[i]] = guess.PointConfidence[i]
	}
	return c
}
