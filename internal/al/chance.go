package al

import "gonum.org/v1/gonum/stat/distuv"

// The integral in WinChances is a sum over nodes around the largest mean.
// Distances are in standard deviations.
const (
	chanceNodes       = 8
	chanceFirstNode   = -2.0
	chanceNodeSpacing = 0.75
	// A class further than chanceReach behind the leader never wins.
	chanceReach = 6
	chanceSteps = 64
)

// chanceTable holds Φ and φ/Φ at each node, for a class that trails the leader by index/chanceSteps.
var chanceTable = func() (table [chanceReach*chanceSteps + 1]struct{ below, hazard [chanceNodes]float32 }) {
	for step := range table {
		for node := range chanceNodes {
			z := chanceFirstNode + chanceNodeSpacing*float64(node) + float64(step)/chanceSteps
			table[step].below[node] = float32(distuv.UnitNormal.CDF(z))
			table[step].hazard[node] = float32(distuv.UnitNormal.Prob(z) / distuv.UnitNormal.CDF(z))
		}
	}
	return table
}()

// WinChances sets chances[c] to the chance that draw c is the largest of independent
// draws from N(means[c], variance), within 0.01. With z_k = (t − μ_k)/σ, that is
//
//	p_c = ∫ φ(z_c)/Φ(z_c) Π_k Φ(z_k) dt/σ.
func WinChances(chances, means []float32, variance float32) {
	top := means[0]
	for _, mu := range means {
		if mu > top {
			top = mu
		}
	}
	scale := chanceSteps / sqrt(variance+1e-12)
	allBelow := [chanceNodes]float32{1, 1, 1, 1, 1, 1, 1, 1}
	for _, mu := range means {
		if step := (top-mu)*scale + 0.5; step < chanceReach*chanceSteps {
			for node, p := range &chanceTable[int(step)].below {
				allBelow[node] *= p
			}
		}
	}
	var total float32
	for c, mu := range means {
		var chance float32
		if step := (top-mu)*scale + 0.5; step < chanceReach*chanceSteps {
			for node, hazard := range &chanceTable[int(step)].hazard {
				chance += hazard * allBelow[node]
			}
		}
		chances[c] = chance
		total += chance
	}
	for c := range chances {
		chances[c] /= total
	}
}
