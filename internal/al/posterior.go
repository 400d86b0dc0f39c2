package al

// Posterior is what a Model believes of some images.
type Posterior struct {
	owner []int
	// mean and variance have an entry a process.
	mean     []Matrix
	variance [][]float32
}

// Mean returns μ of an output at image i, under a prior mean of zero.
func (p Posterior) Mean(i, output int) float32 { return p.mean[p.owner[output]].At(i, output) }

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
		mean, variance := NewMatrix(x.Rows, m.y.Cols), []float32(nil)
		inBlocks(x.Rows, locateBlock, func(lo, hi int) {
			if !withVariance {
				mean.Slice(lo, hi).set(process.Mean(x.Slice(lo, hi)))
				return
			}
			p := process.locate(x.Slice(lo, hi))
			mean.Slice(lo, hi).set(process.meanAt(p))
			variance = append(variance, process.variance(p)...)
		})
		posterior.mean, posterior.variance = append(posterior.mean, mean), append(posterior.variance, variance)
	}
	return posterior
}

// LeaveOneOut returns the posterior at each labelled image, in the order learnt,
// given all the other labels. It is in closed form: nothing is refitted.
func (m *Model) LeaveOneOut() Posterior {
	posterior := Posterior{owner: m.owner, mean: make([]Matrix, len(m.processes)), variance: make([][]float32, len(m.processes))}
	known := zeroMissing(m.y)
	for output, owner := range m.owner {
		if posterior.variance[owner] != nil {
			continue
		}
		process, learnt := m.processes[owner], present(m.y, output)
		mean, variance := NewMatrix(m.y.Rows, m.y.Cols), make([]float32, m.y.Rows)
		place := func(rows []int, means Matrix, variances []float32) {
			for k, i := range rows {
				copy(mean.Row(i), means.Row(k))
				variance[i] = variances[k]
			}
		}
		means, variances := process.leaveOneOut(m.x.Gather(learnt), known.Gather(learnt))
		place(learnt, means, variances)

		var others []int
		for i := range m.y.Rows {
			if IsMissing(m.y.At(i, output)) {
				others = append(others, i)
			}
		}
		inBlocks(len(others), locateBlock, func(lo, hi int) {
			p := process.locate(m.x.Gather(others[lo:hi]))
			place(others[lo:hi], process.meanAt(p), process.variance(p))
		})
		posterior.mean[owner], posterior.variance[owner] = mean, variance
	}
	return posterior
}
