package hevc

// Colours says how to turn luma and chroma into red, green and blue.
type Colours struct {
	// Matrix is a code of ITU-T H.273, if HasMatrix.
	Matrix    int
	HasMatrix bool
	FullRange bool
}

// readUsability keeps the colours of the video usability information (E.2.1), and steps over the rest.
func readUsability(r *bitReader, subLayers int) (c Colours) {
	const customAspect = 255
	if r.flag() && r.bits(8) == customAspect {
		r.skip(32)
	}
	if overscan := r.flag(); overscan {
		r.skip(1)
	}
	if signalType := r.flag(); signalType {
		r.skip(3)
		c.FullRange = r.flag()
		if c.HasMatrix = r.flag(); c.HasMatrix {
			r.skip(16) // the primaries and the transfer curve
			c.Matrix = r.bits(8)
		}
	}
	if chromaLocation := r.flag(); chromaLocation {
		r.skipGolombs(2)
	}
	r.skip(3)
	if displayWindow := r.flag(); displayWindow {
		r.skipGolombs(4)
	}
	if timing := r.flag(); timing {
		r.skip(64)
		if r.flag() {
			r.golomb()
		}
		if r.flag() {
			skipBuffering(r, subLayers)
		}
	}
	if restrictions := r.flag(); restrictions {
		r.skip(3)
		r.skipGolombs(5)
	}
	return c
}

// skipBuffering steps over the parameters of the hypothetical reference decoder (E.2.2).
func skipBuffering(r *bitReader, subLayers int) {
	kinds := r.bits(1)
	kinds += r.bits(1)
	numbers := 2
	if kinds > 0 {
		if subPictures := r.flag(); subPictures {
			r.skip(23)
			numbers = 4
		}
		r.skip(23)
	}
	for range subLayers + 1 {
		lowDelay := false
		if fixedRate := r.flag(); fixedRate || r.flag() {
			r.golomb()
		} else {
			lowDelay = r.flag()
		}
		buffers := 1
		if !lowDelay {
			buffers += r.upTo(31)
		}
		for range kinds * buffers {
			r.skipGolombs(numbers)
			r.skip(1)
		}
	}
}
