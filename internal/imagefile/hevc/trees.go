package hevc

import (
	"image"
	"math"
)

// tree is a coding tree block: one of the equal squares that a picture is cut into.
type tree struct {
	// at and tile are in trees.
	at   image.Point
	tile image.Rectangle
	// slice is nil until the tree is decoded.
	slice   *slice
	offsets [3]sampleOffsets
}

// cell is what is kept of each 8 x 8 luma samples. The sizes are base-2 logarithms.
type cell struct {
	qp                        int8
	codingSize, transformSize uint8
	unfiltered                bool
}

const cellSide = 8

func (d *Decoder) cellAt(x, y int) *cell { return &d.cells[y>>3*d.cellsAcross+x>>3] }

// cellRow returns the cells along the top of a block.
func (d *Decoder) cellRow(x, y, side int) []cell {
	return d.cells[y>>3*d.cellsAcross+x>>3:][:(side+cellSide-1)>>3]
}

// layOutTrees orders them tile by tile (6.5.1).
func (d *Decoder) layOutTrees() error {
	count := d.sps.trees()
	columns, columnsFit := d.pps.columns.bounds(count.X)
	rows, rowsFit := d.pps.rows.bounds(count.Y)
	if !columnsFit || !rowsFit {
		return errDamaged
	}
	d.across = count.X
	d.trees = resized(d.trees, count.X*count.Y)
	d.order = d.order[:0]
	for row := range d.pps.rows.count {
		for column := range d.pps.columns.count {
			tile := image.Rect(columns[column], rows[row], columns[column+1], rows[row+1])
			for i := range tile.Dx() * tile.Dy() {
				at := tile.Min.Add(image.Pt(i%tile.Dx(), i/tile.Dx()))
				d.trees[at.Y*count.X+at.X] = tree{at: at, tile: tile}
				d.order = append(d.order, at.Y*count.X+at.X)
			}
		}
	}
	return nil
}

func (d *Decoder) areaOf(t *tree) image.Rectangle {
	side := 1 << d.sps.tree
	return image.Rect(0, 0, side, side).Add(t.at.Mul(side)).Intersect(image.Rectangle{Max: d.sps.size})
}

// beside returns the tree that is a step away, or nil outside the picture.
func (d *Decoder) beside(t *tree, dx, dy int) *tree {
	x, y := t.at.X+dx, t.at.Y+dy
	if x < 0 || x >= d.across || y < 0 || y*d.across >= len(d.trees) {
		return nil
	}
	return &d.trees[y*d.across+x]
}

// neighbour returns the tree that is a step away, if t may be predicted from it.
func (d *Decoder) neighbour(t *tree, dx, dy int) *tree {
	if other := d.beside(t, dx, dy); other != nil && other.slice == t.slice && other.tile == t.tile {
		return other
	}
	return nil
}

// filtersAcross reports whether the loop filters may mix the samples of two trees.
func (d *Decoder) filtersAcross(a, b *tree) bool {
	later := a.slice
	if b.slice.number > later.number {
		later = b.slice
	}
	return (a.slice == b.slice || later.filterAcrossSlices) && (a.tile == b.tile || d.pps.filterAcrossTiles)
}

// neighbours is what the blocks of the current tree may be predicted from, in steps of 4 luma samples.
type neighbours struct {
	// turns says when each place is decoded (6.4.1). It starts one step above and to the left of the tree, and reaches over two trees.
	turns [33][33]int16
	// tree is the size that turns was laid out for.
	tree int
	// leftModes and aboveModes have the luma mode last decoded in each row and column.
	leftModes, aboveModes [16]uint8
}

const (
	earlier = -1
	never   = math.MaxInt16
)

func (n *neighbours) layOut(tree int) {
	n.tree = tree
	steps := 1 << (tree - 2)
	for y := range n.turns {
		fill(n.turns[y][:], never)
	}
	for turn := range steps * steps {
		x, y := 0, 0
		for bit := range 4 {
			x |= turn >> (2 * bit) & 1 << bit
			y |= turn >> (2*bit + 1) & 1 << bit
		}
		n.turns[1+y][1+x] = int16(turn)
	}
}

// enter makes t the current tree.
func (d *Decoder) enter(t *tree) {
	t.slice = d.slice
	n := &d.neighbours
	if n.tree != d.sps.tree {
		n.layOut(d.sps.tree)
	}
	turnOf := func(dx, dy int) int16 {
		if d.neighbour(t, dx, dy) == nil {
			return never
		}
		return earlier
	}
	steps := 1 << (n.tree - 2)
	n.turns[0][0] = turnOf(-1, -1)
	fill(n.turns[0][1:][:steps], turnOf(0, -1))
	fill(n.turns[0][1+steps:][:steps], turnOf(1, -1))
	left := turnOf(-1, 0)
	for y := range steps {
		n.turns[1+y][0] = left
	}
	fill(n.aboveModes[:], flatMode)
	if left == never {
		fill(n.leftModes[:], flatMode)
	}
}

// step returns the row or column, within its tree, of a luma coordinate.
func (n *neighbours) step(coordinate int) int { return coordinate & (1<<n.tree - 1) >> 2 }

// available reports whether the block at x, y may use the luma sample that is dx, dy from its corner, if the picture has it.
func (n *neighbours) available(x, y, dx, dy int) bool {
	column, row := 1+n.step(x), 1+n.step(y)
	return n.turns[row+dy>>2][column+dx>>2] < n.turns[row][column]
}

func fill[T any](s []T, value T) {
	for i := range s {
		s[i] = value
	}
}
