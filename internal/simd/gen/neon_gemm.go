package main

import "slices"

// neonTile is the arm64 counterpart of [strip], for one panel.
type neonTile struct {
	*neon
	sums            [][]v // a line for each row
	weights, inputs []v
	rows            []string
	b               string
}

func (n *neon) product(name, word string, tile func(neonTile)) {
	n.function(name, productSignature(word), func() {
		t := neonTile{neon: n, weights: n.vectors(2), inputs: n.vectors(tileRows)}
		for range tileRows {
			t.sums, t.rows = append(t.sums, n.vectors(4)), append(t.rows, n.register())
		}
		left := n.load(n.param("rows"))
		// point aims the rows at a matrix, repeating its last row, and moves it down by a tile.
		point := func(matrix, stride string) {
			n.emit("MOVD %s, %s", matrix, t.rows[0])
			for i := 1; i < tileRows; i++ {
				n.emit("ADD %s, %s", stride, matrix)
				n.emit("CMP $%d, %s", i, left)
				n.emit("CSEL GT, %s, %s, %s", matrix, t.rows[i-1], t.rows[i])
			}
			n.emit("ADD %s, %s", stride, matrix)
		}
		a, aStride, c, cStride := n.base("a"), n.stride("aStride"), n.base("c"), n.stride("cStride")
		n.label("tile")
		t.b = n.base("b")
		point(a, aStride)
		tile(t)
		point(c, cStride)
		t.store()
		n.emit("SUBS $%d, %s", tileRows, left)
		n.emit("BGT tile")
	})
}

func (t neonTile) store() {
	t.emit("MOVBU %s, %s", address(t.param("add")).Asm(), scratch)
	t.emit("CBZ %s, store", scratch)
	for i, row := range t.rows {
		t.peek(t.inputs[:4], row)
		t.all("FADD", t.sums[i], t.sums[i], t.inputs)
	}
	t.label("store")
	for i, row := range t.rows {
		t.write(t.sums[i], row)
	}
}

// step multiplies one lane of every row's inputs by the panel's next line.
func (t neonTile) step(instruction string, lane uint32) {
	for half := 0; half < 4; half += 2 {
		t.read(t.weights, t.b)
		for i, input := range t.inputs {
			for j, weight := range t.weights {
				t.opLane(instruction, lane, t.sums[i][half+j], weight, input)
			}
		}
	}
}

// fours runs the steps that come in fours, and returns a register that holds their remainder − 4.
func (t neonTile) fours(instruction string) string {
	depth := t.load(t.param("depth"))
	t.loop("fours", depth, 4, func() {
		for i, row := range t.rows {
			t.read(t.inputs[i:i+1], row)
		}
		for lane := range uint32(4) {
			t.step(instruction, lane)
		}
	})
	return depth
}

func (n *neon) gemm() {
	n.product("gemm", "float32", func(t neonTile) {
		t.peek(t.sums[0], t.base("bias"))
		t.move(slices.Concat(t.sums[1:]...), t.sums[0])
		rest := t.fours("FMLA by lane")
		t.emit("ADD $4, %s", rest)
		t.loop("rest", rest, 1, func() {
			for i, row := range t.rows {
				t.emit("VLD1R.P 4(%s), %s", row, list(t.inputs[i:i+1]))
			}
			t.step("FMLA by lane", 0)
		})
	})
}

// gemmDot needs the dot product extension. Its inputs are signed, so its sums start from zero.
func (n *neon) gemmDot() {
	n.product("gemmDot", "uint32", func(t neonTile) {
		t.emit("ADD $%d, %s", lineBytes, t.b)
		t.clear(slices.Concat(t.sums...))
		t.fours("SDOT by lane")

		line, rowScale := t.inputs[:4], t.weights[:1]
		t.peek(line, t.b)
		for i, sums := range t.sums {
			t.emit("VLD1R (%s), %s", t.rows[i], list(rowScale))
			t.all("SCVTF", sums, sums)
			t.all("FMUL", sums, sums, line)
			t.all("FMUL", sums, sums, rowScale)
		}
		t.peek(line, t.base("bias"))
		for _, sums := range t.sums {
			t.all("FADD", sums, sums, line)
		}
	})
}
