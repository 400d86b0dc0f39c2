package tifffile

import (
	"io"
	"sync/atomic"
)

// Source is the bytes of a file, either in memory or read as they are needed.
type Source struct {
	size   uint64
	data   []byte
	reader io.ReaderAt
	// allowance is what may still be read. Without one, pages that all point at the same bytes could take any time.
	allowance *atomic.Int64
}

// InMemory refers to data.
func InMemory(data []byte) Source { return Source{size: uint64(len(data)), data: data} }

// OnDemand is for one look at a file of that size. What cannot be read counts as missing.
func OnDemand(reader io.ReaderAt, size int64) Source {
	s := Source{size: uint64(size), reader: reader, allowance: new(atomic.Int64)}
	s.allowance.Store(8*size + 1<<26)
	return s
}

func (s Source) holds(offset, length uint64) bool { return offset <= s.size && length <= s.size-offset }

// Slice returns nil for bytes past the end.
func (s Source) Slice(offset, length uint64) []byte {
	switch {
	case !s.holds(offset, length):
		return nil
	case s.reader == nil:
		return s.data[offset : offset+length]
	case s.allowance.Add(-int64(length)) < 0:
		return nil
	}
	data := make([]byte, length)
	if n, _ := s.reader.ReadAt(data, int64(offset)); n < len(data) {
		return nil
	}
	return data
}
