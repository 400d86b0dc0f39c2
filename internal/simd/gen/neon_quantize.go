package main

func (n *neon) transpose() {
	n.function("transpose", "func(dst, src []float32, stride int)", func() {
		dst, src, stride, row := n.base("dst"), n.base("src"), n.stride("stride"), n.register()
		a, pairs, lines := n.vectors(4), n.vectors(4), n.vectors(panelColumns)
		n.loop("square", n.length("dst"), 4*panelColumns, func() {
			n.emit("MOVD %s, %s", src, row)
			for part := range 4 {
				for i := range a {
					n.peek(a[i:i+1], row)
					n.emit("ADD %s, %s", stride, row)
				}
				for i, pair := range pairs {
					n.emit("VTRN%d %s, %s, %s", 1+i%2, a[i/2*2+1], a[i/2*2], pair)
				}
				for i := range 4 {
					n.emit("VTRN%d %s, %s, %s", 1+i/2, pairs[i%2+2].as("D2"), pairs[i%2].as("D2"), lines[4*i+part].as("D2"))
				}
			}
			for i := range 4 {
				n.write(lines[4*i:][:4], dst)
			}
			n.emit("ADD $16, %s", src)
		})
	})
}

// rotate loads every fourth value into the same register, so that the two stages between
// neighbours need no shuffle. Only the next two do.
func (n *neon) rotate() {
	n.function("rotate", "func(dst, x []float32)", func() {
		dst, x, a, spare := n.base("dst"), n.base("x"), n.vectors(rotationSize/4), n.vectors(2)
		butterfly := func(sum, difference, left, right v) {
			n.op("FSUB", spare[0], left, right)
			n.op("FADD", sum, left, right)
			n.move([]v{difference}, spare)
		}
		n.loop("group", n.length("x"), rotationSize, func() {
			for i := 0; i < len(a); i += 4 {
				n.emit("VLD4.P %d(%s), %s", lineBytes, x, list(a[i:i+4]))
			}
			for distance := 1; distance < len(a); distance *= 2 {
				for i := range a {
					if i&distance == 0 {
						butterfly(a[i], a[i+distance], a[i], a[i+distance])
					}
				}
			}
			for i := 0; i < len(a); i += 2 {
				// Unzipping two registers moves the lowest bit of the lane to the choice of register,
				// and the others down. Three times is a full circle; the first two bring lanes' bits.
				for turn := range 3 {
					n.emit("VUZP1 %s, %s, %s", a[i+1], a[i], spare[0])
					n.emit("VUZP2 %s, %s, %s", a[i+1], a[i], spare[1])
					if turn == 2 {
						n.move(a[i:i+2], spare)
						break
					}
					n.op("FADD", a[i], spare[0], spare[1])
					n.op("FSUB", a[i+1], spare[0], spare[1])
				}
			}
			for i := 0; i < len(a); i += 4 {
				n.emit("VST4.P %s, %d(%s)", list(a[i:i+4]), lineBytes, dst)
			}
		})
	})
}

func (n *neon) peaks() {
	n.function("peaks", "func(out, x []float32, stride, cols int)", func() {
		a, parts := n.vectors(4), n.vectors(4)
		n.eachRow("out", func(row, peak string) {
			n.clear(parts)
			n.scanRow("max", row, a, func() {
				n.all("FABS", a, a)
				n.all("FMAX", parts, parts, a)
			})
			n.store(n.fold("FMAX", parts), peak)
		})
	})
}

func (n *neon) round() {
	n.function("round", "func(dst []uint32, dstStride int, factors, x []float32, stride, cols int, offset uint32)", func() {
		dst, dstStride, factor, offset, a := n.base("dst"), n.stride("dstStride"), n.vectors(1), n.scalar("offset"), n.vectors(4)
		n.eachRow("factors", func(row, value string) {
			out := n.copyOf(dst)
			n.emit("VLD1R (%s), %s", value, list(factor))
			n.scanRow("round", row, a, func() {
				n.all("FMUL", a, a, factor)
				n.all("FCVTNS", a, a)
				n.emit("VUZP1 %s, %s, %[2]s", a[1].as("H8"), a[0].as("H8"))
				n.emit("VUZP1 %s, %s, %[2]s", a[3].as("H8"), a[2].as("H8"))
				n.emit("VUZP1 %s, %s, %[2]s", a[2].as("B16"), a[0].as("B16"))
				n.emit("VADD %s, %s, %[2]s", offset[0].as("B16"), a[0].as("B16"))
				n.write(a[:1], out)
			})
			n.emit("ADD %s, %s", dstStride, dst)
		})
	})
}

// down emits a loop over the rows of src, four at a time, and calls body for each of the four.
func (n *neon) down(body func(i int, row []v)) {
	src, stride, row := n.base("src"), n.stride("stride"), n.vectors(4)
	n.loop("down", n.load(n.param("rows")), 4, func() {
		for i := range 4 {
			n.peek(row, src)
			n.emit("ADD %s, %s", stride, src)
			body(i, row)
		}
	})
}

func (n *neon) writeLines(name string, lines ...[]v) {
	out := n.base(name)
	for _, line := range lines {
		n.write(line, out)
	}
}

func (n *neon) measureColumns() {
	n.function("measureColumns", "func(out, src []float32, stride, rows int)", func() {
		peaks, squares := n.zeros(4), [][]v{n.zeros(4), n.zeros(4)}
		n.down(func(i int, row []v) {
			n.all("FABS", row, row)
			n.all("FMAX", peaks, peaks, row)
			n.all("FMLA", squares[i/2], row, row)
		})
		n.writeLines("out", peaks, squares[0], squares[1])
	})
}

func (n *neon) roundColumns() {
	n.function("roundColumns", "func(dst []uint32, sums []int32, factors, src []float32, stride, rows int)", func() {
		dst, factors, words, sums := n.base("dst"), n.vectors(4), n.vectors(4), [][]v{n.zeros(4), n.zeros(4)}
		n.peek(factors, n.base("factors"))
		n.down(func(i int, row []v) {
			n.all("FMUL", row, row, factors)
			n.all("FCVTNS", row, row)
			for j, r := range row {
				n.emit("VADD %s, %s, %[2]s", r, sums[i/2][j])
				n.emit("VSLI $%d, %s, %s", 8*i, r, words[j])
			}
			if i == 3 {
				n.write(words, dst)
			}
		})
		n.writeLines("sums", sums...)
	})
}
