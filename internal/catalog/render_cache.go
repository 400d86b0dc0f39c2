package catalog

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// renderCacheBytes is the size at which the oldest rendered images are dropped.
	renderCacheBytes = 2 << 30
	// worthCaching is the time beyond which reading a file beats rendering again.
	worthCaching = 5 * time.Millisecond
)

// renderCache keeps rendered images on disk, each followed by its checksum. It is only a
// saving: an entry that is damaged, or cannot be written, is rendered again.
type renderCache struct {
	dir   string
	limit int64
	// room is what may be written before the directory is measured again.
	room *atomic.Int64
}

func newRenderCache(cacheDir string) renderCache {
	return renderCache{filepath.Join(cacheDir, "rendered"), renderCacheBytes, new(atomic.Int64)}
}

func checksum(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(data))
}

func (r renderCache) get(key string, render func() ([]byte, error)) ([]byte, error) {
	path := filepath.Join(r.dir, key)
	if stored, err := os.ReadFile(path); err == nil && len(stored) > crc32.Size {
		if data := stored[:len(stored)-crc32.Size]; bytes.HasSuffix(stored, checksum(data)) {
			return data, nil
		}
	}
	start := time.Now()
	data, err := render()
	if err != nil || time.Since(start) < worthCaching {
		return data, err
	}
	if os.MkdirAll(r.dir, 0o700) != nil || os.WriteFile(path, slices.Concat(data, checksum(data)), 0o600) != nil {
		_ = os.Remove(path)
	} else if r.room.Add(-int64(len(data))) < 0 {
		r.room.Store(r.limit / 4)
		r.trim()
	}
	return data, nil
}

// trim keeps the newest entries that fit in three quarters of the limit.
func (r renderCache) trim() {
	entries, _ := os.ReadDir(r.dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, info := range files {
		if total += info.Size(); total > r.limit/4*3 {
			_ = os.Remove(filepath.Join(r.dir, info.Name()))
		}
	}
}
