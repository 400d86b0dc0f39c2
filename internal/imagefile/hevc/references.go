package hevc

import "math/bits"

// references is what it takes to step over the lists of other pictures, which a photo may have but never uses.
type references struct {
	orderBits int
	// shortTerm has the size of each of the sequence's sets of pictures.
	shortTerm      []int
	hasLongTerm    bool
	longTerm       int
	temporalMotion bool
}

const mostReferences = 32

// indexBits is the length of a number that picks one of count things.
func indexBits(count int) int { return bits.Len(uint(max(count, 1) - 1)) }

func (f *references) read(r *bitReader) {
	for range r.upTo(64) {
		f.shortTerm = append(f.shortTerm, f.skipShortTerm(r, false))
	}
	if f.hasLongTerm = r.flag(); f.hasLongTerm {
		f.longTerm = r.upTo(mostReferences)
		r.skip(f.longTerm * (f.orderBits + 1))
	}
	f.temporalMotion = r.flag()
}

// skipShortTerm returns the size of the set (7.3.7).
func (f *references) skipShortTerm(r *bitReader, inSlice bool) (size int) {
	if predicted := len(f.shortTerm) > 0 && r.flag(); !predicted {
		size = r.upTo(mostReferences)
		size += r.upTo(mostReferences)
		for range size {
			r.golomb()
			r.skip(1)
		}
		return size
	}
	from := len(f.shortTerm) - 1
	if inSlice {
		from -= r.upTo(from)
	}
	r.skip(1)
	r.golomb()
	for range f.shortTerm[from] + 1 {
		if used := r.flag(); used || r.flag() {
			size++
		}
	}
	return size
}

func (f *references) skipInSlice(r *bitReader) {
	r.skip(f.orderBits)
	if fromSequence := r.flag(); fromSequence {
		r.skip(indexBits(len(f.shortTerm)))
	} else {
		f.skipShortTerm(r, true)
	}
	if f.hasLongTerm {
		f.skipLongTerm(r)
	}
	if f.temporalMotion {
		r.skip(1)
	}
}

func (f *references) skipLongTerm(r *bitReader) {
	fromSequence := 0
	if f.longTerm > 0 {
		fromSequence = r.upTo(f.longTerm)
	}
	for i := range fromSequence + r.upTo(mostReferences) {
		if i < fromSequence {
			r.skip(indexBits(f.longTerm))
		} else {
			r.skip(f.orderBits + 1)
		}
		if r.flag() {
			r.golomb()
		}
	}
}
