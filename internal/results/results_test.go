package results

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"labeler/internal/question"
	"labeler/internal/sampling"
)

var (
	species = &question.Question{ID: 1, Kind: question.Classes, Classes: []question.Class{{ID: 1}, {ID: 2}, {ID: 3}}}
	weight  = &question.Question{ID: 1, Kind: question.Slider, Max: 100}
)

// population is a survey with all that it takes to estimate from it.
type population struct {
	*Survey
	audits   []sampling.Audit
	grouping Grouping
}

// simulated has image i in group i%groups. A tenth are audits. Observe gives each image's label and guess.
func simulated(q *question.Question, images, groups int, seed uint64, observe func(i int, random *rand.Rand) (question.Verdict, question.Guess)) population {
	random := rand.New(rand.NewPCG(seed, 0))
	p := population{Survey: NewSurvey(q, images), grouping: Grouping{Groups: groups}}
	for i := range images {
		label, guess := observe(i, random)
		guess.Question = q.ID
		o := Observation{Image: question.ImageID(i + 1), Draw: random.Float64(), Label: label, Prediction: question.Prediction{Guesses: []question.Guess{guess}}}
		if o.Draw < min(0.1, 1500/float64(images)) {
			o.Known = true
			o.Audit = true
			p.audits = append(p.audits, sampling.Audit{Image: o.Image, Draw: o.Draw})
		}
		p.Add(o)
		p.grouping.GroupOf = append(p.grouping.GroupOf, int32(i%groups))
	}
	return p
}

func (p population) estimates() Estimates {
	return p.Estimate(sampling.NewDesign(sampling.Batches{}, nil, p.audits), p.grouping)
}

func given(answer question.Answer) question.Verdict {
	answer.Question = 1
	return question.Verdict{Answers: question.Answers{answer}}
}

func sureOf(class question.ClassID) question.Guess {
	return question.Guess{Answer: question.Answer{Class: class}, Confidence: 0.98, Ranked: []question.ClassChance{{Class: class, Chance: 0.98}}}
}

func TestAGroupOnWhichTheModelIsSureAndWrongIsCorrected(t *testing.T) {
	const runs, images, groups = 100, 2000, 10
	held := 0
	for seed := range uint64(runs) {
		p := simulated(species, images, groups, seed, func(i int, _ *rand.Rand) (question.Verdict, question.Guess) {
			if i%groups == 0 && i%(2*groups) == 0 {
				return given(question.Answer{Class: 3}), sureOf(1)
			}
			return given(question.Answer{Class: 1}), sureOf(1)
		})
		counts := p.estimates()[0]
		if counts[2].Low <= 100 && counts[2].High >= 100 {
			held++
		}
		if sum := counts[0].Value + counts[1].Value + counts[2].Value; math.Abs(sum-images/groups) > 0.2 {
			t.Fatalf("the counts add up to %v", sum)
		}
	}
	if held < 90 {
		t.Errorf("the interval held in %d of %d runs", held, runs)
	}
}

func TestUnnameableAndCantTellImagesHaveNoClassAndNoValue(t *testing.T) {
	observe := func(answer question.Answer, guess question.Guess) func(int, *rand.Rand) (question.Verdict, question.Guess) {
		return func(i int, _ *rand.Rand) (question.Verdict, question.Guess) {
			switch i % 4 {
			case 0:
				return question.Verdict{Unnameable: true}, guess
			case 1:
				return given(question.Answer{CantTell: true}), guess
			}
			return given(answer), guess
		}
	}
	count := simulated(species, 4000, 1, 1, observe(question.Answer{Class: 1}, sureOf(1))).estimates()[0][0]
	if count.Low > 2000 || count.High < 2000 || count.Width() > 500 {
		t.Errorf("the count is %+v", count)
	}
	mean := simulated(weight, 4000, 1, 1, observe(question.Answer{Value: 30}, question.Guess{Answer: question.Answer{Value: 70}})).estimates()[0][0]
	if math.Abs(mean.Value-30) > 1e-6 {
		t.Errorf("the mean is %+v", mean)
	}
}

func TestAGroupWithoutAuditsAllowsAnything(t *testing.T) {
	p := simulated(species, 1000, 1, 1, func(int, *rand.Rand) (question.Verdict, question.Guess) {
		return given(question.Answer{Class: 1}), sureOf(1)
	})
	p.grouping.Groups = 2
	for moved, position := 0, 0; moved < 30; position++ {
		if !p.items[position].audit {
			p.grouping.GroupOf[position] = 1
			moved++
		}
	}
	for class, count := range p.estimates()[1] {
		if count.Low != 0 || count.High != 30 {
			t.Errorf("class %d: %+v", class+1, count)
		}
	}
}

func TestNarrowingFavoursDoubtfulImagesAndChangesNoEstimate(t *testing.T) {
	doubtful := func(i int) bool { return i%10 == 0 }
	p := simulated(species, 3000, 1, 1, func(i int, random *rand.Rand) (question.Verdict, question.Guess) {
		if !doubtful(i) {
			return given(question.Answer{Class: 1}), sureOf(1)
		}
		guess := question.Guess{Answer: question.Answer{Class: 2}, Ranked: []question.ClassChance{{Class: 2, Chance: 0.55}, {Class: 1, Chance: 0.45}}}
		return given(question.Answer{Class: question.ClassID(1 + random.IntN(2))}), guess
	})
	before := p.estimates()
	design := sampling.NewDesign(sampling.Batches{}, nil, p.audits)
	plan := p.Narrow(design, p.grouping, Target{Outcome: 1}, before[0][1].Width()/2)
	asked := slices.DeleteFunc(plan.Round.Picks, func(pick sampling.Pick) bool { return design.Weight(pick.Image) > 0 })
	favoured := len(slices.DeleteFunc(slices.Clone(asked), func(pick sampling.Pick) bool { return !doubtful(int(pick.Image - 1)) }))
	if len(asked) != plan.Audits || 4*favoured < len(asked) || plan.Width > before[0][1].Width()/2 {
		t.Errorf("%d of %d asked are doubtful; the plan is %d for %v", favoured, len(asked), plan.Audits, plan.Width)
	}
	if !slices.Equal(p.estimates()[0], before[0]) {
		t.Error("the rehearsal left answers behind")
	}
}

func BenchmarkAMillionImagesInAThousandGroups(b *testing.B) {
	const classes = 40
	q := &question.Question{ID: 1, Kind: question.Classes}
	for id := range question.ClassID(classes) {
		q.Classes = append(q.Classes, question.Class{ID: id + 1})
	}
	p := simulated(q, 1_000_000, 1000, 1, func(_ int, random *rand.Rand) (question.Verdict, question.Guess) {
		class := question.ClassID(1 + random.IntN(classes))
		guess := sureOf(class)
		guess.Ranked = append(guess.Ranked, question.ClassChance{Class: class%classes + 1, Chance: 0.015})
		return given(question.Answer{Class: class}), guess
	})
	for b.Loop() {
		p.estimates()
	}
}
