package hevc

import "image"

// The kinds of sample adaptive offset.
const (
	noOffsets = iota
	bandOffsets
	edgeOffsets
)

// sampleOffsets are added to one component of a tree after deblocking (8.7.3): either to four bands of brightness,
// or to samples that are below or above their two neighbours in some direction.
type sampleOffsets struct {
	kind, firstBand, direction uint8
	values                     [4]int16
}

var edgeDirections = [4]image.Point{{1, 0}, {0, 1}, {1, 1}, {-1, 1}}

// readOffsets follows 7.3.8.3.
func (d *Decoder) readOffsets(t *tree) {
	if d.slice.sao == [2]bool{} {
		return
	}
	for _, other := range []*tree{d.neighbour(t, -1, 0), d.neighbour(t, 0, -1)} {
		if other != nil && d.cabac.flag(saoMergeContext) {
			t.offsets = other.offsets
			return
		}
	}
	for c := range d.components() {
		o := &t.offsets[c]
		if c == 2 {
			// The two chroma components share their kind and direction.
			*o = t.offsets[1]
		} else if d.slice.sao[c] && d.cabac.flag(saoKindContext) {
			o.kind = bandOffsets + uint8(d.cabac.plain(1))
		}
		if o.kind != noOffsets {
			d.readOffsetValues(o, c)
		}
	}
}

func (d *Decoder) readOffsetValues(o *sampleOffsets, component int) {
	c := &d.cabac
	most := 1<<(min(d.sps.depths[component], 10)-5) - 1
	for i := range o.values {
		o.values[i] = int16(c.unary(most) << d.pps.saoShifts[component])
	}
	for i, value := range o.values {
		if (o.kind == edgeOffsets && i >= 2) || (o.kind == bandOffsets && value != 0 && c.plain(1) == 1) {
			o.values[i] = -value
		}
	}
	if o.kind == bandOffsets {
		o.firstBand = uint8(c.plain(5))
	} else if component < 2 {
		o.direction = uint8(c.plain(2))
	}
}

func (d *Decoder) addOffsets(trees []*tree) {
	for c := range d.components() {
		plane := &d.planes[c]
		copied := false
		for _, t := range trees {
			o := &t.offsets[c]
			if o.kind == noOffsets || o.values == [4]int16{} {
				continue
			}
			if !copied {
				pix := append(d.deblocked.pix[:0], plane.pix...)
				d.deblocked = *plane
				d.deblocked.pix = pix
				copied = true
			}
			if area := plane.Samples(d.areaOf(t)); o.kind == bandOffsets {
				o.addToBands(plane, area)
			} else {
				o.addToEdges(plane, &d.deblocked, area)
				d.restoreBoundaries(plane, t, edgeDirections[o.direction])
			}
			d.restoreUnfiltered(plane, t)
		}
	}
}

func (o *sampleOffsets) addToBands(plane *Plane, area image.Rectangle) {
	var byBand [32]int
	for i, value := range o.values {
		byBand[(int(o.firstBand)+i)%32] = int(value)
	}
	shift, brightest := (plane.Depth-5)&15, plane.brightest()
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := plane.Row(y)[area.Min.X:area.Max.X]
		for x, sample := range row {
			row[x] = uint16(clamp(int(sample)+byBand[sample>>shift&31], 0, brightest))
		}
	}
}

func (o *sampleOffsets) addToEdges(plane, from *Plane, area image.Rectangle) {
	direction := edgeDirections[o.direction]
	whole := image.Rectangle{Max: plane.Size}
	area = area.Intersect(whole.Add(direction)).Intersect(whole.Sub(direction))
	byShape := [8]int{int(o.values[0]), int(o.values[1]), 0, int(o.values[2]), int(o.values[3])}
	step := plane.offset(direction.X, direction.Y)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		at := plane.offset(area.Min.X, y)
		addByShape(plane.pix[at:][:area.Dx()], from.pix[at-step:], from.pix[at+step:], &byShape, plane.brightest())
	}
}

func addByShape(row, before, after []uint16, byShape *[8]int, brightest int) {
	before = before[:len(row)]
	after = after[:len(row)]
	for x := range row {
		sample := int(row[x])
		if sample += byShape[(2+sign(sample-int(before[x]))+sign(sample-int(after[x])))&7]; uint(sample) > uint(brightest) {
			sample = clamp(sample, 0, brightest)
		}
		row[x] = uint16(sample)
	}
}

func sign(n int) int { return n>>63 - -n>>63 }

// restoreBoundaries takes back the offsets that depended on a slice or a tile which filters may not reach into.
func (d *Decoder) restoreBoundaries(plane *Plane, t *tree, direction image.Point) {
	for i := range 9 {
		if other := d.beside(t, i%3-1, i/3-1); other != nil && !d.filtersAcross(t, other) {
			area, apart := plane.Samples(d.areaOf(t)), plane.Samples(d.areaOf(other))
			plane.copyArea(&d.deblocked, area.Intersect(apart.Add(direction)))
			plane.copyArea(&d.deblocked, area.Intersect(apart.Sub(direction)))
		}
	}
}

func (d *Decoder) restoreUnfiltered(plane *Plane, t *tree) {
	if !d.pps.lossless && !d.sps.pcm.unfiltered {
		return
	}
	area := d.areaOf(t)
	for y := area.Min.Y; y < area.Max.Y; y += cellSide {
		for x := area.Min.X; x < area.Max.X; x += cellSide {
			if d.cellAt(x, y).unfiltered {
				plane.copyArea(&d.deblocked, plane.Samples(image.Rect(x, y, x+cellSide, y+cellSide)))
			}
		}
	}
}
