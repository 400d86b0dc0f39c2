package labelfile

import (
	"encoding/csv"
	"io"
	"iter"
)

// WriteTable writes any table as CSV, with its text guarded from spreadsheets as an export's is.
func WriteTable(w io.Writer, header []string, rows iter.Seq[[]Cell]) error {
	writer := csv.NewWriter(w)
	line := make([]string, len(header))
	for i, name := range header {
		line[i] = guardText(name)
	}
	_ = writer.Write(line) // the writer keeps its error
	for row := range rows {
		for i, cell := range row {
			line[i] = cell.inCSV(guardText)
		}
		_ = writer.Write(line)
	}
	writer.Flush()
	return writer.Error()
}

// OtherFile is a format for a file that holds no labels, so that it is checked and saved as an export is.
func OtherFile(fileName string, write func(io.Writer) error) Format {
	return Format{FileName: fileName, write: func(_ *Content, w io.Writer) error { return write(w) }}
}
