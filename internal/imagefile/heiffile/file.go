// Package heiffile reads the structure of a HEIF file (ISO/IEC 23008-12): its images, their sizes and colours, and its Exif.
package heiffile

import (
	"bytes"
	"errors"
	"hash"
	"image"
	"io"
)

// File is a parsed HEIF file. It refers to the bytes that it was parsed from.
type File struct {
	// Main is the photo. Previews are the small copies of it, and Tiles the parts that it is coded in, if it has any.
	Main            Image
	Previews, Tiles []Image
	// Exif is a TIFF structure, and may be empty.
	Exif []byte

	data []byte
	// coded is the main image's own data, and then its tiles'.
	coded [][]byte
}

// Image is one of a file's images.
type Image struct {
	// Size is after cropping and turning.
	Size image.Point
	// Orientation is the Exif code, 1 to 8, of the turning that a decoder does.
	Orientation int
	// Profile is an ICC profile. Either it or Video may be missing.
	Profile []byte
	Video   *VideoColours

	id uint64
}

// VideoColours says how to turn luma and chroma into red, green and blue.
type VideoColours struct {
	// Matrix is a code of ITU-T H.273.
	Matrix    int
	FullRange bool
}

// Parse reads the file's header, however long it is.
func Parse(data []byte) (*File, error) {
	meta, _, _ := full(child(data, "meta"))
	if meta.short {
		return nil, io.ErrUnexpectedEOF
	}
	list := readItems(data, meta.rest)
	primary := reader{rest: primaryID(meta.rest)}
	main := list.get(primary.number(len(primary.rest)))
	if main.kind == "" {
		return nil, errors.New("it names no main image")
	}
	tiles := main.links["dimg"]
	if err := checkExtents(append([]*item{main}, tiles...), len(data)); err != nil {
		return nil, err
	}
	f := &File{Main: describe(main), Exif: exifOf(list, main), data: data, coded: main.extents}
	for _, it := range list.linkedTo(main, "thmb") {
		preview := describe(it)
		if preview.Video == nil && preview.Profile == nil {
			preview.Video, preview.Profile = f.Main.Video, f.Main.Profile
		}
		f.Previews = append(f.Previews, preview)
	}
	for _, tile := range tiles {
		f.coded = append(f.coded, tile.extents...)
		if main.kind == "grid" {
			f.Tiles = append(f.Tiles, describe(tile))
		}
	}
	return f, nil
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

// WriteCoded adds the main image to a digest, and none of the metadata.
func (f *File) WriteCoded(digest hash.Hash) {
	for _, extent := range f.coded {
		digest.Write(extent)
	}
}

// primaryID returns the file's own bytes that name its main image.
func primaryID(meta []byte) []byte {
	r, version, _ := full(child(meta, "pitm"))
	return r.bytes(idSize(version, 1))
}

func describe(it *item) Image {
	img := Image{id: it.id}
	// The colours of a tiled image may be given for its tiles alone.
	if tiles := it.links["dimg"]; len(tiles) > 0 {
		img.readColours(tiles[0])
	}
	img.readColours(it)
	for _, p := range it.properties {
		if p.kind == "ispe" {
			r, _, _ := full(p.body)
			img.Size = image.Pt(int(r.number(4)), int(r.number(4)))
		}
	}
	img.readTransforms(it)
	return img
}

// readTransforms relies on the order that the standard sets: crop, turn, mirror.
func (img *Image) readTransforms(it *item) {
	quarters, codes := uint64(0), [4]int{1, 8, 3, 6}
	for _, p := range it.properties {
		switch r := (reader{rest: p.body}); p.kind {
		case "clap":
			img.Size = image.Pt(roundedFraction(&r), roundedFraction(&r))
		case "irot":
			if quarters = r.number(1) & 3; quarters%2 == 1 {
				img.Size = image.Pt(img.Size.Y, img.Size.X)
			}
		case "imir":
			codes = [4]int{4, 5, 2, 7}
			if leftToRight := r.number(1)&1 == 1; leftToRight {
				codes = [4]int{2, 7, 4, 5}
			}
		}
	}
	img.Orientation = codes[quarters]
}

func roundedFraction(r *reader) int {
	numerator, denominator := r.number(4), max(r.number(4), 1)
	return int((numerator + denominator/2) / denominator)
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

// exifOf skips what comes before the TIFF structure, whose length the item starts with.
func exifOf(list items, main *item) []byte {
	for _, it := range list.linkedTo(main, "cdsc") {
		if it.kind != "Exif" || len(it.extents) == 0 {
			continue
		}
		r := reader{rest: it.extents[0]}
		if skip := r.number(4); skip <= uint64(len(r.rest)) {
			return r.rest[skip:]
		}
	}
	return nil
}

// With returns the file with another of its images as the main one, for a decoder that reads no other.
func (f *File) With(img Image) []byte {
	if img.id == f.Main.id {
		return f.data
	}
	data := bytes.Clone(f.data)
	meta, _, _ := full(child(data, "meta"))
	primary := primaryID(meta.rest)
	for i := range primary {
		primary[len(primary)-1-i] = byte(img.id >> (8 * i))
	}
	if flags := readItems(data, meta.rest).get(img.id).flags; flags != nil {
		flags[2] &^= 1
	}
	return data
}
