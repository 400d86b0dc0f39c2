package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

// trials draws n predictions of one class with uniform confidences.
func trials(rng *rand.Rand, class string, n int, chanceRight func(confidence float64) float64) []Trial[string] {
	drawn := make([]Trial[string], n)
	for i := range drawn {
		c := rng.Float64()
		drawn[i] = Trial[string]{Guess[string]{class, c}, rng.Float64() < chanceRight(c)}
	}
	return drawn
}

func TestAcceptedPredictionsReachThePrecision(t *testing.T) {
	// Precision above threshold t is 1 − 0.6(1 − t)³/4, which is 0.9 at t = 0.126.
	rng, short, accepted := seeded(), 0, 0.0
	for range 500 {
		sample := trials(rng, "fox", 300, func(c float64) float64 { return 1 - 0.6*(1-c)*(1-c)*(1-c) })
		threshold := Accept(sample, nil, 0.9).For("fox")
		accepted += max(0, 1-threshold) / 500
		if threshold < 0.126 {
			short++
		}
	}
	if short > 50 || accepted < 0.6 {
		t.Errorf("%d of 500 fell short; %v accepted", short, accepted)
	}
}

func TestUselessConfidenceJustUnderThePrecisionIsRarelyAccepted(t *testing.T) {
	rng, accepted := seeded(), 0
	for range 1000 {
		if Accept(trials(rng, "fox", 300, func(float64) float64 { return 0.899 }), nil, 0.9).For("fox") <= 1 {
			accepted++
		}
	}
	if accepted > 100 {
		t.Errorf("accepted in %d of 1000", accepted)
	}
}

func TestAnEasyMajorityDoesNotVouchForRareClasses(t *testing.T) {
	rng := seeded()
	sample := append(trials(rng, "empty", 900, func(float64) float64 { return 1 }),
		trials(rng, "lynx", 30, func(float64) float64 { return 0.5 })...)
	got := Accept(sample, nil, 0.95)
	if got.For("empty") > 0.05 || got.For("lynx") <= 1 || got.For("never predicted") <= 1 {
		t.Errorf("got %+v", got)
	}
}

func TestTiedConfidencesStandOrFallTogether(t *testing.T) {
	sample := make([]Trial[int], 400)
	for i := range sample {
		sample[i] = Trial[int]{Guess[int]{Confidence: 1}, i < 200}
	}
	if got := Accept(sample, nil, 0.9).For(0); got <= 1 {
		t.Errorf("accepted from %v", got)
	}
}

func TestPrecisionHoldsAfterTheEasyImagesWereConfirmedInBulk(t *testing.T) {
	rng := seeded()
	draw := func() Trial[int] {
		confidence := 1 - 0.5*math.Pow(rng.Float64(), 8)
		return Trial[int]{Guess[int]{Confidence: confidence}, rng.Float64() < confidence}
	}
	audits := make([]Trial[int], 600)
	for i := range audits {
		audits[i] = draw()
	}
	var all, hard []Guess[int]
	for range 3000 {
		guess := draw().Guess
		if all = append(all, guess); guess.Confidence < 0.99 {
			hard = append(hard, guess)
		}
	}
	for _, rest := range [][]Guess[int]{all, hard} {
		threshold, accepted, right := Accept(audits, rest, 0.9).For(0), 0.0, 0.0
		for _, guess := range rest {
			if guess.Confidence >= threshold {
				accepted, right = accepted+1, right+guess.Confidence
			}
		}
		if right/accepted < 0.9 || accepted < 0.3*float64(len(rest)) {
			t.Errorf("accepted %v of %d, with precision %v", accepted, len(rest), right/accepted)
		}
	}
}
