package al

import (
	"math"

	"labeler/internal/simd"
)

const (
	// coldStart is the number of first picks, all of which go by output change. While
	// there is doubt everywhere, that takes the middle of each large group of images.
	coldStart = 20
	// At first exploreShare of the picks for classes look for a new class. That halves by exploreLabels
	// or exploreLabelsEach for every class, whichever is later, and ends at leastExploreShare.
	exploreShare      = 0.2
	leastExploreShare = 0.04
	exploreLabels     = 250
	exploreLabelsEach = 6
	// With names, the first trialPicks ignore the gaps: typical images show best whether the names can be believed.
	trialPicks = 6
	// promiseWeight is how much a pick that looks for a new class favours images that its name claims.
	promiseWeight = 4
	// recheckShare of the picks may recheck a refusal.
	recheckShare = 0.02
	// As the model improves, its mistakes crowd into the smallest gaps. So beyond coveringLabelsEach
	// for every class, doubt falls off more steeply with the gap: by one more every sharpeningLabels, up to maxSharpness.
	coveringLabelsEach = 2
	sharpeningLabels   = 100
	maxSharpness       = 6
)

// auto is EMOC on decisions, with P = 2. Labelling j is expected to move the output at x
// by c(x,j)²/(v(j)+s) squared units, which counts by the doubt u about the answers at both:
//
//	score(j) = u(j) Σ_x u(x) c(x,j)² / (v(j)+s).
type auto struct{ classes, yesOrNo bool }

func newAuto(goal Goal) Strategy { return auto{classes: goal.Classes, yesOrNo: goal.YesOrNo} }

// aim is what a pick is for.
type aim int

const (
	improve aim = iota
	explore
	recheck
)

// aimOf spaces the aims by the golden ratio, so each question gets its share however many take turns.
func (a auto) aimOf(l *Learner, turn int) aim {
	_, position := math.Modf(float64(turn) * math.Phi)
	age := float64(turn) / float64(max(exploreLabels, exploreLabelsEach*l.answers()))
	switch {
	case turn < coldStart:
	case position < recheckShare && l.refusals > 0:
		return recheck
	case position > 1-max(exploreShare/(1+age*age), leastExploreShare) && (a.classes || a.yesOrNo && l.unseen != nil && len(l.unseen()) > 0):
		return explore
	}
	return improve
}

func (a auto) Criterion(l *Learner, held []int) Criterion {
	turn := l.model.y.Rows + len(held)
	if a.aimOf(l, turn) == recheck {
		if closeness := loneliestRefusal(l); closeness != nil {
			return byScore(closeness)
		}
	}
	doubt, gaps := a.assess(l)
	if a.aimOf(l, turn) == explore {
		// A class that has not been seen causes no doubt, but its images are unlike the labelled ones.
		promise := l.promise()
		return Criterion{Gain: func(j int, v float32) float32 { return doubt[j] * v * (1 + promiseWeight*promise[j]) }}
	}
	if a.classes && (turn >= trialPicks || l.unseen == nil) {
		weighByGap(doubt, gaps, sharpnessAt(l, turn))
	}
	if a.yesOrNo {
		weighByClosestDecision(l, doubt, turn)
	}
	picks := 1
	noise := l.model.Noise()
	for picks < emocPicks && a.aimOf(l, turn+picks) == improve {
		picks++
	}
	// The reference set mostly lacks j itself, whose change matters most once little doubt is left.
	sampled := min(float32(len(l.reference))/float32(l.candidates), 1)
	own := sampled * (1 - sampled)
	return Criterion{
		Gain:    func(j int, v float32) float32 { return doubt[j] / (v + noise) },
		Own:     func(j int, v float32) float32 { return own * doubt[j] * v * v },
		Weights: gather(doubt, l.reference),
		Power:   2,
		Picks:   picks,
	}
}

// promise returns each image's largest mean among the classes that have a name and no example.
func (l *Learner) promise() []float32 {
	best := make([]float32, l.mean.Cols)
	if l.unseen == nil {
		return best
	}
	for _, output := range l.unseen() {
		for j, mean := range l.mean.Row(output) {
			best[j] = max(best[j], mean)
		}
	}
	return best
}

// answers counts the outputs that are answers, such as the classes seen or named.
func (l *Learner) answers() int { return l.mean.Rows - FirstAnswer }

// assess returns the chance that each image would get an answer, and for classes the gap between its two best.
func (a auto) assess(l *Learner) (chances, gaps []float32) {
	// The benefit of the doubt keeps a start among refusals from making every score zero.
	const benefit = 0.01
	chances = make([]float32, l.mean.Cols)
	best := l.mean.Slice(Ones, Ones+1).less(l.mean.Row(Refused)).Data
	if a.classes {
		best, gaps = twoBest(l)
	}
	for j, refused := range l.mean.Row(Refused) {
		answered := max(best[j], 0) + benefit
		// The square is cautious: a refusal teaches nothing about the answers.
		odds := max(refused, 0) / answered
		chances[j] = 1 / ((1 + odds) * (1 + odds))
	}
	return chances, gaps
}

// twoBest returns each image's largest class mean, and its lead over the next. A class not yet seen has the mean 0.
func twoBest(l *Learner) (best, gaps []float32) {
	best = make([]float32, l.mean.Cols)
	gaps = make([]float32, l.mean.Cols)
	Parallel(len(best), 1<<11, func(lo, hi int) {
		first := best[lo:hi]
		second := make([]float32, hi-lo)
		for output := FirstAnswer; output < l.mean.Rows; output++ {
			for j, mean := range l.mean.Row(output)[lo:hi] {
				if mean > second[j] {
					second[j] = min(mean, first[j])
					first[j] = max(mean, first[j])
				}
			}
		}
		for j := range first {
			gaps[lo+j] = first[j] - second[j]
		}
	})
	return best, gaps
}

// weighByGap multiplies doubt by exp(−sharpness · gap / mean gap).
func weighByGap(doubt, gaps []float32, sharpness float32) {
	// The floor keeps scores clear of subnormal numbers, which are slow.
	const floor = 1e-9
	// Images that get no answer have small gaps too, so their chance must weigh more here.
	for j, chance := range doubt {
		doubt[j] *= sqrt(chance)
	}
	closeness := make([]float32, len(gaps))
	mean := simd.Dot(gaps, doubt) / simd.Dot(filled(len(doubt), 1), doubt)
	simd.Scale(closeness, -sharpness/(mean+1e-6), gaps)
	simd.Exp(closeness)
	for j, c := range closeness {
		doubt[j] *= c + floor
	}
}
