package report

import (
	"math/rand/v2"
	"testing"

	"labeler/internal/ledger"
	"labeler/internal/question"
)

// secondOpinions has each image answered by two of the people.
func secondOpinions(people, images int, answer func(question.PersonID, int) question.Answer) (opinions [][]ledger.Statement) {
	random := rand.New(rand.NewPCG(1, 2))
	for image := range images {
		var two []ledger.Statement
		for _, i := range random.Perm(people)[:2] {
			person := question.PersonID(i + 1)
			two = append(two, ledger.Statement{Answer: answer(person, image), Source: ledger.Source{Person: person}})
		}
		opinions = append(opinions, two)
	}
	return opinions
}

func TestOneRaterWhoReadsHighDoesNotMakeTheOthersLookLow(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, people := range []int{3, 4} {
		opinions := secondOpinions(people, 120, func(person question.PersonID, image int) question.Answer {
			value := float64(image) + 2*random.NormFloat64()
			if person == 2 {
				value += 8
			}
			return question.Answer{Value: value}
		})
		for person, rater := range compareRaters(&question.Question{Kind: question.Slider}, opinions) {
			want := map[bool]float64{true: 8}[person == 2]
			if offset := rater.Offset; offset.Low > want+0.5 || offset.High < want-0.5 || offset.Width() > 2 {
				t.Errorf("person %d of %d: got %+v, want %v", person, people, offset, want)
			}
		}
	}
}

func TestAUsualConfusionIsNamed(t *testing.T) {
	q := &question.Question{Kind: question.Classes, Classes: []question.Class{{ID: 1}, {ID: 2}, {ID: 3}}}
	opinions := secondOpinions(4, 200, func(person question.PersonID, image int) question.Answer {
		class := question.ClassID(1 + image%3)
		if person == 1 && class == 3 {
			class = 2
		}
		return question.Answer{Class: class}
	})
	rater := compareRaters(q, opinions)[1]
	if len(rater.Confusions) != 1 || rater.Confusions[0].Others != 3 || rater.Confusions[0].Said != 2 || rater.Confusions[0].Value != 1 {
		t.Errorf("got %+v", rater.Confusions)
	}
}
