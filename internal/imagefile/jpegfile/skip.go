package jpegfile

// skipBits is the number of bits by which a run of codes is looked up.
const skipBits = 12

// skip stands for the codes that start within skipBits. Its zero value means a code too long for that.
type skip struct {
	// bits and advance are as in code, for them all. before is the advance of all but the last.
	bits, advance, before uint8
	_                     uint8
}

// skipper passes over AC coefficients several codes at a time. This is where a large photo's time goes.
type skipper struct {
	runs [1 << skipBits]skip
	*huffman
}

func newSkipper(h *huffman) *skipper {
	s := &skipper{huffman: h}
	for i := range s.runs {
		run := &s.runs[i]
		for run.bits < skipBits && run.advance < 64 {
			c := h.short[uint64(i)<<(64-skipBits+run.bits)>>(64-lookahead)]
			if c.bits == 0 || run.bits+c.bits-c.size > skipBits {
				break
			}
			run.before = run.advance
			run.advance += c.advance
			run.bits += c.bits
		}
	}
	return s
}

// skipDetail passes over a block's AC coefficients. Each window serves two look-ups.
func (r *bitReader) skipDetail(s *skipper) {
	data, at := r.data, r.at
	for k := uint8(1); k < 64; {
		w := window(data, at)
		for range 2 {
			run := s.runs[w>>(64-skipBits)]
			// A block that is full ends with no code for that, perhaps within the run.
			if run.bits == 0 || k+run.before >= 64 {
				c := s.decode(w)
				run = skip{bits: c.bits, advance: c.advance}
			}
			at += uint(run.bits)
			w <<= run.bits & 63
			if k += run.advance; k >= 64 {
				break
			}
		}
	}
	r.at = at
}
