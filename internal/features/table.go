// Package features turns images into vectors, and keeps them: in a project's cache, in the shards
// of a distributed run, or in a NumPy file.
package features

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
)

// ClassView names the encoder's plain output, and the only view of a NumPy file.
const ClassView = "class"

// Hash identifies the content of a file: the first half of its SHA-256.
type Hash [16]byte

// HashOf returns the hash of a file's bytes.
func HashOf(data []byte) Hash {
	sum := sha256.Sum256(data)
	return Hash(sum[:len(Hash{})])
}

// Short returns the start of the hash, for a hash table.
func (h Hash) Short() uint64 { return binary.LittleEndian.Uint64(h[:]) }

// Shape names one view of an image and gives its length.
type Shape struct {
	Name  string `json:"name"`
	Width int    `json:"width"`
}

// Table holds the features of many images. It is safe for concurrent use.
type Table interface {
	// Shapes lists the views. A table with no rows may have none yet.
	Shapes() []Shape
	// Find returns the row of the image that has this content and lies at this path.
	Find(hash Hash, path string) (row int, ok bool)
	// Row returns one view of a row. The slice is read-only, and stays valid.
	Row(view, row int) []float32
}

// Open reads features made elsewhere: a NumPy file with its list of paths, or a directory of shards.
func Open(path string) (Table, error) { return OpenWithCache(path, "") }

// OpenWithCache is Open, with a directory in which the copy of a large NumPy file is kept for the next time.
func OpenWithCache(path, cacheDir string) (Table, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("read features: %w", err)
	}
	if info.IsDir() {
		return openShards(path)
	}
	table, err := openNumPy(path, cacheDir)
	if err != nil && removeKeptCopies(cacheDir) {
		// The fault may have been the copy's.
		return openNumPy(path, "")
	}
	return table, err
}
