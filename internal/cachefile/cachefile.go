// Package cachefile writes files that only save time, and tells when one is damaged.
// Each ends in a CRC-32C of all before it, so none needs to be synced.
package cachefile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/edsrzf/mmap-go"

	"labeler/internal/scratch"
)

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	errDamaged = errors.New("the file is damaged")
)

// Write replaces a file with what write makes, whole or not at all. A failed write to w need not be reported.
func Write(path string, write func(w io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	dir, err := scratch.Beside(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	file, err := os.Create(dir.Path("partial"))
	if err != nil {
		return err
	}
	sum := crc32.New(castagnoli)
	buffered := bufio.NewWriterSize(io.MultiWriter(file, sum), 1<<20)
	if err := errors.Join(write(buffered), buffered.Flush(), binary.Write(file, binary.BigEndian, sum.Sum32()), file.Close()); err != nil {
		return err
	}
	return scratch.Replace(file.Name(), path)
}

// Read checks a file and calls read with what was written. The data is valid only during that call.
func Read(path string, read func(data []byte) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	mapped, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return err
	}
	end := len(mapped) - crc32.Size
	err = errDamaged
	if end > 0 && crc32.Checksum(mapped[:end], castagnoli) == binary.BigEndian.Uint32(mapped[end:]) {
		err = read(mapped[:end])
	}
	return errors.Join(err, mapped.Unmap())
}
