package imagefile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
)

// MaxFileBytes is the largest file that is read: room for MaxPixels at 8 bits, uncompressed.
const MaxFileBytes = 1 << 30

// Stamp is what a restart compares, to tell without reading a file that it is unchanged.
type Stamp struct {
	Size int64
	// Modified is in Unix nanoseconds.
	Modified int64
	// Changed is when the file system last changed the entry, or 0 if it does not say. It shows
	// a rename, and an edit that keeps the size and restores Modified.
	Changed int64
}

// Matches says whether a file with the stamp now is as it was when it had s.
func (s Stamp) Matches(now Stamp) bool {
	return s.Size == now.Size && s.Modified == now.Modified && (s.Changed == 0 || now.Changed == 0 || s.Changed == now.Changed)
}

// Entry is a file that a Source found, or a folder that it could not list.
type Entry struct {
	// Path is relative to the source, with forward slashes.
	Path string
	// Stamp may cost a request, and so is fetched only for files that are already known.
	Stamp func() (Stamp, error)
	// Err is set for a folder that could not be listed.
	Err error
}

// Source is a tree of files: a folder or a bucket. It is only read, and is safe for concurrent use.
type Source interface {
	// Walk calls visit, from one goroutine, for each file that is not Clutter.
	Walk(ctx context.Context, visit func(Entry)) error
	// Open starts to read a file. The error is fs.ErrNotExist if there is none.
	Open(ctx context.Context, path string) (io.ReadCloser, Stamp, error)
}

// ErrUnavailable marks trouble with a Source that may pass, and that says nothing of the file asked for.
var ErrUnavailable = errors.New("the images cannot be reached just now")

// ErrTooLarge says that a file is over MaxFileBytes.
var ErrTooLarge = fmt.Errorf("the file is over the limit of %d GiB", MaxFileBytes>>30)

// ReadAll reads and closes a file that a Source opened.
func ReadAll(file io.ReadCloser, stamp Stamp) ([]byte, error) { return ReadInto(nil, file, stamp) }

// ReadInto is ReadAll that overwrites a buffer, if that is large enough.
func ReadInto(buffer []byte, file io.ReadCloser, stamp Stamp) ([]byte, error) {
	defer file.Close()
	if stamp.Size > MaxFileBytes {
		return nil, ErrTooLarge
	}
	data := slices.Grow(buffer[:0], int(stamp.Size))[:stamp.Size]
	_, err := io.ReadFull(file, data)
	return data, err
}
