package project

import (
	"testing"

	"labeler/internal/question"
)

func TestTheOnlyLabelOfAClassIsDoubtedLast(t *testing.T) {
	const flipped, alone, rare = 3, 4, 3
	f := newStageFixture(t, 60)
	must(t, f.ChangeQuestions(t.Context(), func(qs *question.Questions) error {
		qs.ByID(stage).Classes = append(qs.ByID(stage).Classes, question.Class{ID: rare, Name: "egg"})
		return nil
	}))
	f.labelIDs(1, 60, func(image question.Image) question.Answer {
		answer := f.stageOf(image)
		switch {
		case image.ID == alone:
			answer.Class = rare
		case image.ID%10 == flipped:
			answer.Class = 3 - answer.Class
		}
		return answer
	})
	must(t, f.AwaitModel(t.Context()))
	suspects := f.Model().Suspects(f.Questions().ByID(stage))
	if len(suspects) < 2 || suspects[len(suspects)-1].Image != alone {
		t.Errorf("the suspects are %+v", suspects)
	}
}
