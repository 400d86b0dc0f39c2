package features

import (
	"slices"
	"sync"
)

// Cache is a directory of features. A hash is written only once its row is on disk, so whatever a crash leaves
// is right as far as the index goes. Any number of processes may read it while one Writer adds to it.
//
// The files may be damaged, replaced or deleted at any moment. Each row is checked whenever it is read.
type Cache struct {
	dir    string
	origin Origin
	// sampled is how many rows are checked on opening, before the rest are trusted until they are read.
	sampled int
	// opensEachTime holds no file open, for a cache that is one of very many.
	opensEachTime bool
	// isShard says that the directory is only read.
	isShard bool
	mender  mender
	// spills keeps new rows in memory when the directory cannot take them.
	spills bool

	// loading is held while the directory is read, or a Writer changes it.
	loading sync.Mutex
	current *store

	mu      sync.RWMutex
	shapes  []Shape
	entries []entry
	// sums has a checksum for each view of each entry.
	sums []uint32
	rows map[Hash]int32
	// unsaved holds the values of the entries that are in no store.
	unsaved map[int32][]Vector
	// strays says that some entries may not be in the current store.
	strays bool
}

// entry is where an image's values are kept. Its place among the entries is the row that Find gives.
type entry struct {
	hash  Hash
	store *store
	row   int32
	// rotten says that they were found to be damaged.
	rotten bool
}

// OpenCache reads the rows of that origin in dir, which need not exist. Rows that are found damaged count as absent.
func OpenCache(dir string, origin Origin) (*Cache, error) {
	c := newCache(dir, origin)
	return c, c.Reload()
}

// OpenCacheThoroughly is OpenCache with a check of every row.
func OpenCacheThoroughly(dir string, origin Origin) (*Cache, error) {
	c := newCache(dir, origin)
	c.sampled = everyRow
	return c, c.Reload()
}

func newCache(dir string, origin Origin) *Cache {
	return &Cache{dir: dir, origin: origin, sampled: sampledRows, rows: map[Hash]int32{}, unsaved: map[int32][]Vector{}}
}

// Spill has rows kept in memory, and no error given, when the directory is read-only or its disk is full.
// It is for a command that can do without storing them, and is called before the first Write.
func (c *Cache) Spill() { c.spills = true }

// Len returns the number of rows.
func (c *Cache) Len() int {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return len(c.entries)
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

// Row returns one view of a row that Find gave. A damaged row is made again first; see Mend.
func (c *Cache) Row(view, row int) []float32 {
	if values := c.read(view, row); values != nil {
		return values
	}
	return c.mend(view, row)
}

// Intact is Row for a caller who can do without: it returns nil for a damaged row.
func (c *Cache) Intact(view, row int) []float32 { return c.read(view, row) }

// read returns nil for damaged values.
func (c *Cache) read(view, row int) []float32 {
	c.mu.RLock()
	e := c.entries[row]
	at := row*len(c.shapes) + view
	sum := c.sums[at]
	var values []float32
	if e.store == nil {
		values = c.unsaved[int32(row)][view].Values
	}
	c.mu.RUnlock()
	if e.store == nil || e.rotten {
		return values
	}
	values = e.store.read(view, int(e.row), e.hash, sum)
	if values == nil || sum == 0 {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.entries[row] == e && values == nil {
			c.entries[row].rotten = true
		} else if c.entries[row] == e {
			c.sums[at] = checksum(e.hash, values) // from now on it must not change
		}
	}
	return values
}

// readAll returns nil if any view is damaged.
func (c *Cache) readAll(row int) (views []Vector) {
	for view, shape := range c.Shapes() {
		values := c.read(view, row)
		if values == nil {
			return nil
		}
		views = append(views, Vector{Name: shape.Name, Values: values})
	}
	return views
}

// put adds an entry, or replaces that of the same hash. The caller holds the lock.
func (c *Cache) put(e entry, sums []uint32) int32 {
	row, known := c.rows[e.hash]
	if known {
		c.entries[row] = e
		copy(c.sums[int(row)*len(sums):], sums)
		delete(c.unsaved, row)
		return row
	}
	row = int32(len(c.entries))
	c.rows[e.hash] = row
	c.entries = append(c.entries, e)
	c.sums = append(c.sums, sums...)
	return row
}

// keep holds an image's values in memory until a Writer saves them. It refuses views unlike the cache's.
func (c *Cache) keep(hash Hash, views []Vector) bool {
	shapes := make([]Shape, len(views))
	sums := make([]uint32, len(views))
	for i, view := range views {
		shapes[i] = Shape{view.Name, len(view.Values)}
		sums[i] = checksum(hash, view.Values)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.entries) == 0 {
		c.shapes = shapes
	}
	if !slices.Equal(shapes, c.shapes) {
		return false
	}
	c.unsaved[c.put(entry{hash: hash}, sums)] = views
	return true
}

// Origin says what makes the cache's rows.
func (c *Cache) Origin() Origin { return c.origin }
