// Package labelfile reads and writes label files, a source file a format. It knows no project:
// readers give rows, through a builder that holds the rules all formats share, and writers take a stream of entries.
package labelfile

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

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
	// Columns says what each column becomes, if the file is read as a table.
	Columns []Column
	// Questions are ReadOptions.Known, under the same ids, with all that the file adds to them.
	Questions question.Questions
	// Fields names the values in each Row.Fields.
	Fields []string
	// FieldKeys, if there are any, are the fields whose values say what each row describes, in place of a path.
	FieldKeys []string
	// Rows leaves out a model's answers, and rows that say nothing.
	Rows []Row
	// HasSplit says that the file has a split column.
	HasSplit bool
	// Exported says that labeler wrote the file, though it may have been edited since.
	Exported bool
	// Notes tell the user what was left out or interpreted.
	Notes phrase.Notes
	// LeftOut lists the rows that cannot be kept. Locate adds to it, and lists in Unfound those that lead to no file.
	LeftOut, Unfound []Unmatched
	// Mapping is Locate's example of how it read the paths, unless they are the image folder's own.
	Mapping string

	paths string
	units Units
	// pointsInBox says that points count from the corner of their box, if they have one.
	pointsInBox bool
}

// String gives a line for each row, with its path and its verdict.
func (f *File) String() string {
	var out strings.Builder
	for _, row := range f.Rows {
		if row.Unnameable {
			fmt.Fprintln(&out, row.Path, question.UnnameableName)
		} else {
			fmt.Fprintln(&out, row.Path, f.Questions.FormatAnswers(row.Answers))
		}
	}
	return out.String()
}

// IsPlainTable reports whether the file is a CSV or a workbook in no other tool's layout.
func (f *File) IsPlainTable() bool { return f.Format == formatCSV || f.Format == formatWorkbook }

// ReadOptions say how to read a file. With none, its questions are worked out from it.
type ReadOptions struct {
	// Known are the project's questions.
	Known question.Questions
	// Asked are questions that the file must answer. Classes, a range or points that one leaves out come from the file.
	Asked question.Questions
	// Extend lets the file add classes and points to Known, and widen its ranges.
	Extend bool
	// Columns overrules what a table's columns become. Each is NAME=USE; see Column.Use.
	Columns []string
	// KeepFields keeps the columns that describe images. AsFields takes every column for one.
	KeepFields, AsFields bool
	// KnownFields are the project's fields, by which a table of further fields may be joined.
	// FolderFields are those of them that name the folder levels.
	KnownFields, FolderFields []string
	// Paths, as FROM=TO, says that the file's folder FROM is the folder TO within the image folder. Either may be empty.
	Paths string
	// Units overrules what coordinates count.
	Units Units
}

// Read reads a label file of any format, or a data set's folder.
// Beside an error it may return a File that holds only Columns, so that the user can choose otherwise.
func Read(path string, options ReadOptions) (*File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return build(options, func(b *builder) error { return readDirectory(b, path) })
	case standsForItsFolder(path):
		return Read(filepath.Dir(path), options)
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

var startsXML = regexp.MustCompile(`^\s*<[?!a-zA-Z][^,;\t\n]*>`)

// Parse is Read for the bytes of a label file, whose format is told by its content.
func Parse(data []byte, options ReadOptions) (*File, error) {
	return build(options, func(b *builder) error { return readBytes(b, data) })
}

func readBytes(b *builder, data []byte) error {
	switch {
	case len(data) > MaxFileBytes:
		return errFileTooLarge
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return readZip(b, data)
	}
	if err := refuseBinary(data); err != nil {
		return err
	}
	text, err := decodeText(data)
	if err != nil {
		return err
	}
	top := text[:min(len(text), maxLineBytes)]
	switch {
	case startsJSON.Match(top):
		return readJSON(b, text)
	case startsXML.Match(top):
		return readXML(b, text)
	}
	if err := refuseText(top); err != nil {
		return err
	}
	t, err := parseDelimited(text)
	if err != nil {
		return err
	}
	return readTable(b, t)
}

func decodeText(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	if err != nil {
		return nil, invalid(`line %d is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, as "CSV UTF-8" or xlsx)`, 1+bytes.Count(text, []byte("\n")))
	}
	return text, nil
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
