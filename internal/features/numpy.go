package features

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"path"
	"path/filepath"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"labeler/internal/lookup"
)

// PathList returns the name of the text file that lists the path of each row of a NumPy file.
func PathList(npyPath string) string {
	return strings.TrimSuffix(npyPath, filepath.Ext(npyPath)) + ".txt"
}

// matrix is a table of one view whose rows are known by path.
type matrix struct {
	values []float32
	width  int
	// keys has each row's pathKey.
	keys []Hash
	rows lookup.Table
}

func (m *matrix) Shapes() []Shape { return []Shape{{ClassView, m.width}} }

func (m *matrix) Find(_ Hash, path string) (int, bool) {
	key := pathKey(path)
	row, ok := m.rows.Find(key.Short(), m.hasKey(key))
	return int(row), ok
}

func (m *matrix) hasKey(key Hash) func(row int32) bool {
	return func(row int32) bool { return m.keys[row] == key }
}

func (m *matrix) Row(_, row int) []float32 { return m.values[row*m.width:][:m.width:m.width] }

// pathKey is the same for a path however another system wrote it. As a hash, it costs the garbage collector nothing.
func pathKey(p string) Hash {
	return HashOf([]byte(norm.NFC.String(path.Clean(strings.ReplaceAll(p, `\`, "/")))))
}

func openNumPy(name, cacheDir string) (Table, error) {
	m, err := readMatrix(name, cacheDir)
	if err != nil {
		return nil, fmt.Errorf("read features from %s: %w", name, err)
	}
	list := PathList(name)
	paths, err := readLines(list)
	if err != nil {
		return nil, fmt.Errorf("%s needs a list of its rows' paths beside it: %w", name, err)
	}
	if rows := len(m.values) / m.width; rows != len(paths) {
		return nil, fmt.Errorf("%s has %d rows, but %s lists %d paths", name, rows, list, len(paths))
	}
	m.keys = make([]Hash, len(paths))
	for row, p := range paths {
		m.keys[row] = pathKey(p)
	}
	m.rows = lookup.New(len(paths))
	for row, key := range m.keys {
		if _, twice := m.rows.Put(key.Short(), int32(row), m.hasKey(key)); twice {
			return nil, fmt.Errorf("%s, line %d: %s is listed twice", list, row+1, paths[row])
		}
	}
	if err := m.checkRows(paths, list); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}

func readLines(name string) ([]string, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, err
	}
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' }), nil
}

// readMatrix returns a copy of the rows, as float32 and in row order.
func readMatrix(name, cacheDir string) (m *matrix, err error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	defer func() {
		if recover() != nil { // npy slices a damaged header without checking it
			err = npy.ErrInvalidNumPyFormat
		}
	}()
	reader, err := npy.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("not a file that numpy.save wrote: %w", err)
	}
	header := reader.Header.Descr
	if len(header.Shape) != 2 || header.Shape[0] < 1 || header.Shape[1] < 1 {
		return nil, fmt.Errorf("its shape is %v; it needs one row an image, and at least one column", header.Shape)
	}
	size, ok := map[string]int{"<f4": 4, "<f8": 8}[strings.Trim(header.Type, "'")]
	if !ok {
		return nil, fmt.Errorf("its type is %s; save it after .astype('float32')", header.Type)
	}
	rows, width := header.Shape[0], header.Shape[1]
	start, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || (info.Size()-start)/int64(size)/int64(width) < int64(rows) {
		return nil, fmt.Errorf("it is cut short of its %d rows", rows)
	}
	m = &matrix{width: width}
	if size == floatSize && !header.Fortran {
		m.values, err = copyFloats(file, start, rows*width, cacheDir)
		return m, err
	}
	if m.values, err = lastingFloats(rows * width); err != nil {
		return nil, err
	}
	in, item := bufio.NewReader(file), make([]byte, size)
	for i := range m.values {
		if _, err := io.ReadFull(in, item); err != nil {
			return nil, err
		}
		at := i
		if header.Fortran {
			at = i%rows*width + i/rows
		}
		if size == 4 {
			m.values[at] = math.Float32frombits(binary.LittleEndian.Uint32(item))
		} else {
			m.values[at] = float32(math.Float64frombits(binary.LittleEndian.Uint64(item)))
		}
	}
	return m, nil
}
