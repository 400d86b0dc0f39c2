// Package labelfile reads and writes label files, a source file a format. It knows no project:
// readers give rows, through a builder that holds the rules all formats share, and writers take a stream of entries.
package labelfile

import (
	"archive/zip"
	"bytes"
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"labeler/internal/phrase"
	"labeler/internal/question"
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

// File is the content of a label file.
type File struct {
	Format string
	// Unit is what Row.Line counts: "line", or such as "task".
	Unit string
	// Questions are ReadOptions.Known, under the same ids, with all that the file adds to them.
	Questions question.Questions
	// Rows leaves out a model's answers, and rows that say nothing.
	Rows []Row
	// HasSplit says that the file has a split column.
	HasSplit bool
	// Exported says that labeler wrote the file, though it may have been edited since.
	Exported bool
	// Notes tell the user what was left out or interpreted.
	Notes phrase.Notes
}

// ReadOptions say which questions to look for. With none, they are worked out from the file.
type ReadOptions struct {
	// Known are the project's questions.
	Known question.Questions
	// Asked are questions that the file must answer. Classes, a range or points that one leaves out come from the file.
	Asked question.Questions
	// Extend lets the file add classes and points to Known, and widen its ranges.
	Extend bool
}

// Read reads a label file of any format, or a folder of class folders.
func Read(path string, options ReadOptions) (*File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return build(options, func(b *builder) error { return readDirectory(b, path) })
	case info.Size() > MaxFileBytes:
		return nil, errFileTooLarge
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, MaxFileBytes+1)); err != nil {
		return nil, err
	}
	return Parse(data.Bytes(), options)
}

var errFileTooLarge = question.Errorf(question.TooLarge, "a label file can have at most %d GiB; split it", MaxFileBytes>>30)

// Parse reads the bytes of a label file, whose format is told by its content.
func Parse(data []byte, options ReadOptions) (*File, error) {
	return build(options, func(b *builder) error {
		switch {
		case len(data) > MaxFileBytes:
			return errFileTooLarge
		case bytes.HasPrefix(data, []byte("PK\x03\x04")):
			return readZip(b, data)
		case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
			return invalid("this is an xls or a password-protected workbook; save it as plain xlsx or as CSV")
		case bytes.HasPrefix(data, []byte("\x89HDF")):
			return invalid("this is an HDF5 file; for DeepLabCut, import the CSV beside it")
		}
		text, err := decodeText(data)
		if err != nil {
			return err
		}
		if top := text[:min(len(text), maxLineBytes)]; startsJSON.Match(top) {
			return readJSON(b, text)
		} else if wrapsJSON.Match(top) {
			return invalid("the JSON comes after a comment or a code fence, which JSON does not allow; remove that line")
		}
		t, err := parseDelimited(text)
		if err != nil {
			return err
		}
		return readTable(b, t)
	})
}

func decodeText(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	if err != nil {
		return nil, invalid(`line %d is not UTF-8 text; save the file as "CSV UTF-8" or as xlsx`, 1+bytes.Count(text, []byte("\n")))
	}
	return text, nil
}

func readTable(b *builder, t *table) error {
	if isDeepLabCut(t) {
		return readDeepLabCut(b, t)
	}
	return readCSV(b, t)
}

func readZip(b *builder, data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return invalid("the file is a damaged workbook or zip archive: %v", err)
	}
	for _, member := range archive.File {
		switch member.Name {
		case "[Content_Types].xml":
			return readWorkbook(b, archive)
		case "content.xml":
			return invalid("this is an OpenDocument file; save it as xlsx or as CSV")
		}
	}
	return readArchive(b, archive)
}
