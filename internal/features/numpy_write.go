package features

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"labeler/internal/scratch"
	"labeler/internal/simd"
)

// WriteNumPy writes row(i) for each path as a float32 matrix, and the paths to PathList(name).
// Rows are streamed, and neither file appears until both are whole.
func WriteNumPy(name string, paths []string, width int, row func(i int) []float32) error {
	temporary, err := scratch.Beside(name)
	if err != nil {
		return err
	}
	defer temporary.Close()
	err = writeSynced(temporary.Path("rows"), func(w io.Writer) error {
		_, err := w.Write(numPyHeader(len(paths), width))
		for i := 0; i < len(paths) && err == nil; i++ {
			_, err = w.Write(simd.Bytes(row(i)))
		}
		return err
	})
	if err != nil {
		return err
	}
	err = writeSynced(temporary.Path("paths"), func(w io.Writer) error {
		_, err := io.WriteString(w, strings.Join(paths, "\n")+"\n")
		return err
	})
	if err != nil {
		return err
	}
	if err := scratch.Replace(temporary.Path("rows"), name); err != nil {
		return err
	}
	return scratch.Replace(temporary.Path("paths"), PathList(name))
}

// numPyHeader is version 1.0 of the format, padded so that the rows start at byte 128.
func numPyHeader(rows, width int) []byte {
	const length = 128 - 10
	fields := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }", rows, width)
	header := binary.LittleEndian.AppendUint16(append(npy.Magic[:], 1, 0), length)
	return fmt.Appendf(header, "%-*s\n", length-1, fields)
}

func writeSynced(name string, write func(io.Writer) error) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<20)
	return errors.Join(write(buffered), buffered.Flush(), file.Sync(), file.Close())
}
