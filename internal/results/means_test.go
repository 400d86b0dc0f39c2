package results

import (
	"math/rand/v2"
	"testing"

	"labeler/internal/question"
)

// Most animals come alone, and a model that cannot count gives every image the same guess.
func TestAMeanAllowsForRareValuesThatNoAuditShows(t *testing.T) {
	const runs, images = 400, 400
	count := &question.Question{ID: 1, Kind: question.Slider, Min: 1, Max: 20, Step: 1}
	for _, share := range []float64{0.02, 0.05, 0.1, 0.3} {
		held := 0
		var width float64
		for seed := range uint64(runs) {
			values := make([]float64, images)
			var truth float64
			p := simulated(count, images, 1, seed, func(i int, random *rand.Rand) (question.Verdict, question.Guess) {
				values[i] = 1
				if random.Float64() < share {
					values[i] = float64(2 + random.IntN(5))
				}
				truth += values[i] / images
				return given(question.Answer{Value: values[i]}), question.Guess{Answer: question.Answer{Value: 1.1}}
			})
			// People have also labelled some images that the model chose.
			for i := range images / 8 {
				p.items[i].known = true
				p.items[i].answered = true
				p.items[i].value = values[i]
			}
			mean := p.estimates()[0][0]
			if mean.Low <= truth+1e-9 && truth-1e-9 <= mean.High {
				held++
			}
			width += mean.Width() / runs
		}
		if held < runs*93/100 || width > 1.2 {
			t.Errorf("with %v in groups, the interval held in %d of %d runs, and was %.2f wide", share, held, runs, width)
		}
	}
}

func TestAMeansIntervalKeepsToWhatItsLabelsLeavePossible(t *testing.T) {
	s := &Survey{question: &question.Question{Kind: question.Slider, Max: 100}}
	// 18 images are labelled 50, one of them an audit that the model missed by 40. 12 are not labelled.
	rest := &valueTally{
		images: 12, units: 12, predicted: weighted{sum: 12 * 45, mass: 12},
		audits: []valueAudit{{weighted{sum: 40}, 12}},
	}
	mean := s.meanOf(weighted{sum: 18 * 50, mass: 18}, []*valueTally{rest}, []float64{40 * 40})
	if mean.Low != 30 || mean.High != 70 {
		t.Errorf("got %+v, and any mean from 30 to 70 is possible", mean)
	}
}
