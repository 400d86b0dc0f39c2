package al

import (
	"math"

	"labeler/internal/simd"
)

// emocPicks is how many images are chosen from one shortlist.
const emocPicks = 16

// emoc is the expected model output change as published, [R] eq. 1. Labelling j
// with y moves the output at x by c(x,j)(y − μ(j))/(v+s), so the score factors into
//
//	mean_x |c(x,j)|^P  ·  E|y − μ(j)|^P / (v+s)^P.
//
// The first factor is the Learner's sum, and the second the criterion's gain.
type emoc struct {
	Goal
	density []float32
}

// NewEMOC returns the strategy of both papers.
func NewEMOC(goal Goal) Strategy { return &emoc{Goal: goal} }

func (e *emoc) Criterion(l *Learner, _ []int) Criterion {
	gain := e.continuousGain
	if e.Classes {
		gain = e.classGain
	}
	return Criterion{
		Gain:    gain(l, l.model.Noise()),
		Weights: filled(len(l.reference), 1/float32(len(l.reference))),
		Power:   e.Power,
		Picks:   emocPicks,
	}
}

// continuousGain uses the moment in [R] eq. 6: E|z|^P = σ^P 2^(P/2) Γ((P+1)/2)/√π.
// The shifted mean there is μ(j) − k(j)ᵀα = 0, so the ₁F₁ of eq. 7 is 1. Nothing
// depends on the targets, so one score serves all outputs. Once images have been
// refused, it is weighed by the chance of an answer, as for classes.
func (e *emoc) continuousGain(l *Learner, noise float32) func(j int, v float32) float32 {
	moment := float32(math.Pow(2, e.Power/2) * math.Gamma((e.Power+1)/2) / math.SqrtPi)
	gain := func(_ int, v float32) float32 { return moment * raise(sqrt(v)/(v+noise), e.Power) }
	if l.refusals == 0 {
		return gain
	}
	ones := l.mean.Row(Ones)
	refused := l.mean.Row(Refused)
	return func(j int, v float32) float32 {
		lead := ones[j] - 2*refused[j]
		var chances [2]float32
		WinChances(chances[:], []float32{lead, -lead}, v)
		return chances[0] * gain(j, v)
	}
}

// classGain uses the sum over labels in [L] eq. 3, with ±1 targets,
//
//	mean_c [ p_c |μ_c − 1|^P + (1 − p_c) |μ_c + 1|^P ],
//
// times the density and 1 − p_unnameable of [L] 3.
func (e *emoc) classGain(l *Learner, noise float32) func(j int, v float32) float32 {
	if e.density == nil {
		e.density = kernelDensity(l)
	}
	rivals := l.rivals()
	ones := l.mean.Row(Ones)
	classes := l.mean.Rows - FirstAnswer
	return func(j int, v float32) float32 {
		if classes == 0 {
			return e.density[j] / raise(v+noise, e.Power)
		}
		var room [256]float32
		means := room[:0]
		for _, mean := range rivals {
			means = append(means, 2*mean[j]-ones[j])
		}
		chances := append(means, means...)[len(rivals):]
		WinChances(chances, means, v)
		var sum, nameable float32
		for c, mu := range means[:classes] {
			p := chances[c]
			sum += p*raise(abs(mu-1), e.Power) + (1-p)*raise(abs(mu+1), e.Power)
			nameable += p
		}
		return sum / float32(classes) * nameable * e.density[j] / raise(v+noise, e.Power)
	}
}

// kernelDensity is mean_x max(κ(x,j), 0) over the reference images.
func kernelDensity(l *Learner) []float32 {
	kernel, _ := l.guide.prior()
	reference := l.work.x.Gather(l.reference)
	ones := filled(len(l.reference), 1)
	density := make([]float32, l.candidates)
	inBlocks(l.candidates, locateBlock, func(lo, hi int) {
		k := kernel.Between(l.work.x.Slice(lo, hi), reference)
		for i := range k.Rows {
			density[lo+i] = (simd.Dot(k.Row(i), ones) + simd.AbsDot(k.Row(i), ones)) / float32(2*k.Cols)
		}
	})
	return density
}
