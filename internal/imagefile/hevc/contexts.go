package hevc

import "math/bits"

// contexts holds for each context twice its state, plus its more likely value. It has room for any byte as an index.
type contexts [256]uint8

// The first context of each element of the syntax.
const (
	saoMergeContext          = 0
	saoKindContext           = saoMergeContext + 1
	splitCodingContext       = saoKindContext + 1
	losslessContext          = splitCodingContext + 3
	partitionContext         = losslessContext + 1
	likelyModeContext        = partitionContext + 1
	chromaModeContext        = likelyModeContext + 1
	splitTransformContext    = chromaModeContext + 1
	lumaCodedContext         = splitTransformContext + 3
	chromaCodedContext       = lumaCodedContext + 2
	qpDeltaContext           = chromaCodedContext + 5
	chromaOffsetContext      = qpDeltaContext + 2
	skipTransformContext     = chromaOffsetContext + 2
	lastColumnContext        = skipTransformContext + 2
	lastRowContext           = lastColumnContext + 18
	groupCodedContext        = lastRowContext + 18
	lumaSignificantContext   = groupCodedContext + 4
	chromaSignificantContext = lumaSignificantContext + 27
	aboveOneContext          = chromaSignificantContext + 15
	aboveTwoContext          = aboveOneContext + 24
)

// initialValues are those of intra slices (tables 9-5 to 9-37).
var initialValues = [...]uint8{
	saoMergeContext:    153,
	saoKindContext:     200,
	splitCodingContext: 139, 141, 157,
	losslessContext:       154,
	partitionContext:      184,
	likelyModeContext:     184,
	chromaModeContext:     63,
	splitTransformContext: 153, 138, 138,
	lumaCodedContext: 111, 141,
	chromaCodedContext: 94, 138, 182, 154, 154,
	qpDeltaContext: 154, 154,
	chromaOffsetContext: 154, 154,
	skipTransformContext: 139, 139,
	lastColumnContext: 110, 110, 124, 125, 140, 153, 125, 127, 140, 109, 111, 143, 127, 111, 79, 108, 123, 63,
	lastRowContext: 110, 110, 124, 125, 140, 153, 125, 127, 140, 109, 111, 143, 127, 111, 79, 108, 123, 63,
	groupCodedContext: 91, 171, 134, 141,
	lumaSignificantContext: 111, 111, 125, 110, 110, 94, 124, 108, 124,
	107, 125, 141, 179, 153, 125, 107, 125, 141, 179, 153, 125, 107, 125, 141, 179, 153, 125,
	chromaSignificantContext: 140, 139, 182, 182, 152, 136, 152, 136, 153, 136, 139, 111, 136, 139, 111,
	aboveOneContext: 140, 92, 137, 138, 140, 152, 138, 139, 153, 74, 149, 92, 139, 107, 122, 152, 140, 179, 166, 182, 140, 227, 122, 197,
	aboveTwoContext: 138, 153, 136, 167, 152, 152,
}

// resetContexts follows 9.3.2.2.
func (c *cabac) resetContexts(qp int) {
	for i, value := range initialValues {
		slope := int(value>>4)*5 - 45
		offset := int(value&15)<<3 - 16
		if state := clamp(slope*clamp(qp, 0, mostQP)>>4+offset, 1, 126); state <= 63 {
			c.contexts[i] = uint8(63-state) << 1
		} else {
			c.contexts[i] = uint8(state-64)<<1 | 1
		}
	}
}

// unlikelySpans is the standard's rangeTabLps.
var unlikelySpans = [64][4]uint8{
	{128, 176, 208, 240}, {128, 167, 197, 227}, {128, 158, 187, 216}, {123, 150, 178, 205},
	{116, 142, 169, 195}, {111, 135, 160, 185}, {105, 128, 152, 175}, {100, 122, 144, 166},
	{95, 116, 137, 158}, {90, 110, 130, 150}, {85, 104, 123, 142}, {81, 99, 117, 135},
	{77, 94, 111, 128}, {73, 89, 105, 122}, {69, 85, 100, 116}, {66, 80, 95, 110},
	{62, 76, 90, 104}, {59, 72, 86, 99}, {56, 69, 81, 94}, {53, 65, 77, 89},
	{51, 62, 73, 85}, {48, 59, 69, 80}, {46, 56, 66, 76}, {43, 53, 63, 72},
	{41, 50, 59, 69}, {39, 48, 56, 65}, {37, 45, 54, 62}, {35, 43, 51, 59},
	{33, 41, 48, 56}, {32, 39, 46, 53}, {30, 37, 43, 50}, {29, 35, 41, 48},
	{27, 33, 39, 45}, {26, 31, 37, 43}, {24, 30, 35, 41}, {23, 28, 33, 39},
	{22, 27, 32, 37}, {21, 26, 30, 35}, {20, 24, 29, 33}, {19, 23, 27, 31},
	{18, 22, 26, 30}, {17, 21, 25, 28}, {16, 20, 23, 27}, {15, 19, 22, 25},
	{14, 18, 21, 24}, {14, 17, 20, 23}, {13, 16, 19, 22}, {12, 15, 18, 21},
	{12, 14, 17, 20}, {11, 14, 16, 19}, {11, 13, 15, 18}, {10, 12, 15, 17},
	{10, 12, 14, 16}, {9, 11, 13, 15}, {9, 11, 12, 14}, {8, 10, 12, 14},
	{8, 9, 11, 13}, {7, 9, 11, 12}, {7, 9, 10, 12}, {7, 8, 10, 11},
	{6, 8, 9, 11}, {6, 7, 9, 10}, {6, 7, 8, 9}, {2, 2, 2, 2},
}

// nextStates is by a context's byte after its likely value, and by the complement of that byte after the other.
var nextStates = func() (next [256]uint8) {
	afterUnlikely := [64]uint8{
		0, 0, 1, 2, 2, 4, 4, 5, 6, 7, 8, 9, 9, 11, 11, 12, 13, 13, 15, 15, 16, 16, 18, 18, 19, 19, 21, 21, 22, 22, 23, 24,
		24, 25, 26, 26, 27, 27, 28, 29, 29, 30, 30, 30, 31, 32, 32, 33, 33, 33, 34, 34, 35, 35, 35, 36, 36, 36, 37, 37, 37, 38, 38, 63,
	}
	for context := range uint8(128) {
		state, likely := context>>1, context&1
		next[context] = min(state+1, 62)<<1 | likely
		if state == 0 {
			likely ^= 1
		}
		next[^context] = afterUnlikely[state]<<1 | likely
	}
	return next
}()

// doublings brings a span back to nine bits.
var doublings = func() (shifts [512]uint8) {
	for span := range shifts {
		shifts[span] = uint8(9 - bits.Len(uint(span)))
	}
	return shifts
}()
