package labelfile

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"labeler/internal/question"
)

// column is one column of the exported table.
type column struct {
	name  string
	value func(*Entry) Cell
	// guard keeps users' text from being altered by a spreadsheet that opens the CSV.
	guard func(string) string
}

func textColumn(name string, guard func(string) string, text func(*Entry) string) column {
	return column{name, func(e *Entry) Cell { return Cell{text: text(e)} }, guard}
}

// columns lays out the table. Columns that no label needs, such as cant_tell, are left out.
func (c *Content) columns() []column {
	columns := []column{textColumn(columnPath, guardPath, func(e *Entry) string { return e.Path })}
	for i := range c.Questions {
		columns = append(columns, answerColumns(&c.Questions[i])...)
	}
	columns = append(columns,
		textColumn(question.UnnameableName, nil, func(e *Entry) string { return strconv.FormatBool(e.Unnameable || e.Model.Unnameable) }),
		textColumn(columnSource, nil, (*Entry).source),
		textColumn(columnAnnotator, guardText, func(e *Entry) string { return e.Annotator }),
		textColumn(columnLabelledAt, nil, func(e *Entry) string { return formatTime(e.At) }),
		textColumn(columnCapturedAt, nil, func(e *Entry) string { return formatClock(e.Image.CapturedAt) }),
	)
	if c.HasCantTell {
		columns = append(columns, textColumn(columnCantTell, guardText, func(e *Entry) string { return joinNames(c.cantTellNames(e)) }))
	}
	if c.hasSplitColumn() {
		columns = append(columns, textColumn(columnSplit, nil, c.splitOf))
	}
	if c.HasSettled {
		columns = append(columns, textColumn(columnSettled, nil, func(e *Entry) string { return strconv.FormatBool(e.Settles) }))
	}
	if c.Predictions {
		for i := range c.Questions {
			columns = append(columns, predictionColumns(&c.Questions[i])...)
		}
	}
	var last []column
	if c.Predictions {
		for i := range c.Questions {
			last = append(last, checkColumn(&c.Questions[i]))
		}
	}
	var taken []string
	for _, column := range slices.Concat(columns, last) {
		taken = append(taken, column.name)
	}
	for i, name := range c.extraNames(taken) {
		columns = append(columns, column{name, func(e *Entry) Cell { return e.Extra[i] }, guardText})
	}
	return append(columns, last...)
}

// cellColumns makes a column of each name, whose cells are worked out together, once an entry.
func cellColumns(names []string, cells func(*Entry) []question.Cell) []column {
	var row []question.Cell
	columns := make([]column, len(names))
	for i, name := range names {
		columns[i] = column{name: name, guard: guardText, value: func(e *Entry) Cell {
			if i == 0 {
				row = cells(e)
			}
			if row == nil {
				return Cell{}
			}
			return cellOf(row[i])
		}}
	}
	return columns
}

func answerColumns(q *question.Question) []column {
	return cellColumns(q.Columns(), func(e *Entry) []question.Cell {
		if answer, source := e.answer(q.ID); source != "" {
			return q.Cells(answer.Answer)
		}
		return nil
	})
}

// checkColumn lets an import tell whether someone has changed the model's answer.
func checkColumn(q *question.Question) column {
	return textColumn(q.Name+suffixCheck, guardNumbers, func(e *Entry) string {
		if e.Model.Unnameable {
			return question.UnnameableName
		}
		if guess, ok := e.Model.For(q.ID); ok {
			return checkText(q.Cells(guess.Answer))
		}
		return ""
	})
}

// guardNumbers keeps a list of numbers that starts with a minus from being taken for a formula.
func guardNumbers(text string) string { return pick(isNumber(text), text, guardFormula(text)) }

func predictionColumns(q *question.Question) []column {
	columns := cellColumns(q.DoubtColumns(), func(e *Entry) []question.Cell {
		if guess, ok := e.Model.For(q.ID); ok {
			return q.DoubtCells(guess)
		}
		return nil
	})
	return append(columns, textColumn(q.Name+question.SourceSuffix, nil, func(e *Entry) string {
		if e.Unnameable || e.Model.Unnameable {
			return e.source()
		}
		_, source := e.answer(q.ID)
		return source
	}))
}

// LeavesCellsEmpty reports whether an answer would look like no answer in a table.
func LeavesCellsEmpty(answer question.Answer) bool {
	for _, point := range answer.Points {
		if !point.Hidden {
			return false
		}
	}
	return answer.CantTell || len(answer.Points) > 0
}

// cantTellNames lists the questions that were answered, though their cells are empty.
// Landmarks go by their points, since the table has no place for the name of their question.
func (c *Content) cantTellNames(e *Entry) (names []string) {
	for _, answer := range e.Answers {
		q := c.Questions.ByID(answer.Question)
		if q == nil || !LeavesCellsEmpty(answer) {
			continue
		}
		if !q.Traits().HasPoints {
			names = append(names, q.Name)
		}
		for _, point := range q.Points {
			names = append(names, point+pick(answer.CantTell, "", hiddenMark))
		}
	}
	return names
}

// joinNames is the inverse of splitNames.
func joinNames(names []string) string {
	for i, name := range names {
		if strings.ContainsAny(name, ` "`) {
			names[i] = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
	}
	return strings.Join(names, " ")
}

func writeCSV(c *Content, w io.Writer) error {
	table := newCSVTable(c.columns(), w)
	if err := c.Entries(table.add); err != nil {
		return err
	}
	return table.flush()
}

// csvTable writes entries as rows of CSV.
type csvTable struct {
	columns []column
	writer  *csv.Writer
	row     []string
}

func newCSVTable(columns []column, w io.Writer) *csvTable {
	t := &csvTable{columns, csv.NewWriter(w), make([]string, len(columns))}
	for i, c := range columns {
		t.row[i] = guardText(c.name)
	}
	_ = t.writer.Write(t.row) // the writer keeps its error for flush
	return t
}

func (t *csvTable) add(e *Entry) error {
	for i, c := range t.columns {
		t.row[i] = c.value(e).inCSV(c.guard)
	}
	return t.writer.Write(t.row)
}

func (t *csvTable) flush() error {
	t.writer.Flush()
	return t.writer.Error()
}
