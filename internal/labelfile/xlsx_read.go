package labelfile

import (
	"archive/zip"
	"cmp"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/xuri/excelize/v2"

	"labeler/internal/labelfile/workbook"
)

// worksheet is a sheet's cells, as they would be in a CSV saved from it.
type worksheet struct {
	table
	name         string
	uncalculated string
}

// readWorkbook reads the one sheet that has a column of images.
func readWorkbook(b *builder, archive *zip.Reader) error {
	book, err := workbook.Open(archive, MaxFileBytes)
	if err != nil {
		return invalid("the workbook cannot be read: %v", err)
	}
	var chosen *worksheet
	var reason error
	for _, visible := range book.Sheets {
		sheet, err := readSheet(book, visible)
		if err != nil {
			return invalid("sheet %q: %v", visible.Name, err)
		}
		h, rows, err := findHeader(&sheet.table, b.expectedColumns()...)
		if err == nil {
			for column, key := range h.keys {
				if slices.Contains(timeColumns, key) || dateColumn.MatchString(key) {
					spellDates(rows, column, book.From1904)
				}
			}
		}
		switch {
		case err != nil && !isDeepLabCut(&sheet.table):
			reason = cmp.Or(reason, err)
		case chosen != nil:
			return invalid("the sheets %q and %q both hold labels; save each as a file of its own", chosen.name, sheet.name)
		default:
			chosen = sheet
		}
	}
	if chosen == nil {
		return cmp.Or(reason, invalid("the workbook has no visible sheet"))
	}
	if chosen.uncalculated != "" {
		b.notef("Formulas without a saved result, such as %.20s, are read as empty. Saving the workbook in a spreadsheet gives them one.", chosen.uncalculated)
	}
	b.Unit = "row"
	chosen.format = formatWorkbook
	return readTable(b, &chosen.table)
}

func readSheet(book *workbook.Book, sheet workbook.Sheet) (*worksheet, error) {
	s := &worksheet{name: sheet.Name}
	summary, err := book.Read(sheet, s.add)
	if err != nil {
		return nil, err
	}
	s.uncalculated = summary.Uncalculated
	for _, merged := range summary.Merged {
		if err := s.fillDown(merged); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// fillDown gives the value of a merged cell, which only its top row stores, to each row that shows it.
func (s *worksheet) fillDown(merged workbook.Merged) error {
	top, found := slices.BinarySearchFunc(s.records, merged.FirstRow, func(r record, line int) int { return cmp.Compare(r.line, line) })
	if !found || s.records[top].cell(merged.Column) == "" {
		return nil
	}
	for i := top + 1; i < len(s.records) && s.records[i].line <= merged.LastRow; i++ {
		row := &s.records[i]
		lacking := max(0, merged.Column+1-len(row.cells))
		if err := s.countCells(1 + lacking); err != nil {
			return err
		}
		row.cells = append(row.cells, make([]string, lacking)...)
		row.cells[merged.Column] = s.records[top].cells[merged.Column]
	}
	return nil
}

var dateColumn = regexp.MustCompile(`(^|_)(date|datetime|timestamp|labelled_at)$|^deployment_?(start|end)$`)

// spellDates turns a column's dates, which a workbook stores as counts of days, into text.
func spellDates(rows []record, column int, from1904 bool) {
	for _, row := range rows {
		if days := parseFinite(row.cell(column)); days > 0 && days < 1e5 {
			if moment, err := excelize.ExcelDateToTime(days, from1904); err == nil {
				// A workbook's times have no zone.
				row.cells[column] = moment.Round(time.Millisecond).Format(pick(days == math.Trunc(days), time.DateOnly, "2006-01-02 15:04:05.999"))
			}
		}
	}
}
