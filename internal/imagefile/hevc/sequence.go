package hevc

import (
	"errors"
	"image"
)

var errUnsupported = errors.New("it uses an extension of HEVC that is not made for photos")

// The chroma formats.
const (
	monochrome = iota
	chroma420
	chroma422
	chroma444
)

// sequence is a sequence parameter set (7.3.2.2). The sizes of blocks are base-2 logarithms.
type sequence struct {
	size         image.Point
	window       image.Rectangle
	chromaFormat int
	// depths are the bits of a sample, by component.
	depths  [3]int
	colours Colours

	leastCoding, tree             int
	leastTransform, mostTransform int
	transformDepth                int
	// scaling is nil if all coefficients are scaled alike.
	scaling         *scalingLists
	sao             bool
	strongSmoothing bool
	pcm             pcmFormat
	references      references
}

// pcmFormat is that of blocks whose samples are stored as they are. It is zero if there are none.
type pcmFormat struct {
	depths      [3]int
	least, most int
	unfiltered  bool
}

// chromaShift gives the halvings of the chroma planes in each direction.
func (s *sequence) chromaShift() image.Point {
	return [...]image.Point{chroma420: {1, 1}, chroma422: {1, 0}, chroma444: {}}[s.chromaFormat]
}

// trees counts the coding tree blocks across and down.
func (s *sequence) trees() image.Point {
	side := 1 << s.tree
	return s.size.Add(image.Pt(side-1, side-1)).Div(side)
}

func readSequence(r *bitReader) (id int, s *sequence) {
	s = &sequence{}
	r.skip(4) // the video parameter set
	subLayers := r.bits(3)
	r.skip(1)
	skipProfile(r, subLayers)
	id = r.upTo(15)
	s.readFormat(r)
	s.references.orderBits = 4 + r.upTo(12)
	if forEachLayer := r.flag(); forEachLayer {
		r.skipGolombs(3 * subLayers)
	}
	r.skipGolombs(3) // the buffering of pictures
	s.readBlockSizes(r)
	if r.flag() {
		s.scaling = defaultScaling
		if r.flag() {
			s.scaling = readScalingLists(r)
		}
	}
	r.skip(1) // asymmetric motion partitions
	s.sao = r.flag()
	if r.flag() {
		s.readPCMFormat(r)
	}
	s.references.read(r)
	s.strongSmoothing = r.flag()
	if r.flag() {
		s.colours = readUsability(r, subLayers)
	}
	if r.flag() {
		checkSequenceExtensions(r)
	}
	return id, s
}

func skipProfile(r *bitReader, subLayers int) {
	const profileBits, levelBits = 88, 8
	r.skip(profileBits + levelBits)
	if subLayers == 0 {
		return
	}
	present := 0
	for range subLayers {
		present += profileBits * r.bits(1)
		present += levelBits * r.bits(1)
	}
	r.skip(2*(8-subLayers) + present)
}

func (s *sequence) readFormat(r *bitReader) {
	const longestSide = 1 << 16
	s.chromaFormat = r.upTo(chroma444)
	if separatePlanes := s.chromaFormat == chroma444 && r.flag(); separatePlanes {
		r.fail(errUnsupported)
	}
	s.size.X = r.upTo(longestSide)
	s.size.Y = r.upTo(longestSide)
	s.window.Max = s.size
	if r.flag() {
		shift := s.chromaShift()
		s.window.Min.X += r.upTo(longestSide) << shift.X
		s.window.Max.X -= r.upTo(longestSide) << shift.X
		s.window.Min.Y += r.upTo(longestSide) << shift.Y
		s.window.Max.Y -= r.upTo(longestSide) << shift.Y
	}
	s.depths[0] = 8 + r.upTo(8)
	s.depths[1] = 8 + r.upTo(8)
	s.depths[2] = s.depths[1]
}

func (s *sequence) readBlockSizes(r *bitReader) {
	s.leastCoding = 3 + r.upTo(3)
	s.tree = r.within(s.leastCoding+r.golomb(), 4, 6)
	s.leastTransform = 2 + r.upTo(s.leastCoding-3)
	s.mostTransform = r.within(s.leastTransform+r.golomb(), 2, min(s.tree, 5))
	r.golomb() // the depth for blocks predicted from other pictures
	s.transformDepth = r.upTo(4)
	if s.window.Empty() || (s.size.X|s.size.Y)%(1<<s.leastCoding) != 0 {
		r.fail(errDamaged)
	}
}

func (s *sequence) readPCMFormat(r *bitReader) {
	s.pcm.depths[0] = r.within(1+r.bits(4), 1, s.depths[0])
	s.pcm.depths[1] = r.within(1+r.bits(4), 1, s.depths[1])
	s.pcm.depths[2] = s.pcm.depths[1]
	s.pcm.least = 3 + r.upTo(2)
	s.pcm.most = r.within(s.pcm.least+r.golomb(), 3, 5)
	s.pcm.unfiltered = r.flag()
}

// checkSequenceExtensions refuses the tools that would change how a picture is decoded.
func checkSequenceExtensions(r *bitReader) {
	// Of the range extension's nine flags, these two concern only prediction from other pictures.
	const explicitRDPCM, preciseOffsets = 1 << 5, 1 << 2
	if extensions := readExtensions(r); extensions && r.bits(9)&^(explicitRDPCM|preciseOffsets) != 0 {
		r.fail(errUnsupported)
	}
}

// readExtensions reports whether a parameter set has a range extension.
func readExtensions(r *bitReader) bool {
	hasRange := r.flag()
	r.skip(2) // more layers, and depth maps
	if screenContent := r.flag(); screenContent {
		r.fail(errUnsupported)
	}
	r.skip(4)
	return hasRange
}
