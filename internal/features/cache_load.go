package features

import (
	"errors"
	"io/fs"
	"math"
	"slices"
)

const (
	// sampledRows are checked when a cache is opened, in sampleRuns runs, which spares a disk its seeks.
	sampledRows, sampleRuns = 4096, 16
	everyRow                = math.MaxInt
)

// Reload adds the rows that another process has committed since.
func (c *Cache) Reload() error {
	c.loading.Lock()
	defer c.loading.Unlock()
	return c.reload()
}

func (c *Cache) reload() error {
	if c.current != nil && !c.current.isIntact() {
		c.abandonStore()
	}
	s := c.current
	if s == nil {
		var err error
		if s, err = c.openStore(); s == nil {
			return err
		}
	}
	rows := s.wholeRows()
	if rows <= s.rows {
		return nil
	}
	hashes, sums, err := s.readIndex(s.rows, rows)
	if err != nil {
		return err
	}
	c.addRows(s, hashes, sums)
	s.rows = rows
	s.committed = rows
	c.current = s
	return nil
}

// abandonStore leaves the entries of the current store readable, until a Writer copies them to the next.
func (c *Cache) abandonStore() {
	c.current = nil
	c.mu.Lock()
	defer c.mu.Unlock()
	c.strays = true
}

// openStore returns nil if the directory holds nothing of use.
func (c *Cache) openStore() (*store, error) {
	m, err := readManifest(c.dir)
	if err != nil || m.Origin != c.origin || len(m.Views) == 0 || (c.Len() > 0 && !slices.Equal(m.Views, c.Shapes())) {
		return nil, nil //nolint:nilerr // it is made anew
	}
	s := &store{dir: c.dir, shapes: m.Views}
	if c.opensEachTime {
		return s, nil
	}
	if err := s.holdOpen(); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return s, nil
}

// addRows takes in the rows that follow s.rows. If a sample of them shows any damage, all are checked.
func (c *Cache) addRows(s *store, hashes []Hash, sums []uint32) {
	views := len(s.shapes)
	sound := func(i int) bool {
		for view := range views {
			if s.read(view, s.rows+i, hashes[i], sums[i*views+view]) == nil {
				return false
			}
		}
		return true
	}
	var damaged []bool
	if len(hashes) <= c.sampled || !soundInSample(hashes, c.sampled, sound) {
		damaged = make([]bool, len(hashes))
		for i := range hashes {
			damaged[i] = !sound(i)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.entries) == 0 {
		c.shapes = s.shapes
		c.rows = make(map[Hash]int32, len(hashes))
		c.entries = make([]entry, 0, len(hashes))
		c.sums = make([]uint32, 0, len(sums))
	}
	for i, hash := range hashes {
		if damaged == nil || !damaged[i] {
			c.put(entry{hash: hash, store: s, row: int32(s.rows + i)}, sums[i*views:][:views])
		}
	}
}

// soundInSample passes over a damaged row that a later one has replaced.
func soundInSample(hashes []Hash, sampled int, sound func(i int) bool) bool {
	var last map[Hash]int
	length := max(1, sampled/sampleRuns)
	for run := range sampleRuns {
		start := run * (len(hashes) - length) / (sampleRuns - 1)
		for i := start; i < start+length; i++ {
			if sound(i) {
				continue
			}
			if last == nil {
				last = make(map[Hash]int, len(hashes))
				for j, hash := range hashes {
					last[hash] = j
				}
			}
			if last[hashes[i]] == i {
				return false
			}
		}
	}
	return true
}
