package catalog

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"labeler/internal/question"
)

// sortedAtOnce is the most files that a caller waits to have sorted.
const sortedAtOnce = 20_000

// folder is the files of one directory.
type folder struct {
	files []int32
	// lastRecord is that of its latest change.
	lastRecord int64

	order   atomic.Pointer[order]
	sorting atomic.Bool
}

// order is a folder's frames in sequence, as of a record.
type order struct {
	frames     []frame
	lastRecord int64
}

// frame is a file's place in its folder's sequence.
type frame struct {
	capturedAt int64
	sequence   uint8
	name       string
	image      question.ImageID
}

func (x *index) frameOf(f *fileEntry) frame {
	_, name := splitPath(x.pathOf(f))
	source := x.item(f.image)
	return frame{source.capturedAt, source.sequence, name, question.ImageID(f.image)}
}

func compareFrames(a, b frame) int {
	if a.capturedAt != b.capturedAt {
		return cmp.Compare(a.capturedAt, b.capturedAt)
	}
	if a.sequence != b.sequence {
		return cmp.Compare(a.sequence, b.sequence)
	}
	return CompareNaturally(a.name, b.name)
}

// framesOf returns a folder's frames in sequence. Those of a very large folder are sorted
// behind the caller, with a tenth of a core at most, so they may lag its changes.
func (c *Catalog) framesOf(f *folder) []frame {
	c.mu.RLock()
	files := f.files
	lastRecord := f.lastRecord
	c.mu.RUnlock()
	known := cmp.Or(f.order.Load(), &order{})
	switch {
	case known.lastRecord == lastRecord:
	case len(files) <= sortedAtOnce:
		known = &order{c.sortedFrames(files), lastRecord}
		f.order.Store(known)
	case !f.sorting.Swap(true):
		go func() {
			start := time.Now()
			f.order.Store(&order{c.sortedFrames(files), lastRecord})
			time.AfterFunc(9*time.Since(start), func() { f.sorting.Store(false) })
		}()
	}
	return known.frames
}

func (c *Catalog) sortedFrames(files []int32) []frame {
	frames := make([]frame, 0, len(files))
	for some := range slices.Chunk(files, sortedAtOnce) {
		c.mu.RLock()
		for _, n := range some {
			if f := &c.index.files[n]; f.state == holding {
				frames = append(frames, c.index.frameOf(f))
			}
		}
		c.mu.RUnlock()
	}
	slices.SortFunc(frames, compareFrames)
	return frames
}

// CompareNaturally orders runs of digits by their value, so that 9 comes before 10.
func CompareNaturally(a, b string) int {
	for i, j := 0, 0; i < len(a) && j < len(b); {
		if !isDigit(a[i]) || !isDigit(b[j]) {
			if a[i] != b[j] {
				return cmp.Compare(a[i], b[j])
			}
			i++
			j++
		} else {
			var x, y string
			x, i = number(a, i)
			y, j = number(b, j)
			if x != y {
				return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y))
			}
		}
		if (i == len(a)) != (j == len(b)) {
			return cmp.Compare(len(a)-i, len(b)-j)
		}
	}
	return strings.Compare(a, b)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// number returns the digits from s[start], without leading zeros, and where they end.
func number(s string, start int) (digits string, end int) {
	for start < len(s) && s[start] == '0' {
		start++
	}
	for end = start; end < len(s) && isDigit(s[end]); {
		end++
	}
	return s[start:end], end
}
