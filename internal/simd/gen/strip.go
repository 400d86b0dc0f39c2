package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	panelColumns = 16
	lineBytes    = 4 * panelColumns // one step of one panel
	tileRows     = 6
)

// strip is the frame that all products share. It multiplies every row of A by a few panels of B,
// a tile of registers at a time. Each step takes a 32-bit word from every row, which is one float
// or four bytes, and a line from every panel.
type strip struct {
	*isa
	panels, width         int // width counts vectors
	sums, weights, inputs []reg.VecPhysical
	rows                  []reg.Register
	b, step               reg.Register
	panelBytes, triple    reg.Register
	ahead                 reg.Register
	fetchRate             Mem // bytes for every two steps
}

func productSignature(word string) string {
	return fmt.Sprintf("func(c []float32, cStride int, a []%[1]s, aStride, rows, depth int, b []%[1]s, bias []float32, add bool)", word)
}

// products emits a kernel for one panel and, if the registers hold such a tile, one for four.
func (s *isa) products(name, word string, extraLines func(depth reg.Register), tile func(*strip)) {
	s.product(name, word, 1, extraLines, tile)
	if s.lanes == panelColumns {
		s.product(name+"Wide", word, 4, extraLines, tile)
	}
}

// product emits a kernel around tile, which leaves its results in sums. extraLines adds, to a
// register that holds the depth, the lines of a panel that are not weights.
func (s *isa) product(name, word string, panels int, extraLines func(depth reg.Register), tile func(*strip)) {
	s.function(name, productSignature(word))
	Attributes(0) // A tile's totals can be too large for a frame that never grows the stack.
	t := &strip{isa: s, panels: panels, width: panels * panelColumns / s.lanes, triple: GP64(), step: GP64()}
	t.sums, t.weights, t.inputs = s.vectors(tileRows*t.width), s.vectors(t.width), s.vectors(2)

	t.setFetchRate()
	t.panelBytes, t.ahead = Load(Param("depth"), GP64()), base("b")
	extraLines(t.panelBytes)
	IMUL3Q(U8(lineBytes), t.panelBytes, t.panelBytes)
	LEAQ(Mem{Base: t.panelBytes, Index: t.panelBytes, Scale: 2}, t.triple)
	for range panels {
		ADDQ(t.panelBytes, t.ahead)
	}

	Label("tile")
	t.b, t.rows = base("b"), rowPointers("a")
	XORQ(t.step, t.step)
	tile(t)
	t.store(rowPointers("c"))
	advance("a")
	advance("c")
	SUBQ(U8(tileRows), address(Param("rows")))
	JG(LabelRef("tile"))
	s.ret()
}

// setFetchRate spreads the fetching of the next strip over all the tiles of this one.
func (t *strip) setFetchRate() {
	const most = lineBytes / 3 // No line is passed over, in a loop of six steps.
	MOVL(U32(2*lineBytes*t.panels*tileRows), reg.EAX)
	XORL(reg.EDX, reg.EDX)
	DIVQ(address(Param("rows")))
	ADDQ(U8(2), reg.RAX) // A little early is better than late.
	MOVL(U32(most), reg.EDX)
	CMPQ(reg.RAX, reg.RDX)
	CMOVQGT(reg.RDX, reg.RAX)
	t.fetchRate = AllocLocal(8)
	MOVQ(reg.RAX, t.fetchRate)
}

// rowPointers returns the addresses of a tile's rows in the named matrix. Rows past the last
// repeat it, and so compute and store the same values again: no kernel needs a tail.
func rowPointers(matrix string) []reg.Register {
	rows := []reg.Register{base(matrix)}
	for i := 1; i < tileRows; i++ {
		row := Load(Param(matrix+"Stride"), GP64())
		LEAQ(Mem{Base: rows[i-1], Index: row, Scale: 4}, row)
		CMPQ(address(Param("rows")), U8(i))
		CMOVQLE(rows[i-1], row)
		rows = append(rows, row)
	}
	return rows
}

// advance moves the named matrix down by a tile.
func advance(matrix string) {
	distance := Load(Param(matrix+"Stride"), GP64())
	IMUL3Q(U8(4*tileRows), distance, distance)
	ADDQ(distance, address(Param(matrix).Base()))
}

// line addresses the j-th vector across the panels' current line.
func (t *strip) line(j int) Mem {
	perPanel := t.width / t.panels
	return []Mem{
		{Base: t.b},
		{Base: t.b, Index: t.panelBytes, Scale: 1},
		{Base: t.b, Index: t.panelBytes, Scale: 2},
		{Base: t.b, Index: t.triple, Scale: 1},
	}[j/perPanel].Offset(j % perPanel * t.bytes())
}

// word addresses the current word of row i.
func (t *strip) word(i int) Mem { return Mem{Base: t.rows[i], Index: t.step, Scale: 4} }

// fill sets the j-th sum of every row to from(j).
func (t *strip) fill(from func(j int) Mem) {
	for i, sum := range t.sums {
		VMOVUPS(from(i%t.width), sum)
	}
}

// steps emits a loop that multiplies each word by its line, unroll steps at a time.
func (t *strip) steps(label string, limit Op, unroll int, multiplyAdd func(weight, input, sum reg.VecPhysical)) {
	t.loop(label, limit, unroll, func() {
		for u := range unroll {
			t.loadLine(u, t.weights)
			for i := range t.rows {
				VBROADCASTSS(t.word(i).Offset(4*u), t.inputs[0])
				for j, weight := range t.weights {
					multiplyAdd(weight, t.inputs[0], t.sums[i*t.width+j])
				}
			}
		}
	})
}

// loadLine loads the line that lies some steps past the current one.
func (t *strip) loadLine(steps int, into []reg.VecPhysical) {
	for j, weight := range into {
		VMOVUPS(t.line(j).Offset(lineBytes*steps), weight)
	}
}

// loop emits body, which takes unroll steps. It runs while the step is below limit, and at least once.
func (t *strip) loop(label string, limit Op, unroll int, body func()) {
	Label(label)
	body()
	// The next strip comes from memory, so a little of it is fetched in every round of this one.
	PREFETCHT1(Mem{Base: t.ahead})
	for range max(unroll/2, 1) {
		ADDQ(t.fetchRate, t.ahead)
	}
	ADDQ(U32(lineBytes*unroll), t.b)
	ADDQ(U8(unroll), t.step)
	CMPQ(t.step, limit)
	JL(LabelRef(label))
}

// store writes the sums to the rows, after adding what is there if the parameter add is set.
func (t *strip) store(rows []reg.Register) {
	cell := func(i int) Mem { return Mem{Base: rows[i/t.width], Disp: i % t.width * t.bytes()} }
	CMPB(address(Param("add")), U8(0))
	JE(LabelRef("store"))
	for i, sum := range t.sums {
		VADDPS(cell(i), sum, sum)
	}
	Label("store")
	for i, sum := range t.sums {
		VMOVUPS(sum, cell(i))
	}
}
