package db

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"labeler/internal/cachefile"
	"labeler/internal/question"
)

// SQLite takes seconds to give a million images and files, so a copy of their rows is kept in the cache. The copy
// and the database hold the same random name, which shows that the database has only gone on from there.
const copyDocument = "sightings_copy"

const (
	// copyChunk is how many rows are decoded at a time.
	copyChunk = 2048
	// textBlock is how many bytes of their texts share an allocation.
	textBlock = 1 << 20
)

var errOtherCopy = errors.New("it is a copy of other rows")

// SightingCounts says how many rows of each kind there are.
type SightingCounts struct{ Images, Parts, Files int }

// copyName tells a copy from those of other databases, other times and other schemas.
type copyName struct {
	Random string `json:"random"`
	Schema int64  `json:"schema"`
}

// CopySightings writes all rows of images, parts and files to a file.
func (d *DB) CopySightings(ctx context.Context, path string) error {
	s, err := d.SightingsSince(ctx, 0, 0)
	if err != nil || len(s.Files) == 0 {
		return err
	}
	name, err := ChangeDocument(ctx, d, copyDocument, func(name *copyName) error {
		*name = copyName{rand.Text(), d.schema}
		return nil
	})
	if err != nil {
		return err
	}
	return cachefile.Write(path, func(w io.Writer) error {
		c := &rowCodec{}
		c.header(&name.Random, &SightingCounts{len(s.Images), len(s.Parts), len(s.Files)})
		return errors.Join(writeRows(w, c, s.Images, c.image), writeRows(w, c, s.Parts, c.part), writeRows(w, c, s.Files, c.file))
	})
}

func writeRows[T any](w io.Writer, c *rowCodec, rows []T, code func(*T)) error {
	for some := range slices.Chunk(rows, copyChunk) {
		for i := range some {
			code(&some[i])
		}
		if _, err := w.Write(c.data); err != nil {
			return err
		}
		c.data = c.data[:0]
	}
	return nil
}

// ReadCopiedSightings calls expect and then add with the copy's rows, a few at a time, which add must not keep.
// It calls neither if the copy is absent, damaged or not of this database. SightingsSince gives what came later.
func (d *DB) ReadCopiedSightings(ctx context.Context, path string, expect func(SightingCounts), add func(Sightings)) error {
	name, err := Document[copyName](ctx, d, copyDocument)
	if err != nil {
		return err
	}
	if name.Schema != d.schema {
		return errOtherCopy
	}
	return cachefile.Read(path, func(data []byte) error {
		c := &rowCodec{reading: true, data: data}
		var random string
		var counts SightingCounts
		if c.header(&random, &counts); random != name.Random {
			return errOtherCopy
		}
		expect(counts)
		readRows(counts.Images, c.image, func(rows []ImageRow) { add(Sightings{Images: rows}) })
		readRows(counts.Parts, c.part, func(rows []PartRow) { add(Sightings{Parts: rows}) })
		readRows(counts.Files, c.file, func(rows []FileRow) { add(Sightings{Files: rows}) })
		return nil
	})
}

func readRows[T any](count int, code func(*T), add func([]T)) {
	rows := make([]T, copyChunk)
	for ; count > 0; count -= len(rows) {
		rows = rows[:min(count, copyChunk)]
		for i := range rows {
			code(&rows[i])
		}
		add(rows)
	}
}

// rowCodec appends fields to data or, if it is reading, takes them from its start. So each row's fields are listed once.
// A new column comes with a migration, which ends the use of earlier copies.
type rowCodec struct {
	reading bool
	data    []byte
	// texts holds those read lately. As parts of a few large strings, a million paths take few allocations.
	texts strings.Builder
}

func (c *rowCodec) header(random *string, counts *SightingCounts) {
	c.text(random)
	integers(c, &counts.Images, &counts.Parts, &counts.Files)
}

func (c *rowCodec) image(r *ImageRow) {
	c.hash(&r.Hash)
	c.hash(&r.Picture)
	c.hash(&r.Alias)
	integers(c, (*int64)(&r.ID), &r.Width, &r.Height, &r.CapturedAt, &r.Orientation, &r.Sequence)
	c.float(&r.Draw)
	c.text(&r.Camera)
	c.text(&r.Warning)
}

func (c *rowCodec) part(r *PartRow) {
	integers(c, (*int64)(&r.Image), (*int64)(&r.Source), (*int64)(&r.Time))
	integers(c, &r.Kind)
	integers(c, &r.Frame, &r.Box.Min.X, &r.Box.Min.Y, &r.Box.Max.X, &r.Box.Max.Y)
	c.float(&r.Confidence)
	c.text(&r.Category)
	c.flag(&r.Withdrawn)
}

func (c *rowCodec) file(r *FileRow) {
	integers(c, &r.ID, &r.Size, &r.Modified, &r.Changed, (*int64)(&r.Image))
	c.text(&r.Path)
	c.text(&r.Problem)
}

func integers[T int | int64 | question.PartKind](c *rowCodec, values ...*T) {
	for _, value := range values {
		if c.reading {
			number, length := binary.Varint(c.data)
			*value = T(number)
			c.data = c.data[length:]
		} else {
			c.data = binary.AppendVarint(c.data, int64(*value))
		}
	}
}

func (c *rowCodec) take(length int) []byte {
	taken := c.data[:length]
	c.data = c.data[length:]
	return taken
}

func (c *rowCodec) hash(value *[16]byte) {
	if c.reading {
		*value = [16]byte(c.take(len(value)))
	} else {
		c.data = append(c.data, value[:]...)
	}
}

func (c *rowCodec) float(value *float64) {
	if c.reading {
		*value = math.Float64frombits(binary.LittleEndian.Uint64(c.take(8)))
	} else {
		c.data = binary.LittleEndian.AppendUint64(c.data, math.Float64bits(*value))
	}
}

func (c *rowCodec) flag(value *bool) {
	number := 0
	if *value {
		number = 1
	}
	integers(c, &number)
	*value = number == 1
}

func (c *rowCodec) text(value *string) {
	length := len(*value)
	if integers(c, &length); c.reading {
		*value = c.keep(c.take(length))
	} else {
		c.data = append(c.data, *value...)
	}
}

func (c *rowCodec) keep(text []byte) string {
	if len(text) == 0 {
		return ""
	}
	if len(text) > c.texts.Cap()-c.texts.Len() {
		c.texts.Reset()
		c.texts.Grow(max(textBlock, len(text)))
	}
	start := c.texts.Len()
	c.texts.Write(text)
	return c.texts.String()[start:]
}
