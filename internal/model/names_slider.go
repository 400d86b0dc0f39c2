package model

import (
	"fmt"
	"math"
	"strconv"

	"labeler/internal/al"
	"labeler/internal/question"
)

// sliderSentences is the number of values along a slider that are put into words.
const sliderSentences = 21

var sliderTrust = al.Trust{Mean: 1, Spread: 0.5}

// usualSliderVariance is σ² for targets that run from 0 to 1.
const usualSliderVariance = 0.02

// sliderValues spreads round numbers over a slider's range.
func sliderValues(q *question.Question) []float64 {
	step := sliderSpan(q) / (sliderSentences - 1)
	digit := math.Pow(10, math.Floor(math.Log10(step)))
	values := make([]float64, sliderSentences)
	for i := range values {
		values[i] = math.Round((q.Min+float64(i)*step)/digit) * digit
	}
	return values
}

func valueSentences(q *question.Question) (sentences []string) {
	for _, value := range sliderValues(q) {
		rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.6g", value), 64)
		sentences = append(sentences, fmt.Sprintf("a photo of %s %s %s", plainWords.Replace(q.Name), strconv.FormatFloat(rounded, 'f', -1, 64), q.Unit))
	}
	return sentences
}

func (*sliderHead) adapt(plain al.Scores, _ al.Matrix, _ float32) al.Scores { return plain }

// hint is the mean of the values, weighed by the chances of their sentences.
func (h *sliderHead) hint(hints, scores []float32) {
	for k := range hints {
		chances := scores[k*sliderSentences:][:sliderSentences]
		al.Softmax(chances)
		hints[k] = -middle
		for i, chance := range chances {
			hints[k] += chance * float32(i) / (sliderSentences - 1)
		}
	}
}

func (h *sliderHead) reads(scores, hints int) bool {
	return hints == len(h.questions) && scores == hints*sliderSentences
}

func (*sliderHead) believe(trial hintTrial) []float32 {
	belief := make([]float32, len(trial.supports))
	for k, support := range trial.supports {
		belief[k] = float32(min(max(sliderTrust.Given(support, support.Variance(usualSliderVariance)), -maxBelief), maxBelief))
	}
	return belief
}
