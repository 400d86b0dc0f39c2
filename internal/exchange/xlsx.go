package exchange

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"labeler/internal/schema"
)

// workbookDigits is the precision of a spreadsheet's numbers.
const workbookDigits = 15

// readWorkbook reads the one sheet that has a column of images.
func readWorkbook(b *builder, data []byte) error {
	// Raw values are the numbers as stored, not as rounded for display.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{RawCellValue: true, UnzipSizeLimit: MaxFileBytes})
	if err != nil {
		return invalid("the workbook cannot be read: %v", err)
	}
	defer book.Close()
	var chosen *table
	var chosenName string
	var reason error
	for _, sheet := range book.GetSheetList() {
		if visible, err := book.GetSheetVisible(sheet); err != nil || !visible {
			continue
		}
		t, err := readSheet(book, sheet)
		if err != nil {
			return invalid("sheet %q: %v", sheet, err)
		}
		h, rows, err := findHeader(t)
		if err == nil {
			spellDates(book, rows, h.claim(columnLabelledAt, "labeled_at"))
		}
		switch {
		case err != nil && !isDeepLabCut(t):
			reason = cmp.Or(reason, err)
		case chosen != nil:
			return invalid("the sheets %q and %q both hold labels; save each as a file of its own", chosenName, sheet)
		default:
			chosen, chosenName = t, sheet
		}
	}
	if chosen == nil {
		return cmp.Or(reason, invalid("the workbook has no visible sheet"))
	}
	b.Unit = "row"
	err = readTable(b, chosen)
	b.Format = formatWorkbook
	return err
}

func readSheet(book *excelize.File, sheet string) (*table, error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	t := &table{}
	for line := 1; rows.Next(); line++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, err
		}
		for i, cell := range cells {
			// Excel stores 8.1 as 8.0999999999999996, which would be a poor name for a class.
			if len(cell) > workbookDigits+1 && strings.Contains(cell, ".") && !math.IsNaN(parseFinite(cell)) {
				cells[i] = formatNumber(parseFinite(cell))
			}
		}
		if err := t.add(line, cells); err != nil {
			return nil, err
		}
	}
	return t, rows.Error()
}

// spellDates turns a column's dates, which a workbook stores as counts of days, into text.
func spellDates(book *excelize.File, rows []record, column int) {
	properties, err := book.GetWorkbookProps()
	from1904 := err == nil && properties.Date1904 != nil && *properties.Date1904
	for _, row := range rows {
		if days := parseFinite(row.cell(column)); days > 0 {
			if moment, err := excelize.ExcelDateToTime(days, from1904); err == nil {
				row.cells[column] = formatTime(moment.Round(time.Millisecond))
			}
		}
	}
}

func writeWorkbook(x *Export, w io.Writer) error {
	book := excelize.NewFile()
	defer book.Close()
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
		return schema.Errorf(schema.TooLarge, "a workbook holds at most %d rows and %d columns; export CSV instead", excelize.TotalRows, excelize.MaxColumns)
	}
	return nil
}
