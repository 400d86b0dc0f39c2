package features

import (
	"fmt"
	"io"
	"os"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"labeler/internal/scratch"
)

// mostHeldBytes is the size above which a matrix is copied to a temporary file, so that the system may page it out.
var mostHeldBytes = 256 << 20

// copyFloats copies part of a file to where rewriting that file cannot reach it. The copy is never freed.
func copyFloats(file *os.File, offset int64, count int) ([]float32, error) {
	if count*floatSize > mostHeldBytes {
		if values, err := mapCopy(file, offset, count); err == nil {
			return values, nil
		}
	}
	values, err := lastingFloats(count)
	if err == nil {
		_, err = file.ReadAt(bytesOf(values), offset)
	}
	return values, err
}

// mapCopy fails if there is no room for temporary files. The mapping outlives the copy's name.
func mapCopy(file *os.File, offset int64, count int) ([]float32, error) {
	temporary, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer temporary.Close()
	private, err := os.Create(temporary.Path("features"))
	if err != nil {
		return nil, err
	}
	defer private.Close()
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return nil, err
	}
	if _, err := io.CopyN(private, file, int64(count*floatSize)); err != nil {
		return nil, err
	}
	memory, err := mmap.Map(private, mmap.RDONLY, 0)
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
