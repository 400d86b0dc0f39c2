// Package likeness finds near-duplicates, and puts images that look alike next to each other.
//
// Both start from a short code of each image's class token, which is quick to compare (Charikar, 2002).
package likeness

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"

	"labeler/internal/al"
	"labeler/internal/simd"
)

const (
	codeBits = 256
	// meanSample is how many rows the centre is taken from.
	meanSample = 4096
)

// code says on which side of each of some random planes a vector lies. Two codes differ in proportion to their vectors' angle.
type code [codeBits / 64]uint64

func (c *code) distance(other *code) int {
	return bits.OnesCount64(c[0]^other[0]) + bits.OnesCount64(c[1]^other[1]) + bits.OnesCount64(c[2]^other[2]) + bits.OnesCount64(c[3]^other[3])
}

// from returns 64 of the bits, starting at one and going round.
func (c *code) from(start int) uint64 {
	word := start / 64
	shift := uint(start % 64)
	return c[word]<<shift | c[(word+1)%len(c)]>>(64-shift)
}

// encode gives each row its code. The planes pass through the rows' mean, so that what all have in common takes no bits.
func encode(ctx context.Context, rows int, view al.View) ([]code, error) {
	random := rand.New(rand.NewPCG(1, 1))
	planes := simd.NewMatrix(codeBits, view.Width)
	mean := make([]float32, view.Width)
	sample := al.Sample(rows, meanSample, 0)
	for _, row := range sample {
		simd.Axpy(1/float32(len(sample)), view.Row(row), mean)
	}
	offsets := make([]float32, codeBits)
	for i := range offsets {
		plane := planes.Row(i)
		for j := range plane {
			plane[j] = float32(random.NormFloat64())
		}
		offsets[i] = -simd.Dot(plane, mean)
	}
	packed := simd.Pack(planes)
	codes := make([]code, rows)
	al.Parallel(rows, 256, func(lo, hi int) {
		if ctx.Err() != nil {
			return
		}
		vectors := simd.NewMatrix(hi-lo, view.Width)
		for row := lo; row < hi; row++ {
			copy(vectors.Row(row-lo), view.Row(row))
		}
		sides := simd.NewMatrix(hi-lo, codeBits)
		simd.Mul(sides, vectors, packed, offsets)
		for row := lo; row < hi; row++ {
			for i, side := range sides.Row(row - lo) {
				// The sign bit, since a branch here would be mispredicted half the time.
				codes[row][i/64] |= uint64(math.Float32bits(side)>>31) << (i % 64)
			}
		}
	})
	return codes, ctx.Err()
}
