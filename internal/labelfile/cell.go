package labelfile

import (
	"strconv"

	"labeler/internal/question"
)

// Cell is a value in a written table. The zero Cell is empty.
type Cell struct {
	text     string
	number   float64
	isNumber bool
	isFlag   bool
	isDate   bool
}

// Text is a cell that stays text in a spreadsheet, whatever it holds.
func Text(text string) Cell { return Cell{text: text} }

// Date is a cell that holds a date of our own writing, which a spreadsheet may read as one.
func Date(text string) Cell { return Cell{text: text, isDate: true} }

// Number is a cell that holds a number.
func Number(value float64) Cell { return Cell{number: value, isNumber: true} }

// Flag is a cell that holds true or false.
func Flag(value bool) Cell { return Cell{text: strconv.FormatBool(value), isFlag: true} }

func numberCell(value float64, present bool) Cell { return Cell{number: value, isNumber: present} }

// json returns the value in its JSON type, and nil if it is empty.
func (c Cell) json() any {
	switch {
	case c.isNumber:
		return c.number
	case c.isFlag:
		return c.text == "true"
	case c.text == "":
		return nil
	}
	return c.text
}

// inCSV returns the cell as a CSV holds it. guard, unless it is nil, protects text from a spreadsheet.
func (c Cell) inCSV(guard func(string) string) string {
	switch {
	case c.isNumber:
		return formatNumber(c.number)
	case guard == nil || c.isDate:
		return c.text
	}
	return guard(c.text)
}

func cellOf(c question.Cell) Cell { return Cell{text: c.Text, number: c.Number, isNumber: c.IsNumber} }
