package heiffile

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"
)

// Tile is a picture coded in HEVC, and the area of an image that it fills. It may be coded larger than that.
type Tile struct {
	Area image.Rectangle

	item *item
}

// Format is that of a tile's samples.
type Format struct {
	Size   image.Point
	Chroma Chroma
	// Deep says that samples have more than 8 bits.
	Deep bool
}

// Chroma is how much colour an image has for its pixels.
type Chroma uint8

// The chroma formats of HEVC.
const (
	Grey Chroma = iota
	Chroma420
	Chroma422
	Chroma444
)

// chromaAt is where the formats start in a configuration, after the profile and the level.
const chromaAt = 16

// Format reads the decoder's configuration (ISO/IEC 14496-15).
func (t Tile) Format() Format {
	config := reader{rest: t.item.property("hvcC")}
	config.bytes(chromaAt)
	const extraBits = 0x0707 // of luma, and of chroma
	return Format{Size: uncropped(t.item).Crop.Max, Chroma: Chroma(config.number(1) & 3), Deep: config.number(2)&extraBits != 0}
}

// AppendStream adds the tile as a frame of an HEVC byte stream, with its parameter sets.
func (t Tile) AppendStream(stream []byte) []byte {
	add := func(r *reader, lengthSize int) {
		length := r.number(lengthSize)
		stream = append(append(stream, 0, 0, 0, 1), r.bytes(int(min(length, uint64(len(r.rest)))))...)
	}
	config := reader{rest: t.item.property("hvcC")}
	config.bytes(21)
	lengthSize := 1 + int(config.number(1)&3)
	for range config.number(1) {
		config.bytes(1) // the kind of unit
		for count := config.number(2); count > 0 && !config.short; count-- {
			add(&config, 2)
		}
	}
	for data := (reader{rest: bytes.Join(t.item.extents, nil)}); len(data.rest) > 0; {
		add(&data, lengthSize)
	}
	return stream
}

// File returns a HEIF file of the tile alone, which a decoder will neither crop nor turn.
// It declares the given chroma, since that is what libheif converts it to.
func (t Tile) File(chroma Chroma) []byte {
	const plain, first = "\x00\x00\x00\x00", "\x00\x01"
	config := slices.Clone(t.item.property("hvcC"))
	if len(config) > chromaAt {
		config[chromaAt] = config[chromaAt]&^3 | byte(chroma)
	}
	data := bytes.Join(t.item.extents, nil)
	length := binary.BigEndian.AppendUint32(nil, uint32(len(data)))
	return slices.Concat(box("ftyp", "heic"+plain+"mif1heic"), box("meta", plain,
		box("hdlr", plain+plain+"pict", make([]byte, 13)),
		box("pitm", plain+first),
		box("iinf", plain+first, box("infe", "\x02\x00\x00\x00"+first+"\x00\x00hvc1\x00")),
		box("iprp", "",
			box("ipco", "", box("hvcC", "", config), box("ispe", "", t.item.property("ispe"))),
			box("ipma", plain+"\x00\x00"+first+first+"\x02\x81\x02")),
		// The one item has one extent, which starts the box idat.
		box("iloc", "\x01\x00\x00\x00\x44\x00"+first+first+"\x00\x01\x00\x00"+first+plain, length),
		box("idat", "", data),
	))
}

func box(kind, head string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	size := binary.BigEndian.AppendUint32(nil, uint32(8+len(head)+len(body)))
	return slices.Concat(size, []byte(kind+head), body)
}
