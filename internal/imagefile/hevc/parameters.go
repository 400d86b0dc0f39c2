package hevc

// parameters is a picture parameter set (7.3.2.3).
type parameters struct {
	sequenceID int

	// These say what a slice's header holds.
	dependentSlices, outputFlag           bool
	sliceQPOffsets, overridableDeblocking bool
	headerExtension                       bool
	extraHeaderBits                       int

	signHiding, lossless bool
	// mostSkipped is the largest block that may skip the transform, or 0.
	mostSkipped int
	// scaling, if set, replaces the sequence's.
	scaling *scalingLists

	qp int
	// qpDeltas lets each group of blocks, qpDepth splits below a tree, change the quantization parameter.
	qpDeltas bool
	qpDepth  int
	// qpOffsets are by component. A group of blocks, chromaDepth splits below a tree, may add one of chromaOffsets.
	qpOffsets     [3]int
	chromaOffsets [][3]int
	chromaDepth   int

	columns, rows tiling
	wavefronts    bool

	filterAcrossTiles, filterAcrossSlices bool
	deblocking                            deblocking
	saoShifts                             [3]int
}

// tiling splits one direction of a picture into count parts. Without sizes, they are as even as can be.
type tiling struct {
	count int
	sizes []int
}

// bounds returns where each part starts, and then where the last one ends, in trees.
func (t tiling) bounds(trees int) ([]int, bool) {
	bounds := make([]int, t.count+1)
	for i := 1; i <= t.count; i++ {
		bounds[i] = i * trees / t.count
		if i <= len(t.sizes) {
			bounds[i] = bounds[i-1] + t.sizes[i-1]
		}
		if bounds[i] <= bounds[i-1] {
			return nil, false
		}
	}
	return bounds, true
}

type deblocking struct {
	disabled             bool
	betaOffset, tcOffset int
}

func readDeblocking(r *bitReader) (d deblocking) {
	if d.disabled = r.flag(); !d.disabled {
		d.betaOffset = 2 * r.signed(-6, 6)
		d.tcOffset = 2 * r.signed(-6, 6)
	}
	return d
}

func readQPOffsets(r *bitReader) [3]int { return [3]int{0, r.signed(-12, 12), r.signed(-12, 12)} }

func readParameters(r *bitReader) (id int, p *parameters) {
	p = &parameters{columns: tiling{count: 1}, rows: tiling{count: 1}}
	id = r.upTo(63)
	p.sequenceID = r.upTo(15)
	p.dependentSlices = r.flag()
	p.outputFlag = r.flag()
	p.extraHeaderBits = r.bits(3)
	p.signHiding = r.flag()
	r.skip(1)
	r.skipGolombs(2) // the lengths of reference lists
	p.qp = 26 + r.signed(-74, 25)
	r.skip(1) // constrained intra prediction
	if r.flag() {
		p.mostSkipped = 2
	}
	if p.qpDeltas = r.flag(); p.qpDeltas {
		p.qpDepth = r.upTo(3)
	}
	p.qpOffsets = readQPOffsets(r)
	p.sliceQPOffsets = r.flag()
	r.skip(2) // weighted prediction
	p.lossless = r.flag()
	tiles := r.flag()
	p.wavefronts = r.flag()
	if tiles {
		p.readTiles(r)
	}
	p.filterAcrossSlices = r.flag()
	if r.flag() {
		p.overridableDeblocking = r.flag()
		p.deblocking = readDeblocking(r)
	}
	if r.flag() {
		p.scaling = readScalingLists(r)
	}
	r.skip(1)
	r.golomb() // the merging of motion
	p.headerExtension = r.flag()
	if r.flag() && readExtensions(r) {
		p.readRangeExtension(r)
	}
	return id, p
}

func (p *parameters) readTiles(r *bitReader) {
	const most = 1 << 12
	p.columns.count += r.upTo(most)
	p.rows.count += r.upTo(most)
	if even := r.flag(); !even {
		for _, t := range []*tiling{&p.columns, &p.rows} {
			for range t.count - 1 {
				t.sizes = append(t.sizes, 1+r.upTo(most))
			}
		}
	}
	p.filterAcrossTiles = r.flag()
}

func (p *parameters) readRangeExtension(r *bitReader) {
	if p.mostSkipped > 0 {
		p.mostSkipped += r.upTo(3)
	}
	if crossComponent := r.flag(); crossComponent {
		r.fail(errUnsupported)
	}
	if r.flag() {
		p.chromaDepth = r.upTo(3)
		for range 1 + r.upTo(5) {
			p.chromaOffsets = append(p.chromaOffsets, readQPOffsets(r))
		}
	}
	p.saoShifts[0] = r.upTo(6)
	p.saoShifts[1] = r.upTo(6)
	p.saoShifts[2] = p.saoShifts[1]
}
