// Package heiffile reads the structure of a HEIF file (ISO/IEC 23008-12): its images, their sizes and colours, and its Exif.
package heiffile

import (
	"errors"
	"hash"
	"io"
	"slices"
	"strings"
)

// File is a parsed HEIF file. It refers to the bytes that it was parsed from.
type File struct {
	// Main is the photo, and Previews are the small copies of it.
	Main     Image
	Previews []Image
	// Alpha, if set, has the opacity of Main as its brightness. Premultiplied says that Main's colours are scaled by it.
	Alpha         *Image
	Premultiplied bool
	// Exif is a TIFF structure, and may be empty.
	Exif []byte

	// coded is the main image's own data, and then its tiles'.
	coded [][]byte
}

// Parse reads the file's header, however long it is.
func Parse(data []byte) (*File, error) {
	meta, _, _ := full(child(data, "meta"))
	if meta.short {
		return nil, io.ErrUnexpectedEOF
	}
	list := readItems(data, meta.rest)
	primary, version, _ := full(child(meta.rest, "pitm"))
	main := list.get(primary.number(idSize(version, 1)))
	if main.kind == "" {
		return nil, errors.New("it names no main image")
	}
	img, err := describe(main, len(data))
	if err != nil {
		return nil, err
	}
	f := &File{Main: img, Exif: exifOf(list, main), Premultiplied: len(main.links["prem"]) > 0, coded: main.extents}
	for _, tile := range main.links["dimg"] {
		f.coded = append(f.coded, tile.extents...)
	}
	f.addPreviews(list.linkedTo(main, "thmb"), len(data))
	auxiliaries := list.linkedTo(main, "auxl")
	if i := slices.IndexFunc(auxiliaries, isAlpha); i >= 0 {
		alpha, err := describe(auxiliaries[i], len(data))
		if err != nil {
			return nil, err
		}
		f.Alpha = &alpha
	}
	return f, nil
}

// addPreviews leaves out those that are damaged, since the photo can do without.
func (f *File) addPreviews(previews []*item, fileSize int) {
	const most = 8
	for _, it := range previews[:min(len(previews), most)] {
		preview, err := describe(it, fileSize)
		if err != nil {
			continue
		}
		if preview.Video == nil && preview.Profile == nil {
			preview.Video = f.Main.Video
			preview.Profile = f.Main.Profile
		}
		f.Previews = append(f.Previews, preview)
	}
}

// isAlpha tells opacity from the other things that go with a photo, such as its depth and its gain map.
func isAlpha(it *item) bool {
	r, _, _ := full(it.property("auxC"))
	name, _, _ := strings.Cut(string(r.rest), "\x00")
	return name == "urn:mpeg:hevc:2015:auxid:1" || name == "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha"
}

// WriteCoded adds the main image to a digest, and none of the metadata.
func (f *File) WriteCoded(digest hash.Hash) {
	for _, extent := range f.coded {
		digest.Write(extent)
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
