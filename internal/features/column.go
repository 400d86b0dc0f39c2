package features

import (
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// chunkRows is the number of rows that are mapped together.
const chunkRows = 2048

// column is the file of one view: rows of little-endian float32, and nothing else.
// Whole chunks are mapped, and the last, growing one is mirrored in memory. Writes go through
// the file and not the mapping, so that a full disk is an error and not a signal.
type column struct {
	path   string
	writer *os.File
	width  int
	chunks atomic.Pointer[[][]float32]
}

func (c *column) offset(row int) int64 { return int64(row) * int64(c.width) * 4 }

func (c *column) row(i int) []float32 {
	start := i % chunkRows * c.width
	return (*c.chunks.Load())[i/chunkRows][start : start+c.width : start+c.width]
}

// storedRows returns the number of whole rows in the file.
func (c *column) storedRows() int {
	info, err := os.Stat(c.path)
	if err != nil {
		return 0
	}
	return int(info.Size() / c.offset(1))
}

// load makes the first rows of the file readable, and room for the next.
func (c *column) load(rows int) error {
	file, err := os.Open(c.path)
	if err != nil {
		return err
	}
	defer file.Close()
	var chunks [][]float32
	if loaded := c.chunks.Load(); loaded != nil {
		chunks = slices.Clone((*loaded)[:len(*loaded)-1])
	}
	for len(chunks) < rows/chunkRows {
		chunk, err := mapFloats(file, c.offset(len(chunks)*chunkRows), chunkRows*c.width)
		if err != nil {
			return err
		}
		chunks = append(chunks, chunk)
	}
	last := make([]float32, chunkRows*c.width)
	if _, err := file.ReadAt(floatBytes(last[:rows%chunkRows*c.width]), c.offset(len(chunks)*chunkRows)); err != nil {
		return err
	}
	chunks = append(chunks, last)
	c.chunks.Store(&chunks)
	return nil
}

// openForWriting prepares for row number rows. If the file was deleted since it was loaded,
// the rows before that one are written again from memory.
func (c *column) openForWriting(rows int) (err error) {
	if c.writer, err = os.OpenFile(c.path, os.O_WRONLY|os.O_CREATE, 0o644); err != nil {
		return err
	}
	for i := c.storedRows(); i < rows; i++ {
		if _, err := c.writer.WriteAt(floatBytes(c.row(i)), c.offset(i)); err != nil {
			return err
		}
	}
	return c.load(rows)
}

// write stores row i, the one after the last. After a failure it can be written again.
func (c *column) write(i int, values []float32) error {
	if len(values) != c.width {
		return fmt.Errorf("%d values for %s, whose rows hold %d", len(values), c.path, c.width)
	}
	if i/chunkRows == len(*c.chunks.Load()) {
		if err := c.load(i); err != nil {
			return err
		}
	}
	if _, err := c.writer.WriteAt(floatBytes(values), c.offset(i)); err != nil {
		return err
	}
	copy(c.row(i), values)
	return nil
}

// mapFloats maps part of a file and never unmaps it, so that no reader can outlive its rows.
func mapFloats(file *os.File, offset int64, count int) ([]float32, error) {
	const alignment = 1 << 16 // what Windows asks; a multiple of every page size
	skip := int(offset % alignment)
	mapped, err := mmap.MapRegion(file, skip+4*count, mmap.RDONLY, 0, offset-int64(skip))
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", file.Name(), err)
	}
	return unsafe.Slice((*float32)(unsafe.Pointer(&mapped[skip])), count), nil
}

func floatBytes(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}
