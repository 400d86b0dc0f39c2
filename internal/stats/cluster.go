package stats

import "gonum.org/v1/gonum/stat/distuv"

// weightedMean is the mean of a loss over a weighted sample whose images come in events.
type weightedMean struct {
	mean float64
	// spread is the sum over events of their squared shares in the mean's error.
	spread float64
	events float64
	// The effective numbers are Kish's: how many of equal weight would be worth as much.
	effectiveEvents, effectiveMisses float64
}

// clusteredMean averages the loss of every miss, by the linearised variance of a cluster sample.
func clusteredMean(samples []Sample, loss func(miss float64) float64) weightedMean {
	type cluster struct{ weight, loss float64 }
	clusters := make([]cluster, 0, len(samples))
	positions := map[int]int{}
	var weights, squaredWeights, losses float64
	for _, s := range samples {
		position, seen := positions[s.Event]
		if !seen {
			position = len(clusters)
			clusters = append(clusters, cluster{})
			if s.Event != 0 {
				positions[s.Event] = position
			}
		}
		for _, miss := range s.Misses {
			weighted := s.Weight * loss(miss)
			clusters[position].weight += s.Weight
			clusters[position].loss += weighted
			weights += s.Weight
			squaredWeights += s.Weight * s.Weight
			losses += weighted
		}
	}
	m := weightedMean{mean: losses / weights, events: float64(len(clusters)), effectiveMisses: weights * weights / squaredWeights}
	var squaredEvents float64
	for _, c := range clusters {
		share := (c.loss - m.mean*c.weight) / weights
		m.spread += share * share
		squaredEvents += c.weight * c.weight
	}
	m.effectiveEvents = weights * weights / squaredEvents
	return m
}

// variance is that of the mean. A single event is taken to be as uncertain as it is large.
func (m weightedMean) variance() float64 {
	if m.events < 2 {
		return m.mean * m.mean
	}
	return m.spread * m.events / (m.events - 1)
}

// gammaQuantile is a quantile of the gamma law matched to the mean of a loss ≥ 0.
func (m weightedMean) gammaQuantile(p float64) float64 {
	variance := m.variance()
	if variance <= 1e-12*m.mean*m.mean {
		return m.mean
	}
	return distuv.Gamma{Alpha: m.mean * m.mean / variance, Beta: m.mean / variance}.Quantile(p)
}
