package web

import (
	"context"
	"time"

	"labeler/internal/question"
	"labeler/internal/report"
)

// itemBody is an image with what people and the model say of it.
type itemBody struct {
	Image      imageBody       `json:"image"`
	Label      *consensusBody  `json:"label,omitempty" doc:"What the people who labelled it say together."`
	Prediction *predictionBody `json:"prediction,omitempty" doc:"Absent if the model has learnt from the image, or if it is reserved."`
	Accepted   *VerdictBody    `json:"accepted,omitempty" doc:"The model's guesses that were accepted. They are no label."`
	SetAside   bool            `json:"set_aside,omitempty"`
	Reserved   bool            `json:"reserved,omitempty" doc:"It awaits a blind audit."`
	History    []historyEntry  `json:"history,omitempty" doc:"Newest first. Lists of images leave it out, except in a review."`
}

type consensusBody struct {
	VerdictBody
	Purpose question.Purpose `json:"purpose" enum:"training,audit,test"`
	Settled bool             `json:"settled,omitempty" doc:"An admin has ruled."`
}

type predictionBody struct {
	VerdictBody
	Certainty map[string]certainty `json:"certainty"`
}

type historyEntry struct {
	VerdictBody
	Annotator string    `json:"annotator"`
	At        time.Time `json:"at"`
	Ruling    bool      `json:"ruling,omitempty"`
	Counts    bool      `json:"counts" doc:"False if it was replaced or withdrawn, or its author is excluded."`
}

func verdictJSON(questions question.Questions, verdict question.Verdict) VerdictBody {
	return VerdictBody{Answers: questions.FormatAnswers(verdict.Answers), Unnameable: verdict.Unnameable}
}

func (s *Server) itemsJSON(items []report.Item) []itemBody {
	questions, bodies := s.project.Questions(), make([]itemBody, len(items))
	for i, item := range items {
		bodies[i] = itemBody{Image: imageJSON(item.Image), Reserved: item.Reserved, SetAside: item.Marks.SetAside}
		if accepted := item.Marks.Accepted; !accepted.Empty() {
			bodies[i].Accepted = new(verdictJSON(questions, accepted))
		}
		if label := item.Label; label.Labels > 0 {
			bodies[i].Label = &consensusBody{verdictJSON(questions, label.Verdict), label.Purpose, label.Settled}
		}
		if predicted := item.Prediction; predicted.Unnameable || len(predicted.Guesses) > 0 {
			bodies[i].Prediction = predictionJSON(questions, predicted)
		}
	}
	return bodies
}

func predictionJSON(questions question.Questions, predicted question.Prediction) *predictionBody {
	if predicted.Unnameable {
		predicted.Guesses = nil
	}
	verdict := question.Verdict{Unnameable: predicted.Unnameable, Answers: predicted.Answers()}
	body := &predictionBody{verdictJSON(questions, verdict), map[string]certainty{}}
	for _, guess := range predicted.Guesses {
		if q := questions.ByID(guess.Question); q != nil {
			body.Certainty[q.Name] = certaintyOf(q, guess)
		}
	}
	return body
}

func (s *Server) itemsWithHistory(ctx context.Context, items []report.Item) ([]itemBody, error) {
	names, err := s.project.DB.PersonNames(ctx)
	questions, bodies := s.project.Questions(), s.itemsJSON(items)
	for i := range bodies {
		for _, entry := range s.progress.History(bodies[i].Image.ID) {
			bodies[i].History = append(bodies[i].History,
				historyEntry{verdictJSON(questions, entry.Verdict), names[entry.Person], entry.At, entry.Settles, entry.Counts})
		}
	}
	return bodies, err
}
