package features

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"labeler/internal/simd"
)

const (
	indexName     = "hashes.bin"
	checksumsName = "checksums.bin"
	hashSize      = len(Hash{})
	floatSize     = 4
)

// store is the files of a cache's directory: a manifest, a file of little-endian float32 rows for each view,
// the hash of each row, and a checksum of each view of each row. Rows are read and never mapped, so that no
// change to the files can raise a signal; and the files are held open, so that deleting them takes nothing away.
type store struct {
	dir    string
	shapes []Shape
	// views is nil if the files are opened for each read.
	views []*os.File
	// rows counts those in the views' files, of which the index lists the first committed.
	rows, committed int
}

func viewPath(dir string, view Shape) string { return filepath.Join(dir, view.Name+".f32") }

func (s *store) offset(view, row int) int64 {
	return int64(row) * int64(s.shapes[view].Width) * floatSize
}

func (s *store) holdOpen() error {
	for _, view := range s.shapes {
		file, err := os.Open(viewPath(s.dir, view))
		if err != nil {
			return err
		}
		s.views = append(s.views, file)
	}
	return nil
}

// wholeRows returns the number of rows that every file has.
func (s *store) wholeRows() int {
	rows := StoredRows(s.dir)
	for view, shape := range s.shapes {
		info, err := os.Stat(viewPath(s.dir, shape))
		if err != nil {
			return 0
		}
		rows = min(rows, int(info.Size()/s.offset(view, 1)))
	}
	return rows
}

// isIntact says that the directory still has the files that are held open, and that none was cut short.
func (s *store) isIntact() bool {
	for view, file := range s.views {
		held, errHeld := file.Stat()
		named, errNamed := os.Stat(viewPath(s.dir, s.shapes[view]))
		if errHeld != nil || errNamed != nil || !os.SameFile(held, named) || held.Size() < s.offset(view, s.rows) {
			return false
		}
	}
	return StoredRows(s.dir) >= s.committed
}

// readIndex returns the hashes of some rows, and their checksums. Those that format 1 did not write are 0.
func (s *store) readIndex(from, to int) (hashes []Hash, sums []uint32, err error) {
	hashes = make([]Hash, to-from)
	sums = make([]uint32, (to-from)*len(s.shapes))
	if err := readAt(filepath.Join(s.dir, indexName), simd.Bytes(hashes), int64(from*hashSize)); err != nil {
		return nil, nil, err
	}
	err = readAt(filepath.Join(s.dir, checksumsName), simd.Bytes(sums), int64(from*len(s.shapes)*crc32.Size))
	if errors.Is(err, io.EOF) || errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return hashes, sums, err
}

func readAt(path string, into []byte, offset int64) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.ReadAt(into, offset)
	return err
}

// read returns one view of a row, or nil if it is not what was stored under that hash.
func (s *store) read(view, row int, hash Hash, sum uint32) []float32 {
	values := make([]float32, s.shapes[view].Width)
	var err error
	if s.views != nil {
		_, err = s.views[view].ReadAt(simd.Bytes(values), s.offset(view, row))
	} else {
		err = readAt(viewPath(s.dir, s.shapes[view]), simd.Bytes(values), s.offset(view, row))
	}
	if err != nil || (sum == 0 && !plausible(values)) || (sum != 0 && checksum(hash, values) != sum) {
		return nil
	}
	return values
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// checksum is never 0. It covers the hash, so that one image's row cannot pass for another's.
func checksum(hash Hash, values []float32) uint32 {
	return max(1, crc32.Update(binary.LittleEndian.Uint32(hash[:]), castagnoli, simd.Bytes(values)))
}

// plausible judges a row that has no checksum. No encoder gives huge values, or a run of exact zeros.
func plausible(values []float32) bool {
	const longestZeros, longestSquared = 32, 1e12
	zeros := 0
	for _, value := range values {
		if value != 0 {
			zeros = 0
		} else if zeros++; zeros == min(longestZeros, len(values)) {
			return false
		}
	}
	return simd.Dot(values, values) <= longestSquared
}

// StoredRows says, without opening the cache in dir, how many rows were committed to it.
func StoredRows(dir string) int {
	info, err := os.Stat(filepath.Join(dir, indexName))
	if err != nil {
		return 0
	}
	return int(info.Size()) / hashSize
}
