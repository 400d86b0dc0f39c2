// Package jpegfile reads the structure of any JPEG file (ITU-T T.81), and decodes the kinds that cameras
// and editors write: grey or YCbCr, sequential or progressive. Unlike image/jpeg it can decode at a reduced
// size, with chosen areas at full size, in one pass; it forgives a scan that ends early;
// and at full size it gives exactly libjpeg's samples.
package jpegfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

// Markers, from table B.1.
const (
	baselineFrame    = 0xc0
	progressiveFrame = 0xc2
	huffmanTables    = 0xc4
	lastFrame        = 0xcf
	firstRestart     = 0xd0
	startOfImage     = 0xd8
	endOfImage       = 0xd9
	startOfScan      = 0xda
	quantTables      = 0xdb
	restartInterval  = 0xdd
	firstApplication = 0xe0
)

// File is a parsed JPEG file. It refers to the bytes that it was parsed from.
type File struct {
	Width, Height int
	// Exif is a TIFF structure, and Profile an ICC profile. Either may be empty.
	Exif, Profile []byte
	// Ended says that the image's end marker is there.
	Ended bool

	// segments is all but the metadata.
	segments   []segment
	frame      byte
	components []component
	scans      int
	jfif       bool
	// adobe is the colour transform of an Adobe segment, plus one.
	adobe byte
}

type segment struct {
	marker byte
	body   []byte
	// coded follows the header of a scan.
	coded []byte
}

type component struct {
	id, quant byte
	// across and down count its blocks in one minimum coded unit.
	across, down int
}

var errDamaged = errors.New("its header is damaged")

// Parse reads as far as the end of the first image.
func Parse(data []byte) (*File, error) {
	f := &File{}
	for rest := data[nextMarker(data):]; len(rest) >= 2 && !f.Ended; rest = rest[nextMarker(rest):] {
		s := segment{marker: rest[1]}
		if rest = rest[2:]; s.marker == startOfImage || s.marker == endOfImage {
			f.Ended = s.marker == endOfImage
			continue
		}
		if len(rest) < 2 || int(binary.BigEndian.Uint16(rest)) > len(rest) {
			break
		}
		length := max(int(binary.BigEndian.Uint16(rest)), 2)
		s.body, rest = rest[2:length], rest[length:]
		if s.marker == startOfScan {
			end := nextMarker(rest)
			s.coded, rest = rest[:end], rest[end:]
		}
		if err := f.add(s); err != nil {
			return nil, err
		}
	}
	if f.scans == 0 {
		return nil, io.ErrUnexpectedEOF
	}
	return f, nil
}

// nextMarker returns the offset of the first marker that can start a segment or end the image, or len(data).
func nextMarker(data []byte) int {
	for at := 0; ; at++ {
		skip := bytes.IndexByte(data[at:], 0xff)
		if at += skip; skip < 0 || at+1 == len(data) {
			return len(data)
		}
		if m := data[at+1]; m >= baselineFrame && m != 0xff && !isRestart(m) {
			return at
		}
	}
}

func isRestart(marker byte) bool { return marker&^7 == firstRestart }

func (f *File) add(s segment) error {
	switch {
	case s.marker >= firstApplication:
		f.addMetadata(s)
		return nil
	case s.marker == startOfScan:
		if f.scans++; f.frame == 0 {
			return errDamaged
		}
	case s.marker <= lastFrame && s.marker != huffmanTables && f.frame == 0:
		if err := f.readFrame(s); err != nil {
			return err
		}
	}
	f.segments = append(f.segments, s)
	return nil
}

func (f *File) addMetadata(s segment) {
	named := func(application byte, name string) ([]byte, bool) {
		rest, ok := bytes.CutPrefix(s.body, []byte(name))
		return rest, ok && s.marker == firstApplication+application
	}
	if _, ok := named(0, "JFIF\x00"); ok {
		f.jfif = true
	} else if exif, ok := named(1, "Exif\x00\x00"); ok && f.Exif == nil {
		f.Exif = exif
	} else if part, ok := named(2, "ICC_PROFILE\x00"); ok && len(part) > 2 {
		f.Profile = append(f.Profile, part[2:]...) // after the part's number and the count of parts
	} else if flags, ok := named(14, "Adobe"); ok && len(flags) > 6 {
		f.adobe = flags[6] + 1
	}
}

func (f *File) readFrame(s segment) error {
	b := s.body
	if len(b) < 6 || len(b) != 6+3*int(b[5]) || b[5] == 0 {
		return errDamaged
	}
	if s.marker > progressiveFrame || b[0] != 8 {
		return errors.New("it is 12-bit, lossless or arithmetic-coded")
	}
	f.frame, f.Height, f.Width = s.marker, int(binary.BigEndian.Uint16(b[1:])), int(binary.BigEndian.Uint16(b[3:]))
	for c := b[6:]; len(c) > 0; c = c[3:] {
		f.components = append(f.components, component{id: c[0], across: int(c[1] >> 4), down: int(c[1] & 15), quant: c[2] & 3})
	}
	if len(f.components) == 1 {
		f.components[0].across, f.components[0].down = 1, 1 // a lone component is never interleaved
	}
	return nil
}

// Grey says that the image has one component.
func (f *File) Grey() bool { return len(f.components) == 1 }

// plainColour says that the components are grey or YCbCr, and so need no metadata to explain them.
func (f *File) plainColour() bool {
	if len(f.components) != 3 {
		return f.Grey()
	}
	if f.jfif || f.adobe > 0 {
		return f.jfif || f.adobe > 1
	}
	return f.components[0].id != 'R'
}

// Bare returns the file without its metadata or anything after its image, if its colours do not depend on those.
func (f *File) Bare() ([]byte, bool) {
	if !f.plainColour() {
		return nil, false
	}
	const squarePixelsNoThumbnail = "\xff\xe0\x00\x10JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x00\x00"
	out := append([]byte{0xff, startOfImage}, squarePixelsNoThumbnail...)
	for _, s := range f.segments {
		out = binary.BigEndian.AppendUint16(append(out, 0xff, s.marker), uint16(len(s.body)+2))
		out = append(append(out, s.body...), s.coded...)
	}
	return append(out, 0xff, endOfImage), true
}
