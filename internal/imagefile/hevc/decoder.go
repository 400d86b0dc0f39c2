// Package hevc decodes still pictures coded in HEVC, as HEIC photos are. Numbers in comments are clauses of ITU-T H.265.
//
// It reads intra pictures of any chroma format and depth. It refuses prediction from other pictures, and the extensions
// for screen content and studio 4:4:4. Unlike a decoder of video, it can leave out the loop filters where they would not be seen.
package hevc

import (
	"errors"
	"image"
	"io"
	"slices"
)

// Decoder decodes one picture at a time, and uses its memory again for the next. The zero value is ready.
type Decoder struct {
	sequences     [16]*sequence
	parameterSets [64]*parameters
	payload       []byte

	sps    *sequence
	pps    *parameters
	planes [3]Plane
	// trees and cells are in raster order. order has the trees' addresses as they are coded, and decoded counts those done.
	trees       []tree
	across      int
	order       []int
	decoded     int
	cells       []cell
	cellsAcross int
	// deblocked is a copy of the plane that offsets are being added to.
	deblocked Plane

	slice       *slice
	cabac       cabac
	rowContexts contexts
	quantizer   quantizer
	neighbours  neighbours
	unit        codingUnit
	residual    residual
	border      border
}

// Picture is a decoded one. It is valid until its decoder is used again.
type Picture struct {
	// Planes are luma, and then the two of chroma unless the picture is grey.
	Planes  []Plane
	Colours Colours

	decoder *Decoder
}

// The kinds of NAL unit (table 7-1).
const (
	lastPlainSlice     = 9
	firstRandomAccess  = 16
	refreshWithLeading = 19
	refreshAlone       = 20
	lastRandomAccess   = 21
	sequenceUnit       = 33
	parametersUnit     = 34
)

// mostPadding is how much larger than its size a picture may be coded.
const mostPadding = 128

var errWrongSize = errors.New("a picture in it is not of the size that it states")

// Decode returns the first picture in the NAL units, before its loop filters. It must cover size, and be little larger.
func (d *Decoder) Decode(units [][]byte, size image.Point) (*Picture, error) {
	clear(d.sequences[:])
	clear(d.parameterSets[:])
	d.decoded = 0
	for _, unit := range units {
		if len(unit) < 2 {
			return nil, errDamaged
		}
		if baseLayer := unit[0]&1 == 0 && unit[1]>>3 == 0; !baseLayer {
			continue
		}
		d.payload = unescape(d.payload[:0], unit[2:])
		if err := d.decodeUnit(&bitReader{data: d.payload}, int(unit[0]>>1), size); err != nil {
			return nil, err
		}
		if d.decoded > 0 && d.decoded == len(d.trees) {
			return d.picture(), nil
		}
	}
	return nil, errDamaged
}

func (d *Decoder) decodeUnit(r *bitReader, kind int, size image.Point) error {
	switch {
	case kind == sequenceUnit:
		id, sps := readSequence(r)
		d.sequences[id] = sps
	case kind == parametersUnit:
		id, pps := readParameters(r)
		d.parameterSets[id] = pps
	case kind <= lastPlainSlice || (kind >= firstRandomAccess && kind <= lastRandomAccess):
		r.fail(d.decodeSliceUnit(r, kind, size))
	}
	// The file holds all of the unit, so it is not the file that is short.
	if errors.Is(r.err, io.ErrUnexpectedEOF) {
		return errDamaged
	}
	return r.err
}

func (d *Decoder) decodeSliceUnit(r *bitReader, kind int, size image.Point) error {
	first := r.flag()
	if kind >= firstRandomAccess {
		r.skip(1)
	}
	pps := d.parameterSets[r.upTo(63)]
	if pps == nil || first != (d.decoded == 0) {
		return errDamaged
	}
	if first {
		if err := d.startPicture(pps, size); err != nil {
			return err
		}
	}
	address, dependent := d.readSegmentHeader(r, kind, first)
	if r.err != nil || address != d.order[d.decoded] {
		return errDamaged
	}
	return d.decodeSegment(r.data[r.nextByte():], dependent)
}

func (d *Decoder) startPicture(pps *parameters, size image.Point) error {
	d.pps = pps
	if d.sps = d.sequences[pps.sequenceID]; d.sps == nil {
		return errDamaged
	}
	if shown := d.sps.window.Size(); shown.X < size.X || shown.Y < size.Y || max(d.sps.size.X-size.X, d.sps.size.Y-size.Y) > mostPadding {
		return errWrongSize
	}
	for c := range d.components() {
		d.planes[c].reset(d.sps, c)
	}
	d.cellsAcross = d.sps.size.X / cellSide
	d.cells = resized(d.cells, d.cellsAcross*d.sps.size.Y/cellSide)
	d.cabac.invalid = false
	return d.layOutTrees()
}

func (d *Decoder) components() int {
	if d.sps.chromaFormat == monochrome {
		return 1
	}
	return 3
}

func (d *Decoder) picture() *Picture {
	p := &Picture{Colours: d.sps.colours, decoder: d}
	for _, plane := range d.planes[:d.components()] {
		window := plane.Samples(d.sps.window)
		plane.pix = plane.pix[plane.offset(window.Min.X, window.Min.Y):]
		plane.Size = window.Size()
		p.Planes = append(p.Planes, plane)
	}
	return p
}

// Filter finishes the picture within the areas, and may change it anywhere else. It is called at most once.
// The loop filters smooth the edges of blocks and lessen ringing: a copy at a quarter of the size hardly shows them.
func (p *Picture) Filter(areas []image.Rectangle) {
	d := p.decoder
	touching := func(margin int) (trees []*tree) {
		for i := range d.trees {
			near := d.areaOf(&d.trees[i]).Sub(d.sps.window.Min).Inset(-margin)
			if slices.ContainsFunc(areas, near.Overlaps) {
				trees = append(trees, &d.trees[i])
			}
		}
		return trees
	}
	d.deblock(touching(cellSide))
	d.addOffsets(touching(0))
}

// resized returns a slice of that length, with whatever it held before.
func resized[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }
