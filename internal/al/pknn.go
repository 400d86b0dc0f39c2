package al

import "labeler/internal/simd"

// pknn is the probabilistic nearest neighbours of [L] 5.1, without its metric learning.
// p_c is in proportion to the mean kernel similarity to class c's labelled images,
// and the smallest gap between the two best classes wins.
type pknn struct {
	// sums holds, for each output, the similarities to the images with the target 1.
	sums     Matrix
	counts   []float32
	labelled int
}

func (p *pknn) Criterion(l *Learner, _ []int) Criterion {
	p.learn(l)
	var chances [][]float32
	total := filled(l.candidates, 1e-12)
	for output, count := range p.counts {
		if count > 0 && (output == Refused || output >= FirstAnswer) {
			mean := make([]float32, l.candidates)
			simd.Axpy(1/count, p.sums.Row(output), mean)
			simd.Axpy(1, mean, total)
			chances = append(chances, mean)
		}
	}
	for _, class := range chances {
		for j := range class {
			class[j] /= total[j]
		}
	}
	return smallestGap(l, chances)
}

func (p *pknn) learn(l *Learner) {
	kernel, _ := l.guide.prior()
	x, y := l.model.Labels()
	x = x.Slice(p.labelled, x.Rows)
	y = zeroMissing(y.Slice(p.labelled, y.Rows))
	p.labelled += x.Rows
	p.sums = p.sums.grown(y.Cols, l.candidates)
	p.counts = append(p.counts, make([]float32, y.Cols-len(p.counts))...)
	inBlocks(x.Rows, observeBlock, func(lo, hi int) {
		similarities := kernel.Between(x.Slice(lo, hi), l.work.x.Slice(0, l.candidates))
		for i, similarity := range similarities.Data {
			similarities.Data[i] = max(similarity, 0)
		}
		addCombination(p.sums, y.Slice(lo, hi).Transpose(), similarities)
	})
	for i := range y.Rows {
		simd.Axpy(1, y.Row(i), p.counts)
	}
}
