package workbook

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Summary is what a sheet says beside its values.
type Summary struct {
	// Merged lists the cells that span several rows.
	Merged []Merged
	// Uncalculated names the first formula that has no saved result, such as C7.
	Uncalculated string
}

// Merged is a cell that spans rows, which count from 1. Column, its first, counts from 0.
type Merged struct{ Column, FirstRow, LastRow int }

// Read visits a sheet's rows in order, numbered from 1. Numbers are as stored, and not as rounded for display.
func (b *Book) Read(sheet Sheet, visit func(row int, cells []string) error) (Summary, error) {
	r := sheetReader{strings: b.strings, visit: visit}
	err := b.walk(sheet.part, r.take)
	return r.Summary, err
}

type sheetReader struct {
	Summary
	strings []string
	visit   func(row int, cells []string) error

	row, column int
	cells       []string
	kind        []byte
	isFormula   bool
}

func (r *sheetReader) take(e *element) (err error) {
	switch name := string(e.name); {
	case name == "c" && e.ends:
		return r.endCell(e.takeText())
	case name == "c":
		return r.startCell(e)
	case name == "f":
		r.isFormula = true
	case name == "row" && e.ends:
		return r.visit(r.row, slices.Clone(r.cells))
	case name == "row":
		r.row++
		r.column = 0
		r.cells = r.cells[:0]
		if number := e.attribute("r"); number != nil {
			r.row, err = strconv.Atoi(string(number))
		}
	case name == "mergeCell" && !e.ends:
		return r.addMerged(string(e.attribute("ref")))
	}
	return err
}

func (r *sheetReader) startCell(e *element) (err error) {
	r.column++
	r.kind = append(r.kind[:0], e.attribute("t")...)
	r.isFormula = false
	if name := e.attribute("r"); name != nil {
		r.column, err = excelize.ColumnNameToNumber(string(bytes.TrimRight(name, "0123456789")))
	}
	if err != nil || r.column <= len(r.cells) || r.column > excelize.MaxColumns {
		return r.damaged()
	}
	return nil
}

func (r *sheetReader) endCell(value string) error {
	if value == "" {
		if r.isFormula && string(r.kind) != "str" && r.Uncalculated == "" {
			r.Uncalculated, _ = excelize.CoordinatesToCellName(r.column, r.row) // it only serves as an example
		}
		return nil
	}
	switch string(r.kind) {
	case "s":
		index, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || index < 0 || index >= len(r.strings) {
			return r.damaged()
		}
		value = r.strings[index]
	case "b":
		truth, err := strconv.ParseBool(strings.TrimSpace(value))
		if err != nil {
			return r.damaged()
		}
		value = strings.ToUpper(strconv.FormatBool(truth))
	case "", "n":
		value = shortest(value)
	}
	if r.column <= len(r.cells) {
		return r.damaged()
	}
	r.cells = append(append(r.cells, make([]string, r.column-1-len(r.cells))...), value)
	return nil
}

// shortest mends a number such as 8.0999999999999996, which is how Excel stores 8.1.
func shortest(number string) string {
	const digitsKept = 15
	if len(number) <= digitsKept+1 || !strings.Contains(number, ".") {
		return number
	}
	value, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return number
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func (r *sheetReader) addMerged(area string) error {
	first, last, spans := strings.Cut(area, ":")
	if !spans {
		return nil
	}
	column, firstRow, errFirst := excelize.CellNameToCoordinates(first)
	_, lastRow, errLast := excelize.CellNameToCoordinates(last)
	if errFirst != nil || errLast != nil {
		return errDamaged
	}
	if lastRow > firstRow {
		r.Merged = append(r.Merged, Merged{column - 1, firstRow, lastRow})
	}
	return nil
}

func (r *sheetReader) damaged() error { return fmt.Errorf("%w in row %d", errDamaged, r.row) }
