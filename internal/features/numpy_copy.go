package features

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"github.com/djherbis/times"
	"github.com/edsrzf/mmap-go"

	"labeler/internal/scratch"
	"labeler/internal/simd"
)

// mostHeldBytes is the size above which a matrix is copied to a file, so that the system may page it out.
var mostHeldBytes = 256 << 20

// keptPrefix starts the name of a copy in a project's cache. The rest says of which state of which file.
const keptPrefix = "numpy-"

// copyFloats copies part of a file to where rewriting that file cannot reach it. The copy is never freed.
func copyFloats(file *os.File, offset int64, count int, cacheDir string) ([]float32, error) {
	if count*floatSize > mostHeldBytes {
		part := io.NewSectionReader(file, offset, int64(count*floatSize))
		if values, err := mapKeptCopy(file, part, cacheDir); err == nil {
			return values, nil
		}
		if values, err := mapTemporaryCopy(part); err == nil {
			return values, nil
		}
	}
	values, err := lastingFloats(count)
	if err == nil {
		_, err = file.ReadAt(simd.Bytes(values), offset)
	}
	return values, err
}

// mapKeptCopy makes the copy unless the cache has one of the file as it now is.
func mapKeptCopy(file *os.File, part *io.SectionReader, cacheDir string) ([]float32, error) {
	info, err := file.Stat()
	if err != nil || cacheDir == "" {
		return nil, cmp.Or(err, os.ErrNotExist)
	}
	stamp := fmt.Sprint(file.Name(), info.Size(), info.ModTime().UnixNano())
	if all := times.Get(info); all.HasChangeTime() {
		stamp += fmt.Sprint(" ", all.ChangeTime().UnixNano())
	}
	kept := filepath.Join(cacheDir, fmt.Sprintf("%s%x", keptPrefix, HashOf([]byte(stamp))))
	if values, err := mapFloats(kept, part.Size()); err == nil {
		return values, nil
	}
	removeKeptCopies(cacheDir)
	if err := os.MkdirAll(cacheDir, 0o755); err != nil {
		return nil, err
	}
	temporary, err := scratch.In(cacheDir)
	if err != nil {
		return nil, err
	}
	defer temporary.Close()
	if err := writeSynced(temporary.Path("features"), copyOf(part)); err != nil {
		return nil, err
	}
	if err := scratch.Replace(temporary.Path("features"), kept); err != nil {
		return nil, err
	}
	return mapFloats(kept, part.Size())
}

// removeKeptCopies reports whether there were any.
func removeKeptCopies(cacheDir string) (found bool) {
	entries, _ := os.ReadDir(cacheDir) // an absent directory has none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), keptPrefix) {
			found = true
			_ = os.Remove(filepath.Join(cacheDir, entry.Name())) // one that stays only takes room
		}
	}
	return found
}

// mapTemporaryCopy fails if there is no room for temporary files. The mapping outlives the copy's name.
func mapTemporaryCopy(part *io.SectionReader) ([]float32, error) {
	temporary, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer temporary.Close()
	private, err := os.Create(temporary.Path("features"))
	if err != nil {
		return nil, err
	}
	if err := errors.Join(copyOf(part)(private), private.Close()); err != nil {
		return nil, err
	}
	return mapFloats(private.Name(), part.Size())
}

func copyOf(part *io.SectionReader) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.CopyN(w, io.NewSectionReader(part, 0, part.Size()), part.Size())
		return err
	}
}

// mapFloats fails unless the file has the given size.
func mapFloats(name string, size int64) ([]float32, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() != size {
		return nil, cmp.Or(err, io.ErrUnexpectedEOF)
	}
	memory, err := mmap.Map(file, mmap.RDONLY, 0)
	return floatsIn(memory), err
}

// lastingFloats allocates outside the heap, whose size decides how much garbage is left uncollected. They are never freed.
func lastingFloats(count int) ([]float32, error) {
	memory, err := mmap.MapRegion(nil, floatSize*count, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, fmt.Errorf("there is no memory for it: %w", err)
	}
	return floatsIn(memory), nil
}

func floatsIn(memory []byte) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(memory))), len(memory)/floatSize)
}
