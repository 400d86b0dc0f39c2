// Package bands holds images as their raw samples, of any type and any number of channels,
// and turns them into pixels for a screen.
package bands

import (
	"encoding/binary"
	"fmt"
	"math"

	"codeberg.org/sbinet/npyio/npy/float16"
)

// Number is the way in which a sample's bits are read.
type Number string

// The kinds of number.
const (
	Unsigned Number = "uint"
	Signed   Number = "int"
	Float    Number = "float"
)

// Type is that of one sample.
type Type struct {
	Number Number
	Bits   int
}

func (t Type) String() string { return fmt.Sprint(t.Number, t.Bits) }

// Readable says that Band.Row can read samples of this type.
func (t Type) Readable() bool {
	switch t.Bits {
	case 16, 32, 64:
		return true
	case 8:
		return t.Number != Float
	}
	return t.Number == Unsigned && t.Bits >= 1 && t.Bits < 16
}

// nominal is the range that the type has in ordinary pictures.
func (t Type) nominal() Range {
	if t.Number == Float {
		return Range{White: 1}
	}
	levels := math.Ldexp(1, t.Bits)
	if t.Number == Signed {
		return Range{Black: -levels / 2, White: levels/2 - 1}
	}
	return Range{White: levels - 1}
}

// Band is one channel of an image. Its samples may lie between those of other bands.
type Band struct {
	Data  []byte
	Type  Type
	Order binary.ByteOrder
	// Stride is the length of a row in bytes. In each, the band's samples are those numbered First, First+Step, and so on.
	Stride, First, Step int
}

// Row fills out with the first samples of row y.
func (b *Band) Row(y int, out []float64) {
	row := b.Data[y*b.Stride:][:b.Stride]
	if b.Type == (Type{Unsigned, 8}) {
		for x := range out {
			out[x] = float64(row[b.First+x*b.Step])
		}
		return
	}
	for x := range out {
		out[x] = b.Type.value(b.bits(row, b.First+x*b.Step))
	}
}

func (b *Band) bits(row []byte, index int) uint64 {
	switch b.Type.Bits {
	case 16:
		return uint64(b.Order.Uint16(row[2*index:]))
	case 32:
		return uint64(b.Order.Uint32(row[4*index:]))
	case 64:
		return b.Order.Uint64(row[8*index:])
	}
	// Other sizes are packed with the highest bit first.
	start, end := index*b.Type.Bits, (index+1)*b.Type.Bits
	var packed uint64
	for _, octet := range row[start/8 : (end+7)/8] {
		packed = packed<<8 | uint64(octet)
	}
	return packed >> (-end & 7) & (1<<b.Type.Bits - 1)
}

func (t Type) value(bits uint64) float64 {
	switch {
	case t.Number == Unsigned:
		return float64(bits)
	case t.Number == Signed:
		spare := 64 - t.Bits
		return float64(int64(bits<<spare) >> spare)
	case t.Bits == 64:
		return math.Float64frombits(bits)
	case t.Bits == 32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return float64(float16.Float16Frombits(uint16(bits)).Float32())
}
