package al

// Strategy says which candidate deserves a label most. One instance serves one
// Learner, and may keep what it has worked out about it.
type Strategy interface {
	// Criterion returns the ranking for the Learner as it is now, with these candidates held.
	Criterion(l *Learner, held []int) Criterion
}

// Criterion scores candidate j as Gain(j, v(j)), or if it has Weights as
//
//	Gain(j, v(j)) Σ_x Weights(x) |c(x,j)|^Power
//
// over the reference images x. Both v and c take the held images as labelled.
// Its functions are called from several goroutines at once.
type Criterion struct {
	// Gain must not be negative if there are Weights.
	Gain    func(j int, variance float32) float32
	Weights []float32
	Power   float64
	// Own, if set, is added to the sum.
	Own func(j int, variance float32) float32
	// Picks is how many candidates a criterion with Weights may choose before the next is asked for, at least 1.
	Picks int
	// Narrow, if set, limits the choice to some of the open candidates.
	Narrow func(open func(j int) bool) func(j int) bool
	// IgnoreHeld lets held images have no bearing on the choice.
	IgnoreHeld bool
}

// Goal is what a strategy must know of the question.
type Goal struct {
	// Classes is false for continuous outputs.
	Classes bool
	// YesOrNo says that each output is a decision of its own, with the targets 0 and 1.
	YesOrNo bool
	// Power is the P of the loss |Δμ|^P.
	Power float64
}

// Method is a strategy under its name.
type Method struct {
	Name        string
	ClassesOnly bool
	New         func(Goal) Strategy
}

// Methods lists every strategy, the default first.
var Methods = []Method{
	{Name: "auto", New: newAuto},
	{Name: "emoc", New: NewEMOC},
	{Name: "random", New: func(Goal) Strategy { return random{} }},
	{Name: "variance", New: func(Goal) Strategy { return mostVariance{} }},
	{Name: "entropy", New: func(Goal) Strategy { return mostVariance{} }},
	{Name: "emc", New: func(Goal) Strategy { return emc{} }},
	{Name: "egal", New: func(Goal) Strategy { return &egal{} }},
	{Name: "density", New: func(Goal) Strategy { return &densityDiversity{lambda: 0} }},
	{Name: "density-diversity", New: func(Goal) Strategy { return &densityDiversity{lambda: 0.5} }},
	{Name: "diversity", New: func(Goal) Strategy { return &densityDiversity{lambda: 1} }},
	{Name: "mahalanobis", New: func(Goal) Strategy { return &mahalanobis{} }},
	{Name: "gp-unc", ClassesOnly: true, New: func(Goal) Strategy { return gpUncertainty{} }},
	{Name: "margin", ClassesOnly: true, New: func(Goal) Strategy { return margin{} }},
	{Name: "pknn", ClassesOnly: true, New: func(Goal) Strategy { return &pknn{} }},
}

// byScore is the criterion of scores that do not depend on the variance.
func byScore(scores []float32) Criterion {
	return Criterion{Gain: func(j int, _ float32) float32 { return scores[j] }}
}

// score takes a candidate's variance, and its weighted change summed over the reference set.
func (c *Criterion) score(j int, v, change float32) float32 {
	if c.Own != nil {
		change += c.Own(j, v)
	}
	return c.Gain(j, v) * change
}
