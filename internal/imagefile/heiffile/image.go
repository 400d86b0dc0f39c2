package heiffile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
)

// Image is one of a file's images.
type Image struct {
	// Tiles are the parts that it is coded in. They have one size, and cover Crop.
	Tiles []Tile
	// Crop is the part that is shown, before it is turned.
	Crop image.Rectangle
	// Profile is an ICC profile. Either it or Video may be missing.
	Profile []byte
	Video   *VideoColours

	axes axes
}

// VideoColours says how to turn luma and chroma into red, green and blue.
type VideoColours struct {
	// Matrix is a code of ITU-T H.273.
	Matrix    int
	FullRange bool
}

// describe reads an image that is coded whole or as a grid, or that is a cropped or turned view of such an image.
func describe(it *item, fileSize int) (Image, error) {
	layers := []*item{it}
	if sources := it.links["dimg"]; it.kind == "iden" && len(sources) == 1 {
		layers = []*item{sources[0], it}
	}
	source := layers[0]
	if err := checkExtents(append([]*item{source}, source.links["dimg"]...), fileSize); err != nil {
		return Image{}, err
	}
	img := uncropped(source)
	img.Tiles = []Tile{{img.Crop, source}}
	if source.kind == "grid" {
		if err := img.layOutGrid(source); err != nil {
			return Image{}, err
		}
	}
	for _, tile := range img.Tiles {
		if tile.item.kind != "hvc1" {
			return Image{}, fmt.Errorf("it is coded as %q, not in HEVC", tile.item.kind)
		}
	}
	// The colours of a tiled image may be given for its tiles alone.
	img.readColours(img.Tiles[0].item)
	for _, layer := range layers {
		img.readColours(layer)
		img.readTransforms(layer)
	}
	return img, nil
}

func uncropped(it *item) Image {
	r, _, _ := full(it.property("ispe"))
	return Image{Crop: image.Rect(0, 0, int(r.number(4)), int(r.number(4))), axes: orientations[1]}
}

func (img *Image) layOutGrid(grid *item) error {
	r, parts := reader{rest: bytes.Join(grid.extents, nil)}, grid.links["dimg"]
	r.bytes(2) // the version and the flags
	rows := 1 + int(r.number(1))
	columns := 1 + int(r.number(1))
	if len(parts) != rows*columns {
		return errors.New("its grid has the wrong number of tiles")
	}
	// An encoder may pad the tiles, and crop them again.
	first := uncropped(parts[0])
	first.readTransforms(parts[0])
	size := first.Crop.Size()
	if !img.Crop.In(image.Rect(0, 0, columns*size.X, rows*size.Y)) {
		return errors.New("its tiles do not cover it")
	}
	img.Tiles = nil
	for i, part := range parts {
		corner := image.Pt(i%columns*size.X, i/columns*size.Y)
		img.Tiles = append(img.Tiles, Tile{image.Rectangle{corner, corner.Add(size)}, part})
	}
	return nil
}

// checkExtents also refuses parts that overlap, which could make a small file take any time to read.
func checkExtents(parts []*item, fileSize int) error {
	total := 0
	for _, part := range parts {
		if part.cutShort {
			return io.ErrUnexpectedEOF
		}
		for _, extent := range part.extents {
			if total += len(extent) + 1; total > 2*fileSize {
				return errors.New("its parts overlap")
			}
		}
	}
	return nil
}

func (img *Image) readColours(it *item) {
	for _, p := range it.properties {
		if p.kind != "colr" {
			continue
		}
		r := reader{rest: p.body}
		switch string(r.bytes(4)) {
		case "prof", "rICC":
			img.Profile = r.rest
		case "nclx":
			r.bytes(4) // the primaries and the transfer curve
			img.Video = &VideoColours{Matrix: int(r.number(2)), FullRange: r.number(1)&0x80 != 0}
		}
	}
}
