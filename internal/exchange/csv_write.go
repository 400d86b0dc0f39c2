package exchange

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"labeler/internal/question"
)

// cell is a value in an exported table: text, or a number if isNumber. The zero cell is empty.
type cell struct {
	text     string
	number   float64
	isNumber bool
}

func numberCell(value float64, present bool) cell { return cell{number: value, isNumber: present} }

// column is one column of the exported table.
type column struct {
	name  string
	value func(*entry) cell
	// guard keeps users' text from being altered by a spreadsheet that opens the CSV.
	guard func(string) string
}

func textColumn(name string, guard func(string) string, text func(*entry) string) column {
	return column{name, func(e *entry) cell { return cell{text: text(e)} }, guard}
}

// columns lays out the table. Columns that no label needs, such as cant_tell, are left out.
func (x *Export) columns() []column {
	columns := []column{textColumn(columnPath, guardPath, func(e *entry) string { return e.path })}
	for i := range x.questions {
		columns = append(columns, answerColumns(&x.questions[i])...)
	}
	columns = append(columns,
		textColumn(question.UnnameableName, nil, func(e *entry) string { return strconv.FormatBool(e.Unnameable || e.model.Unnameable) }),
		textColumn(columnSource, nil, (*entry).source),
		textColumn(columnAnnotator, guardText, func(e *entry) string { return e.annotator }),
		textColumn(columnLabelledAt, nil, func(e *entry) string { return formatTime(e.at) }),
		textColumn(columnCapturedAt, nil, func(e *entry) string { return formatClock(e.image.CapturedAt) }),
	)
	if x.hasCantTell {
		columns = append(columns, textColumn(columnCantTell, guardText, func(e *entry) string { return joinNames(x.cantTellNames(e)) }))
	}
	if x.hasTest {
		columns = append(columns, textColumn(columnSplit, nil, (*entry).split))
	}
	if x.hasSettled {
		columns = append(columns, textColumn(columnSettled, nil, func(e *entry) string { return strconv.FormatBool(e.settles) }))
	}
	if x.Predictions {
		for i := range x.questions {
			columns = append(columns, predictionColumns(&x.questions[i])...)
		}
	}
	return columns
}

func answerColumns(q *question.Question) []column {
	var columns []column
	for i, name := range q.Columns() {
		columns = append(columns, column{name: name, guard: guardText, value: func(e *entry) cell {
			answer, source := e.answer(q.ID)
			switch {
			case source == "" || answer.CantTell:
				return cell{}
			case q.Kind == question.Classes:
				return cell{text: q.ClassName(answer.Class)}
			case q.Kind == question.Slider:
				return numberCell(answer.Value, true)
			}
			point := answer.Point(i / 2)
			return numberCell(pick(i%2 == 0, point.X, point.Y), !point.Hidden)
		}})
	}
	return columns
}

func predictionColumns(q *question.Question) []column {
	var columns []column
	add := func(name string, doubt func(question.Guess) float64) {
		columns = append(columns, column{name: name, value: func(e *entry) cell {
			guess, ok := e.model.For(q.ID)
			return numberCell(doubt(guess), ok)
		}})
	}
	switch q.Kind {
	case question.Classes:
		add(q.Name+suffixConfidence, func(g question.Guess) float64 { return g.Confidence })
	case question.Slider:
		add(q.Name+suffixSD, func(g question.Guess) float64 { return g.SD })
	case question.Landmarks:
		for i, point := range q.Points {
			add(point+suffixConfidence, func(g question.Guess) float64 { return pointConfidence(g, i) })
		}
	}
	return append(columns, textColumn(q.Name+suffixSource, nil, func(e *entry) string {
		if e.Unnameable || e.model.Unnameable {
			return e.source()
		}
		_, source := e.answer(q.ID)
		return source
	}))
}

// leavesCellsEmpty reports whether an answer would look like no answer in a table.
func leavesCellsEmpty(answer question.Answer) bool {
	for _, point := range answer.Points {
		if !point.Hidden {
			return false
		}
	}
	return answer.CantTell || len(answer.Points) > 0
}

// cantTellNames lists the questions that were answered, though their cells are empty.
// Landmarks go by their points, since the table has no place for the name of their question.
func (x *Export) cantTellNames(e *entry) (names []string) {
	for _, answer := range e.Answers {
		q := x.questions.ByID(answer.Question)
		if q == nil || !leavesCellsEmpty(answer) {
			continue
		}
		if q.Kind != question.Landmarks {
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

func writeCSV(x *Export, w io.Writer) error {
	table := newCSVTable(x.columns(), w)
	if err := x.each(table.add); err != nil {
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

func (t *csvTable) add(e *entry) error {
	for i, c := range t.columns {
		switch value := c.value(e); {
		case value.isNumber:
			t.row[i] = formatNumber(value.number)
		case c.guard != nil:
			t.row[i] = c.guard(value.text)
		default:
			t.row[i] = value.text
		}
	}
	return t.writer.Write(t.row)
}

func (t *csvTable) flush() error {
	t.writer.Flush()
	return t.writer.Error()
}
