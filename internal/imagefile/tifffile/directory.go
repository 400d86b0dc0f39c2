package tifffile

import (
	"encoding/binary"
	"errors"
	"io"
	"strings"
)

// The tags that are read, from TIFF 6.0, its technical notes and ImageJ.
const (
	tagSubfileType     = 254
	tagWidth           = 256
	tagHeight          = 257
	tagBitsPerSample   = 258
	tagCompression     = 259
	tagPhotometric     = 262
	tagFillOrder       = 266
	tagDescription     = 270
	tagStripOffsets    = 273
	tagSamplesPerPixel = 277
	tagRowsPerStrip    = 278
	tagStripLengths    = 279
	tagPlanar          = 284
	tagPredictor       = 317
	tagColourMap       = 320
	tagTileWidth       = 322
	tagTileHeight      = 323
	tagTileOffsets     = 324
	tagTileLengths     = 325
	tagExtraSamples    = 338
	tagSampleFormat    = 339
	tagJPEGTables      = 347
	tagProfile         = 34675
	tagImageJLengths   = 50838
	tagImageJData      = 50839
)

// MaxPages is the most pages that one file may have.
const MaxPages = 100_000

// typeSizes gives the bytes in one value of each type that holds text, bytes or whole numbers.
var typeSizes = map[uint64]int{1: 1, 2: 1, 3: 2, 4: 4, 6: 1, 7: 1, 8: 2, 9: 4, 13: 4, 16: 8, 17: 8, 18: 8}

// container is the bytes of a file, with the way in which it writes numbers.
type container struct {
	Source
	order binary.ByteOrder
	// word is the size of an offset: 4, or 8 in BigTIFF.
	word int
}

func (c *container) number(value []byte) uint64 {
	switch len(value) {
	case 1:
		return uint64(value[0])
	case 2:
		return uint64(c.order.Uint16(value))
	case 4:
		return uint64(c.order.Uint32(value))
	case 8:
		return c.order.Uint64(value)
	}
	return 0
}

// directory is the tags of one page. They may come in any order, and more than once.
type directory struct {
	*container
	entries []byte
}

func readDirectories(source Source) ([]directory, error) {
	c := &container{Source: source, order: binary.LittleEndian, word: 4}
	if strings.HasPrefix(string(c.Slice(0, 2)), "MM") {
		c.order = binary.BigEndian
	}
	const bigTIFF = 43
	countSize := uint64(2)
	if c.number(c.Slice(2, 2)) == bigTIFF {
		c.word = 8
		countSize = 8
	}
	word := uint64(c.word)
	var directories []directory
	seen := map[uint64]bool{}
	for at := c.number(c.Slice(word, word)); at != 0 && !seen[at]; {
		seen[at] = true
		count := c.number(c.Slice(at, countSize))
		entries := c.Slice(at+countSize, min(count, maxEntries)*uint64(c.entrySize()))
		if len(entries) == 0 {
			// A stack that lacks its later pages must not pass for a shorter one.
			return nil, io.ErrUnexpectedEOF
		}
		if len(directories) == MaxPages {
			return nil, errors.New("it has too many pages")
		}
		directories = append(directories, directory{c, entries})
		at = c.number(c.Slice(at+countSize+uint64(len(entries)), word))
	}
	if len(directories) == 0 {
		return nil, io.ErrUnexpectedEOF
	}
	return directories, nil
}

// maxEntries is several times the tags that any writer uses.
const maxEntries = 1024

func (c *container) entrySize() int { return 4 + 2*c.word }

// field is the values of one entry.
type field struct {
	*container
	bytes []byte
	size  int
}

func (f field) len() int { return len(f.bytes) / max(f.size, 1) }

func (f field) at(i int) uint64 { return f.number(f.bytes[i*f.size:][:f.size]) }

func (d directory) fields(tag uint64) (found []field) {
	for rest := d.entries; len(rest) > 0; rest = rest[d.entrySize():] {
		if d.number(rest[:2]) != tag {
			continue
		}
		size := typeSizes[d.number(rest[2:4])]
		length := uint64(size) * min(d.number(rest[4:][:d.word]), d.size)
		value := rest[4+d.word:][:d.word]
		if length > uint64(d.word) {
			value = d.Slice(d.number(value), length)
		} else {
			value = value[:length]
		}
		found = append(found, field{d.container, value, size})
	}
	return found
}

// field returns a tag's first entry, which is empty if there is none.
func (d directory) field(tag uint64) field {
	if found := d.fields(tag); len(found) > 0 {
		return found[0]
	}
	return field{container: d.container}
}

// integer returns a tag's first value, held below any that could overflow a product of two.
func (d directory) integer(tag uint64, absent int) int {
	if f := d.field(tag); f.len() > 0 {
		return int(min(f.at(0), 1<<30))
	}
	return absent
}
