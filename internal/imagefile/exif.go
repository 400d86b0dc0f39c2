package imagefile

import (
	"cmp"
	"encoding/binary"
	"strings"
	"time"
	"unicode/utf8"

	"labeler/internal/imagefile/tifffile"
)

// The tags that are read, from the TIFF 6.0 and Exif 2.3 specifications.
const (
	tagMake            = 0x010f
	tagModel           = 0x0110
	tagOrientation     = 0x0112
	tagDateTime        = 0x0132
	tagExifDirectory   = 0x8769
	tagOriginalTime    = 0x9003
	tagMakerNote       = 0x927c
	tagOriginalSubTime = 0x9291
	tagSerialNumber    = 0xa431
)

// directory is one list of tags in a TIFF structure. Only the tags asked for are looked at, so that, as in
// browsers, damage elsewhere (which maker notes and editors often leave) does not lose the orientation.
type directory struct {
	tiff  tifffile.Source
	order binary.ByteOrder
	start uint32
}

func firstDirectory(tiff tifffile.Source) directory {
	d := directory{tiff: tiff, order: binary.LittleEndian}
	if string(tiff.Slice(0, 2)) == "MM" {
		d.order = binary.BigEndian
	}
	d.start = d.number(d.tiff.Slice(4, 4))
	return d
}

func (d directory) number(value []byte) uint32 {
	switch len(value) {
	case 2:
		return uint32(d.order.Uint16(value))
	case 4:
		return d.order.Uint32(value)
	}
	return 0
}

// value returns the bytes of a tag that holds text, bytes or integers; nil if there is none.
func (d directory) value(tag uint32) []byte {
	const entrySize, short, long, pointer = 12, 3, 4, 13
	if d.start == 0 {
		// There is no such directory. The mark of byte order would be read as a count of 18,761 tags.
		return nil
	}
	start := uint64(d.start)
	for i := range uint64(d.number(d.tiff.Slice(start, 2))) {
		entry := d.tiff.Slice(start+2+i*entrySize, entrySize)
		if entry == nil || d.number(entry[:2]) != tag {
			continue
		}
		length := uint64(d.number(entry[4:8]))
		switch d.number(entry[2:4]) {
		case short:
			length *= 2
		case long, pointer:
			length *= 4
		}
		if length <= 4 {
			return entry[8:][:length]
		}
		return d.tiff.Slice(uint64(d.number(entry[8:])), length)
	}
	return nil
}

func (d directory) text(tag uint32) string { return strings.Trim(string(d.value(tag)), " \x00") }

func (d directory) orientation() orientation {
	if n := d.number(d.value(tagOrientation)); n >= 1 && n <= 8 {
		return orientation(n)
	}
	return upright
}

// photo returns the directory of the tags that Exif adds to TIFF's.
func (d directory) photo() directory {
	return directory{d.tiff, d.order, d.number(d.value(tagExifDirectory))}
}

func (d directory) reconyx() reconyxNote { return readReconyx(d.photo().value(tagMakerNote)) }

// captureTime takes the time of the file's last change only if nothing says when the photo was taken.
func (d directory) captureTime() time.Time {
	original := d.photo().text(tagOriginalTime)
	return cmp.Or(
		parseTime(original+"."+d.photo().text(tagOriginalSubTime)), parseTime(original),
		d.reconyx().capturedAt, parseTime(d.text(tagDateTime)),
	)
}

// parseTime returns the zero time for text that is none.
func parseTime(text string) time.Time {
	if len(text) < len(time.DateTime) {
		return time.Time{}
	}
	t, _ := time.Parse("2006:01:02 15:04:05", text)
	return t
}

// Camera names the camera by its make, model and serial number, as far as the file gives them.
func (p *Picture) Camera() string {
	if note := p.tags.reconyx(); note.serial != "" {
		return "Reconyx " + note.model + " " + note.serial
	}
	maker, model := p.tags.text(tagMake), p.tags.text(tagModel)
	if strings.HasPrefix(strings.ToLower(model), strings.ToLower(maker)) {
		maker = ""
	}
	words := strings.FieldsFunc(maker+" "+model+" "+p.tags.photo().text(tagSerialNumber), func(r rune) bool {
		return r <= ' ' || r == utf8.RuneError
	})
	if name := strings.Join(words, " "); len(name) <= maxCameraName {
		return name
	}
	return ""
}

// maxCameraName keeps a damaged tag from being taken for a name.
const maxCameraName = 200

// Sequence returns the photo's place in its burst, from 1, or 0 if the camera does not say.
func (p *Picture) Sequence() int { return p.tags.reconyx().sequence }

// Orientation returns the EXIF orientation, 1 to 8, by which the stored pixels are turned upright.
func (p *Picture) Orientation() int { return int(p.orientation) }
