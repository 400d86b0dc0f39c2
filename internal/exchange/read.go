// Package exchange reads and writes label files, a source file a format.
// Readers fill a builder, which holds the rules that all formats share; writers take a stream of entries.
package exchange

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"labeler/internal/schema"
)

// Limits on a label file.
const (
	MaxFileBytes = 2 << 30
	MaxRows      = 5_000_000
	maxCells     = 200_000_000
	maxColumns   = 5_000
	maxLineBytes = 1 << 20
	maxTitleRows = 50
)

// Row is one person's verdict on one image, as a file gives it.
type Row struct {
	// Line is the row's line in a table, or its position in a list, from 1.
	Line int
	// Path is the image as the file spells it. See Match.
	Path string
	schema.Verdict
	// Test says that the file's split column holds the row back for scoring.
	Test      bool
	Annotator string    // empty if the file does not say
	At        time.Time // zero if the file does not say
	Settles   bool

	aliases []string // other spellings, tried if Path leads nowhere
	frame   [2]int   // the width and height of the image as the file has them, or zero
}

// File is the content of a label file.
type File struct {
	Format string
	// Questions are ReadOptions.Known, under the same ids, with all that the file adds to them.
	Questions schema.Questions
	// Rows leaves out a model's answers, and rows that say nothing.
	Rows []Row
	// HasSplit says that the file has a split column.
	HasSplit bool
	// Notes tell the user what was left out or interpreted.
	Notes []string
}

// ReadOptions say which questions to look for. With none, they are worked out from the file.
type ReadOptions struct {
	// Known are the project's questions.
	Known schema.Questions
	// Asked are questions that the file must answer. Classes, a range or points that one leaves out come from the file.
	Asked schema.Questions
	// Extend lets the file add classes and points to Known, and widen its ranges.
	Extend bool
}

// Read reads a label file of any format, or a folder of class folders.
func Read(path string, options ReadOptions) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > MaxFileBytes {
		return nil, errFileTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if err != nil {
		return nil, err
	}
	return Parse(data, options)
}

var errFileTooLarge = schema.Errorf(schema.TooLarge, "a label file can have at most %d GiB; split it", MaxFileBytes>>30)

// Parse reads the bytes of a label file, whose format is told by its content.
func Parse(data []byte, options ReadOptions) (*File, error) {
	if len(data) > MaxFileBytes {
		return nil, errFileTooLarge
	}
	return build(options, func(b *builder) error {
		text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
		if errors.Is(err, encoding.ErrInvalidUTF8) {
			return invalid(`line %d is not UTF-8 text; save the file as "CSV UTF-8" or as xlsx`, 1+bytes.Count(text, []byte("\n")))
		}
		t, err := parseDelimited(text)
		if err != nil {
			return err
		}
		return readCSV(b, t)
	})
}

func invalid(format string, args ...any) error {
	return schema.Errorf(schema.Invalid, format, args...)
}

// errorAt puts the place in the file, such as "line 7", before a fault and the column that it names.
func errorAt(place string, line int, err error) error {
	if fault, ok := errors.AsType[*schema.Error](err); ok && fault.Field != "" {
		return invalid("%s %d, column %s: %s", place, line, fault.Field, fault.Message)
	}
	return invalid("%s %d: %v", place, line, err)
}

// count writes a number with its noun, as in "1 row" and "2 rows".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
