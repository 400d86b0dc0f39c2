package main

import "math"

func (n *neon) dots() {
	dot := func(name string, prepareX func(x []v)) {
		n.function(name, "func(x, y []float32) float32", func() {
			x, y, sums, a, b := n.base("x"), n.base("y"), n.zeros(4), n.vectors(4), n.vectors(4)
			n.loop("sum", n.length("x"), panelColumns, func() {
				n.read(a, x)
				prepareX(a)
				n.read(b, y)
				n.all("FMLA", sums, a, b)
			})
			n.result(0, n.fold("FADD", sums))
		})
	}
	dot("dot", func([]v) {})
	dot("absDot", func(x []v) { n.all("FABS", x, x) })
	dot("squareDot", func(x []v) { n.all("FMUL", x, x, x) })
}

func (n *neon) dotsInt16() {
	n.function("dotsInt16", "func(dst *[4]int32, x, y []int16, stride int)", func() {
		x, stride, rows := n.base("x"), n.load(n.param("stride")), []string{n.base("y"), n.register(), n.register(), n.register()}
		for i, row := range rows[1:] {
			n.emit("ADD %s<<1, %s, %s", stride, rows[i], row)
		}
		sums, a, b := n.zeros(4), n.vectors(2), n.vectors(2)
		n.loop("sum", n.length("x"), panelColumns, func() {
			n.read(a, x)
			for i, row := range rows {
				n.read(b, row)
				for half := range b {
					n.op("SMLAL", sums[i], a[half], b[half])
					n.op("SMLAL2", sums[i], a[half], b[half])
				}
			}
		})
		n.op("ADDP", sums[0], sums[0], sums[1])
		n.op("ADDP", sums[2], sums[2], sums[3])
		n.op("ADDP", sums[0], sums[0], sums[2])
		n.write(sums[:1], n.load(n.param("dst")))
	})
}

func (n *neon) axpy() {
	n.function("axpy", "func(alpha float32, x, y []float32)", func() {
		x, y, alpha, a, b := n.base("x"), n.base("y"), n.scalar("alpha"), n.vectors(4), n.vectors(4)
		n.loop("add", n.length("x"), panelColumns, func() {
			n.read(a, x)
			n.peek(b, y)
			n.all("FMLA", b, a, alpha)
			n.write(b, y)
		})
	})
}

func (n *neon) scale() {
	n.function("scale", "func(dst []float32, alpha float32, x []float32)", func() {
		dst, x, alpha, a := n.base("dst"), n.base("x"), n.scalar("alpha"), n.vectors(4)
		n.loop("multiply", n.length("x"), panelColumns, func() {
			n.read(a, x)
			n.all("FMUL", a, a, alpha)
			n.write(a, dst)
		})
	})
}

func (n *neon) combine() {
	n.function("combine", "func(dst, factors, rows []float32, stride int)", func() {
		dst, rows, stride, row := n.base("dst"), n.base("rows"), n.stride("stride"), n.register()
		sums, a, factor := n.vectors(4), n.vectors(4), n.vectors(1)
		n.loop("strip", n.length("dst"), panelColumns, func() {
			factors := n.base("factors")
			n.peek(sums, dst)
			n.emit("MOVD %s, %s", rows, row)
			n.loop("row", n.length("factors"), 1, func() {
				n.emit("VLD1R.P 4(%s), %s", factors, list(factor))
				n.peek(a, row)
				n.emit("ADD %s, %s", stride, row)
				n.all("FMLA", sums, a, factor)
			})
			n.write(sums, dst)
			n.emit("ADD $%d, %s", lineBytes, rows)
		})
	})
}

// scan emits a loop that reads each line of the parameter x into the given registers.
func (n *neon) scan(label string, into []v, body func()) {
	x := n.base("x")
	n.loop(label, n.length("x"), panelColumns, func() {
		n.read(into, x)
		body()
	})
}

// scanRow is scan for a row whose length is the parameter cols.
func (n *neon) scanRow(label, row string, into []v, body func()) {
	x := n.copyOf(row)
	n.loop(label, n.load(n.param("cols")), panelColumns, func() {
		n.read(into, x)
		body()
	})
}

func (n *neon) layerNorm() {
	n.function("layerNorm", "func(dst, x, gain, bias []float32, epsilon float32)", func() {
		a, count, sums, squares := n.vectors(4), n.splat(n.length("x")), n.zeros(4), n.zeros(4)
		n.all("SCVTF", count, count)
		n.scan("mean", a, func() { n.all("FADD", sums, sums, a) })
		mean := n.fold("FADD", sums)
		n.all("FDIV", mean, mean, count)
		n.scan("variance", a, func() {
			n.all("FSUB", a, a, mean)
			n.all("FMLA", squares, a, a)
		})
		factor := n.fold("FADD", squares)
		n.all("FDIV", factor, factor, count)
		n.all("FADD", factor, factor, n.scalar("epsilon"))
		n.all("FSQRT", factor, factor)
		n.all("FDIV", factor, n.constant(1), factor)

		dst, gain, bias, gains, out := n.base("dst"), n.base("gain"), n.base("bias"), n.vectors(4), n.vectors(4)
		n.scan("apply", a, func() {
			n.all("FSUB", a, a, mean)
			n.all("FMUL", a, a, factor)
			n.read(gains, gain)
			n.read(out, bias)
			n.all("FMLA", out, a, gains)
			n.write(out, dst)
		})
	})
}

// polynomial loads the terms, and returns a function that emits their evaluation at a line.
func (n *neon) polynomial(terms []float32) func(x []v) []v {
	loaded := make([][]v, len(terms))
	for i, term := range terms {
		loaded[i] = n.constant(term)
	}
	lines := [2][]v{n.vectors(4), n.vectors(4)}
	return func(x []v) []v {
		value := loaded[0]
		for i, term := range loaded[1:] {
			n.move(lines[i%2], term)
			n.all("FMLA", lines[i%2], value, x)
			value = lines[i%2]
		}
		return value
	}
}

// exponential returns a function that emits x = e^x.
func (n *neon) exponential() func(x []v) {
	log2e, exp2, whole, rounded := n.constant(math.Log2E), n.polynomial(exp2Terms), n.vectors(4), n.vectors(1)
	return func(x []v) {
		n.all("FMUL", x, x, log2e)
		n.all("FCVTNS", whole, x)
		for i := range x {
			n.op("SCVTF", rounded[0], whole[i])
			n.op("FSUB", x[i], x[i], rounded[0])
			n.emit("VSHL $23, %s, %s", whole[i], whole[i])
		}
		for i, fraction := range exp2(x) {
			n.emit("VADD %s, %s, %s", whole[i], fraction, x[i])
		}
	}
}

func (n *neon) exp() {
	n.function("exp", "func(x []float32)", func() {
		out, low, high, exp, a := n.base("x"), n.constant(expLow), n.constant(expHigh), n.exponential(), n.vectors(4)
		n.scan("exp", a, func() {
			n.all("FMAX", a, a, low)
			n.all("FMIN", a, a, high)
			exp(a)
			n.write(a, out)
		})
	})
}

func (n *neon) softmax() {
	n.function("softmax", "func(sums, x []float32, stride, cols int)", func() {
		a, parts, floor, exp := n.vectors(4), n.vectors(4), n.constant(softmaxFloor), n.exponential()
		n.eachRow("sums", func(row, sum string) {
			n.peek(parts, row)
			n.scanRow("max", row, a, func() { n.all("FMAX", parts, parts, a) })
			out, top, sums := n.copyOf(row), n.fold("FMAX", parts), parts[1:3]
			n.clear(sums)
			n.scanRow("exp", row, a, func() {
				n.all("FSUB", a, a, top)
				n.all("FMAX", a, a, floor)
				exp(a)
				n.write(a, out)
				n.all("FADD", sums, sums, a[:2])
				n.all("FADD", sums, sums, a[2:])
			})
			n.store(n.fold("FADD", sums), sum)
		})
	})
}

func (n *neon) gelu() {
	n.function("gelu", "func(x []float32)", func() {
		out, zero, end, root := n.base("x"), n.zeros(1), n.constant(tailEnd), n.polynomial(tailTerms)
		a, t := n.vectors(4), n.vectors(4)
		n.scan("gelu", a, func() {
			n.all("FABS", t, a)
			n.all("FMIN", t, t, end)
			tail := root(t)
			for range 3 {
				n.all("FMUL", tail, tail, tail)
			}
			n.all("FMAX", a, a, zero)
			n.all("FMLS", a, t, tail)
			n.write(a, out)
		})
	})
}
