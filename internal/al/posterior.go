package al

import "slices"

// Posterior is what a Model believes of some images.
type Posterior struct {
	owner []int
	// mean and variance have an entry a process.
	mean     []Matrix
	variance [][]float32
	// prior is added to the means of as many outputs as it has columns.
	prior Matrix
}

// Plus adds a prior mean, for a model that was taught its targets less that mean. It may be empty.
func (p Posterior) Plus(prior Matrix) Posterior {
	p.prior = prior
	return p
}

// Mean returns μ of an output at image i.
func (p Posterior) Mean(i, output int) float32 {
	mean := p.mean[p.owner[output]].At(i, output)
	if output < p.prior.Cols {
		mean += p.prior.At(i, output)
	}
	return mean
}

// Centred returns μ under another prior mean: what a fit to the targets minus centre gives, plus centre.
func (p Posterior) Centred(i, output int, centre float32) float32 {
	return p.Mean(i, output) + centre*(1-p.mean[p.owner[output]].At(i, Ones))
}

// Variance returns v of an output at image i, without the noise. The posterior must have variances.
func (p Posterior) Variance(i, output int) float32 { return p.variance[p.owner[output]][i] }

// Predict returns the posterior at the images x. Variances cost several times as much as means.
func (m *Model) Predict(x Matrix, withVariance bool) Posterior {
	posterior := Posterior{owner: m.owner}
	for _, process := range m.processes {
		mean := NewMatrix(x.Rows, len(m.owner))
		variance := []float32(nil)
		inBlocks(x.Rows, locateBlock, func(lo, hi int) {
			if !withVariance {
				mean.Slice(lo, hi).set(process.Mean(x.Slice(lo, hi)))
				return
			}
			p := process.locate(x.Slice(lo, hi))
			mean.Slice(lo, hi).set(process.meanAt(p))
			variance = append(variance, process.variance(p)...)
		})
		posterior.mean = append(posterior.mean, mean)
		posterior.variance = append(posterior.variance, variance)
	}
	return posterior
}

// LeaveOneOut returns the posterior at each labelled image, in the order learnt,
// given all the other labels. It is in closed form: nothing is refitted.
func (m *Model) LeaveOneOut() Posterior { return m.LeaveOneOutAt(Sequence(0, m.y.Rows)) }

// LeaveOneOutAt is LeaveOneOut for the labels at some rising positions. Beyond a bounded
// process's limit, the latest labels cost little and the earliest a lot.
func (m *Model) LeaveOneOutAt(labels []int) Posterior {
	posterior := Posterior{owner: m.owner, mean: make([]Matrix, len(m.processes)), variance: make([][]float32, len(m.processes))}
	for output, owner := range m.owner {
		if posterior.variance[owner] == nil {
			posterior.mean[owner], posterior.variance[owner] = m.leaveOneOut(m.processes[owner], present(m.y, output), labels)
		}
	}
	return posterior
}

// leaveOneOut takes the labels that a process has learnt. For any other it gives the plain prediction.
func (m *Model) leaveOneOut(process Process, learnt, labels []int) (Matrix, []float32) {
	var inside, positions, outside []int
	for k, label := range labels {
		if position, found := slices.BinarySearch(learnt, label); found {
			inside = append(inside, k)
			positions = append(positions, position)
		} else {
			outside = append(outside, k)
		}
	}
	x := m.x.Gather(labels)
	y := zeroMissing(m.y.Gather(labels))
	mean := NewMatrix(y.Rows, y.Cols)
	variance := make([]float32, y.Rows)
	place := func(at []int, means Matrix, variances []float32) {
		for i, k := range at {
			copy(mean.Row(k), means.Row(i))
			variance[k] = variances[i]
		}
	}
	means, variances := process.leaveOneOut(positions, x.Gather(inside), y.Gather(inside))
	place(inside, means, variances)
	for block := range slices.Chunk(outside, locateBlock) {
		p := process.locate(x.Gather(block))
		place(block, process.meanAt(p), process.variance(p))
	}
	return mean, variance
}
