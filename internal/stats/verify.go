package stats

import "math"

// Verdict is the outcome of a sequential test against a target error.
type Verdict string

// The verdicts.
const (
	Undecided Verdict = "undecided"
	Met       Verdict = "met"
	NotMet    Verdict = "not_met"
)

const (
	// verifyRisk bounds the chance of each kind of wrong verdict, with a margin under the 5% that is promised.
	verifyRisk = 0.04
	// maxKurtosis is the heaviest tail, E[miss⁴]/E[miss²]², under which "met"
	// keeps its guarantee for sliders. Normal misses have 3. No test can certify
	// an unbounded mean without some such limit.
	maxKurtosis = 32
)

// Check is the state of a sequential test.
type Check struct {
	Verdict Verdict `json:"verdict"`
	// Images is how many images the test has used.
	Images int `json:"images"`
	// Evidence runs from −1, where the verdict is NotMet, to 1, where it is Met.
	Evidence float64 `json:"evidence"`
}

// Verify tests a frozen model against target > 0, on fresh random images in the
// order of their labelling, and stops at the first verdict. Each side is a
// nonnegative supermartingale while its verdict is false, so by Ville's
// inequality it may be read after every image and still err at most 5% of the time.
func (m Metric) Verify(images []Misses, target float64) Check {
	check := Check{Verdict: Undecided}
	var below evidenceBelow
	var above evidenceAbove
	for _, image := range images {
		loss, limit := m.loss(image, target)
		below.add(loss, limit)
		above.add(loss, limit)
		check.Images++
		met, notMet := below.log()/-math.Log(verifyRisk), above.log()/-math.Log(verifyRisk)
		switch {
		case met >= 1:
			return Check{Verdict: Met, Images: check.Images, Evidence: 1}
		case notMet >= 1:
			return Check{Verdict: NotMet, Images: check.Images, Evidence: -1}
		}
		check.Evidence = max(met, 0) - max(notMet, 0)
	}
	return check
}

// loss scales an image's misses so that the target is met just when the mean
// loss is below limit, and the loss varies no more than a coin with that mean.
func (m Metric) loss(image Misses, target float64) (loss, limit float64) {
	switch m {
	case RMSE:
		return image[0] * image[0] / (target * target * maxKurtosis), 1.0 / maxKurtosis
	case MedianDistance:
		return shareBeyond(image, target), 0.5
	default:
		return image[0], target
	}
}

// alternatives are the guesses at the mean loss, as a share of the limit, over
// which evidenceBelow is averaged. Most weight is near a half, since people
// verify when the curve is comfortably under the target.
var alternatives = [...]struct{ ratio, weight float64 }{
	{0.1, 0.1}, {0.35, 0.3}, {0.5, 0.4}, {0.65, 0.15}, {0.8, 0.05},
}

// evidenceBelow is a mixture of Bernoulli likelihood ratios against "the mean
// loss is at least limit". By Bennett's inequality it holds for every
// nonnegative loss that varies no more than the coin.
type evidenceBelow [len(alternatives)]float64

func (e *evidenceBelow) add(loss, limit float64) {
	for i, a := range alternatives {
		e[i] += loss*math.Log(a.ratio) + (1-loss)*math.Log((1-a.ratio*limit)/(1-limit))
	}
}

func (e *evidenceBelow) log() float64 {
	var sum float64
	for i, a := range alternatives {
		sum += a.weight * math.Exp(e[i])
	}
	return math.Log(sum)
}

// stakes are the shares of its capital that evidenceAbove bets on each image.
var stakes = [...]float64{0.01, 0.03, 0.1, 0.3, 0.6}

// evidenceAbove is the capital won by betting against "the mean loss is at most
// limit". It holds for every nonnegative loss.
type evidenceAbove [len(stakes)]float64

func (e *evidenceAbove) add(loss, limit float64) {
	for i, stake := range stakes {
		e[i] += math.Log1p(stake * (loss/limit - 1))
	}
}

func (e *evidenceAbove) log() float64 {
	var sum float64
	for _, capital := range e {
		sum += math.Exp(capital)
	}
	return math.Log(sum / float64(len(e)))
}
