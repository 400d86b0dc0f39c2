package jpegfile

import (
	"bytes"
	"slices"

	"labeler/internal/simd"
)

// A place in a unit is placesPerBlock times the block's number, plus the number of coefficients passed.
// A code that ends a block adds endsBlock, so that one sum tells every case apart:
//
//	   0-63  the block goes on
//	     64  it is full, and so needs no code to end it
//	128-191  a code has ended it
//	 others  it was full before the last code, which belongs to the next block
const (
	placesPerBlock = 256
	endsBlock      = 128
)

// run stands for some codes of one block, with their values.
type run struct{ bits, advance uint8 }

// noRun, for a code that is too long, leads to a retry from any place.
var noRun = run{advance: endsBlock + 64}

func (r run) entry() uint16 { return uint16(r.bits)<<simd.PlaceBits | uint16(r.advance) }

// skipper passes over blocks several codes at a time, with no branch at their ends.
// Each component has two tables: for the start of a block, and for the rest.
type skipper struct {
	simd.Tracer
	// filledFrom has the definitions of each component's Huffman tables. A camera uses the same for every photo.
	filledFrom [3][]byte
}

func (s *skipper) prepare(blocks []unitBlock) {
	// tableOf returns a block's first table. Components with the same Huffman tables share theirs.
	tableOf := func(i int) int {
		b := &blocks[i%len(blocks)]
		return 2 * blocks[slices.IndexFunc(blocks, func(other unitBlock) bool { return other.dc == b.dc && other.ac == b.ac })].component
	}
	for i, b := range blocks {
		table, nextTable := tableOf(i), tableOf(i+1)
		if definitions := slices.Concat(b.dc.definition, b.ac.definition); !bytes.Equal(s.filledFrom[table/2], definitions) {
			s.filledFrom[table/2] = definitions
			s.fill(table, b.dc, b.ac, true)
			s.fill(table+1, b.ac, b.ac, false)
		}
		for sum := range placesPerBlock {
			place := i*placesPerBlock + sum
			if sum < 64 {
				s.TableOf[place] = uint32(table+min(sum, 1)) << simd.RunBits
				continue
			}
			s.TableOf[place] = uint32(nextTable) << simd.RunBits
			s.Steps[place] = simd.NextSlot + uint64((i+1)%len(blocks)*placesPerBlock) - uint64(place)
			if sum != 64 && (sum < endsBlock || sum >= endsBlock+64) {
				s.Steps[place] |= simd.Retry
			}
		}
	}
}

// fill makes one table, for runs that begin with a code of first. At the start of a block, that is the DC code.
func (s *skipper) fill(table int, first, ac *huffman, startsBlock bool) {
	codes := s.Codes[table<<simd.CodeBits:][:1<<simd.CodeBits]
	runs := s.Runs[table<<simd.RunBits:][:1<<simd.RunBits]
	for i := 0; i < len(codes); {
		c := first.decode(uint64(i) << (64 - simd.CodeBits))
		r := run{}.with(c)
		if startsBlock {
			r.advance = 1
		}
		count := 1 << (simd.CodeBits - c.length())
		repeat(codes[i:][:count], r.entry())
		if start := i >> (simd.CodeBits - simd.RunBits); c.length() > simd.RunBits {
			runs[start] = noRun.entry()
		} else {
			fillRuns(runs[start:][:1<<(simd.RunBits-c.length())], start, r, ac)
		}
		i += count
	}
}

func (r run) with(c code) run {
	if c.advance >= endsBand {
		return run{r.bits + c.bits, r.advance + endsBlock}
	}
	return run{r.bits + c.bits, r.advance + c.advance}
}

// fillRuns extends a run as far as the bits of each entry allow. The entries begin at start in their table.
func fillRuns(entries []uint16, start int, first run, ac *huffman) {
	for i := range entries {
		window, r := uint64(start+i)<<(64-simd.RunBits), first
		for r.bits < simd.RunBits && r.advance < 64-16 {
			c := ac.decode(window << r.bits)
			if r.bits+c.length() > simd.RunBits {
				break
			}
			r = r.with(c)
		}
		entries[i] = r.entry()
	}
}

func repeat(entries []uint16, entry uint16) {
	entries[0] = entry
	for done := 1; done < len(entries); done *= 2 {
		copy(entries[done:], entries[:done])
	}
}
