package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// The priors of a rate of mistakes, in audits.
const (
	// modelWorth is what the model's own expectation is worth, and othersWorth what the audits
	// of all other groups add to that. It is little, since a model fails unevenly.
	modelWorth  = 0.5
	othersWorth = 1.5
	// The upper end allows for so many mistakes more than were seen, and for fewAuditsMistakes
	// more again while there are about fewAudits. The lower end allows for unseenSuccesses.
	unseenMistakes    = 0.35
	fewAuditsMistakes = 0.25
	fewAudits         = 5
	unseenSuccesses   = 0.25
	// maxLeverage bounds how many easy images one hard audit may speak for.
	maxLeverage = 2
)

// Checks tallies the audits on which one kind of mistake could have been made.
type Checks struct {
	// weight, expected and found are weighted sums of 1, the model's chance of the mistake, and its being made.
	weight, expected, found float64
	// squared is the sum of weight² × (chance + made).
	squared float64
}

// Add counts an audit that stands for weight unlabelled images.
func (c *Checks) Add(weight, chance float64, made bool) {
	var found float64
	if made {
		found = 1
	}
	c.weight += weight
	c.expected += weight * chance
	c.found += weight * found
	c.squared += weight * weight * (chance + found)
}

// Without returns the checks that are not among some.
func (c Checks) Without(some Checks) Checks {
	if c.weight-some.weight <= 1e-9*c.weight {
		return Checks{}
	}
	return Checks{c.weight - some.weight, max(0, c.expected-some.expected), max(0, c.found-some.found), c.squared - some.squared}
}

// effective returns the tallies of audits of weight 1 that would say as much.
func (c Checks) effective() (audits, expected, found float64) {
	if c.squared <= 0 {
		return 0, 0, 0
	}
	scale := (c.expected + c.found) / c.squared
	return scale * c.weight, scale * c.expected, scale * c.found
}

// Mistakes is what is known of one kind of mistake among the unlabelled images of a group,
// such as a deer that is predicted to be something else.
type Mistakes struct {
	// Images counts those on which it could be made, and Expected sums the model's chances of it.
	Images, Expected float64
	// Own are the group's audits, and Others those of the other groups in its batch.
	Own, Others Checks
	// Plausibility, up to 1, scales the allowance for mistakes that no audit has shown.
	Plausibility float64
}

// Count estimates how often the mistake was made. The audits say by what factor the model's
// expectation is off, which carries over to unlabelled images that are easier or harder than they.
// The band is that of a beta-binomial count, so it closes as the images run out.
func (m Mistakes) Count() Band {
	if m.Images == 0 || m.Expected <= 0 {
		return Band{}
	}
	rate := min(m.Expected/m.Images, 1)
	audits, expected, found := m.Own.effective()
	var trials, mistakes float64
	if expected > 0 {
		trials = min(expected/rate, maxLeverage*audits)
		mistakes = min(trials, found/expected*rate*trials)
	}
	worth := modelWorth
	if others, expected, found := m.Others.effective(); others > 0 {
		rate = min(0.99, rate*(found+1)/(expected+1))
		worth += othersWorth
	}
	alpha := mistakes + worth*rate
	beta := trials - mistakes + worth*(1-rate)
	unseen := m.Plausibility * (unseenMistakes + fewAuditsMistakes/(1+audits/fewAudits))
	value := m.Images * alpha / (alpha + beta)
	return Band{
		Value: value,
		Low:   min(value, betaBinomialQuantile(m.Images, alpha, beta+unseenSuccesses, tail)),
		High:  max(value, betaBinomialQuantile(m.Images, alpha+unseen, beta, 1-tail)),
	}
}

// betaBinomialQuantile stretches over 0..n the beta law that has the count's mean and variance.
func betaBinomialQuantile(n, alpha, beta, p float64) float64 {
	// Below this a shape leaves over 97.5% of the law at its end of the range.
	const negligible = 2e-3
	const leastConcentration = 0.05
	concentration := alpha + beta
	shrink := max((concentration+1)/(1+concentration/n)-1, leastConcentration) / concentration
	switch {
	case alpha <= negligible && p < 0.5, alpha <= 0:
		return 0
	case beta <= negligible && p > 0.5, beta <= 0:
		return n
	}
	share := mathext.InvRegIncBeta(shrink*alpha, shrink*beta, p)
	if math.IsNaN(share) {
		return n * math.Round(p)
	}
	return n * share
}
