package features

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
)

const (
	indexName = "hashes.bin"
	hashSize  = len(Hash{})
)

// Cache is a directory of features: a manifest, a file for each view, and an index with the hash
// of each row. A hash is written only once its row is on disk, so whatever a crash leaves is
// right as far as the index goes. Any number of processes may read it while one Writer adds to it.
type Cache struct {
	dir    string
	origin Origin

	mu      sync.RWMutex
	shapes  []Shape
	columns []*column
	index   []byte
	rows    map[Hash]int32
}

// OpenCache reads the rows of that origin in dir, which need not exist. Damaged rows count as absent.
func OpenCache(dir string, origin Origin) (*Cache, error) {
	c := &Cache{dir: dir, origin: origin}
	return c, c.Reload()
}

// Reload adds the rows that another process has committed since.
func (c *Cache) Reload() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if m, err := readManifest(c.dir); err == nil && m.Origin == c.origin && c.columns == nil {
		c.setShapes(m.Views)
	}
	index, err := os.ReadFile(filepath.Join(c.dir, indexName))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	known, rows := len(c.index)/hashSize, len(index)/hashSize
	for _, col := range c.columns {
		rows = min(rows, col.storedRows())
	}
	if c.columns == nil || rows <= known {
		return nil
	}
	for _, col := range c.columns {
		if err := col.load(rows); err != nil {
			return err
		}
	}
	if c.rows == nil {
		c.rows = make(map[Hash]int32, rows)
	}
	for row := known; row < rows; row++ {
		c.add(Hash(index[row*hashSize:]))
	}
	return nil
}

func (c *Cache) setShapes(shapes []Shape) {
	c.shapes, c.columns = shapes, nil
	for _, s := range shapes {
		c.columns = append(c.columns, &column{path: filepath.Join(c.dir, s.Name+".f32"), width: s.Width})
	}
}

func (c *Cache) add(hash Hash) {
	if c.rows == nil {
		c.rows = map[Hash]int32{}
	}
	c.rows[hash] = int32(len(c.index) / hashSize)
	c.index = append(c.index, hash[:]...)
}

// Len returns the number of rows.
func (c *Cache) Len() int {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return len(c.index) / hashSize
}

// Shapes lists the views, which the first row decides.
func (c *Cache) Shapes() []Shape {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.shapes
}

// Find returns the row of a content, wherever its file lies.
func (c *Cache) Find(hash Hash, _ string) (int, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	row, ok := c.rows[hash]
	return int(row), ok
}

// Row returns one view of a row that Find gave.
func (c *Cache) Row(view, row int) []float32 { return c.columns[view].row(row) }

// Origin says what makes the cache's rows.
func (c *Cache) Origin() Origin { return c.origin }

// StoredRows says, without opening the cache in dir, how many rows were committed to it.
func StoredRows(dir string) int {
	info, err := os.Stat(filepath.Join(dir, indexName))
	if err != nil {
		return 0
	}
	return int(info.Size()) / hashSize
}
