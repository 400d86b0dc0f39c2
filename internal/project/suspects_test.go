package project

import (
	"strings"
	"testing"

	"labeler/internal/question"
)

func TestTheOnlyLabelOfAClassIsDoubtedLast(t *testing.T) {
	// Images go by name, since their ids follow the random order of reading.
	const flipped, alone, rare = "3.png", "005.png", 3
	f := newStageFixture(t, 60)
	must(t, f.ChangeQuestions(t.Context(), func(qs *question.Questions) error {
		qs.ByID(stage).Classes = append(qs.ByID(stage).Classes, question.Class{ID: rare, Name: "egg"})
		return nil
	}))
	f.labelIDs(1, 60, func(image question.Image) question.Answer {
		answer := f.stageOf(image)
		switch {
		case image.Path == alone:
			answer.Class = rare
		case strings.HasSuffix(image.Path, flipped):
			answer.Class = 3 - answer.Class
		}
		return answer
	})
	must(t, f.AwaitModel(t.Context()))
	suspects := f.Model().Suspects(f.Questions().ByID(stage))
	var names []string
	for _, suspect := range suspects {
		image, _ := f.Catalog.Image(suspect.Image)
		names = append(names, image.Path)
	}
	if len(names) < 2 || names[len(names)-1] != alone {
		t.Errorf("the suspects are %v", names)
	}
}
