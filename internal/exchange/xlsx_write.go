package exchange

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

func writeWorkbook(x *Export, w io.Writer) error {
	book := excelize.NewFile()
	defer book.Close()
	book.SetZipWriter(quickZip)
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	columns := x.columns()
	if err := sheet.SetColWidth(1, len(columns), 20); err != nil {
		return err
	}
	if err := sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return err
	}
	line, values := 0, make([]any, len(columns))
	addRow := func(value func(column) cell) error {
		for i, c := range columns {
			values[i] = workbookValue(value(c))
		}
		line++
		return sheet.SetRow(fmt.Sprint("A", line), values)
	}
	if err := addRow(func(c column) cell { return cell{text: c.name} }); err != nil {
		return err
	}
	if err := x.each(func(e *entry) error { return addRow(func(c column) cell { return c.value(e) }) }); err != nil {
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
func workbookValue(c cell) any {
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
func (x *Export) checkWorkbookSize() error {
	if len(x.files) >= excelize.TotalRows || len(x.columns()) > excelize.MaxColumns {
		return question.Errorf(question.TooLarge, "a workbook holds at most %d rows and %d columns; export CSV instead", excelize.TotalRows, excelize.MaxColumns)
	}
	return nil
}
