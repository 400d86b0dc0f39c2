package labelfile

import (
	"archive/zip"
	"compress/flate"
	"fmt"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"

	"labeler/internal/question"
)

// workbookDigits is the precision of a spreadsheet's numbers.
const workbookDigits = 15

func writeWorkbook(c *Content, w io.Writer) error {
	book := excelize.NewFile()
	defer book.Close()
	book.SetZipWriter(quickZip)
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	columns := c.columns()
	if err := sheet.SetColWidth(1, len(columns), 20); err != nil {
		return err
	}
	if err := sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return err
	}
	line := 0
	values := make([]any, len(columns))
	addRow := func(value func(column) Cell) error {
		for i, c := range columns {
			values[i] = workbookValue(value(c))
		}
		line++
		return sheet.SetRow(fmt.Sprint("A", line), values)
	}
	if err := addRow(func(heading column) Cell { return Text(heading.name) }); err != nil {
		return err
	}
	if err := c.Entries(func(e *Entry) error { return addRow(func(c column) Cell { return c.value(e) }) }); err != nil {
		return err
	}
	if err := sheet.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

// quickZip compresses a sheet much sooner than the default, and nearly as well.
func quickZip(w io.Writer) excelize.ZipWriter {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	return archive
}

// workbookValue needs no guard against formulas, since a workbook's cells have types.
func workbookValue(c Cell) any {
	switch {
	case c.isNumber:
		return significant(c.number, workbookDigits)
	case c.text == "":
		return nil
	case strings.HasPrefix(c.text, "'"):
		return guardText(c.text) // or else the reader would take the apostrophe for a guard
	}
	return c.text
}

// checkWorkbookSize refuses, before any is written, more rows or columns than a sheet can have.
func checkWorkbookSize(c *Content, entries int) error {
	if entries >= excelize.TotalRows || len(c.columns()) > excelize.MaxColumns {
		return question.Errorf(question.TooLarge, "a workbook holds at most %d rows and %d columns; export CSV instead", excelize.TotalRows, excelize.MaxColumns)
	}
	return nil
}
