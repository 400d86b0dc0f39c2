package labelfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

// record is one row of a table, with the line on which it starts.
type record struct {
	line    int
	cells   []string
	aliases []string // see Row
}

// cell returns the text in a column. Short rows and absent columns (-1) are empty.
func (r record) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// table holds the rows of a CSV file or a worksheet, trimmed and without the empty ones.
type table struct {
	records   []record
	separator rune // zero for a worksheet
	cellCount int

	// The rest is what a tool's layout tells of its table.
	format string
	built  bool // by a sheet, so its first row is the header
	// hints gives columns, by their keys, a use in place of a guess.
	hints map[string]string
	// objects says that the rows for one image are objects in it, and never corrections.
	objects bool
	// hasDefaults says that the rows of images that nobody has looked at are filled with 0 and false.
	hasDefaults bool
	// listsClasses says that a bar in a cell always separates classes.
	listsClasses  bool
	landmarksName string
}

// top returns the rows among which the header may be.
func (t *table) top() []record { return t.records[:min(len(t.records), maxTitleRows)] }

func (t *table) countCells(more int) error {
	if t.cellCount += more; len(t.records) > MaxRows || t.cellCount > maxCells {
		return invalid("the table has more than %d rows or %d cells; split it", MaxRows, maxCells)
	}
	return nil
}

func (t *table) add(line int, cells []string) error {
	if err := t.countCells(len(cells)); err != nil {
		return err
	}
	used := 0
	for i, cell := range cells {
		if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
			used = i + 1
		}
	}
	if used > maxColumns {
		return invalid("line %d has more than %d columns", line, maxColumns)
	}
	if used > 0 {
		t.records = append(t.records, record{line: line, cells: cells[:used]})
	}
	return nil
}

// parseDelimited reads text separated by commas, semicolons, tabs or bars.
func parseDelimited(text []byte) (*table, error) {
	if bytes.Count(text, []byte("\n")) <= 1 {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	for line := range bytes.Lines(text) {
		if len(line) > maxLineBytes {
			return nil, invalid("a line is longer than %d bytes; this is not a table of labels", maxLineBytes)
		}
	}
	t := &table{separator: findSeparator(text)}
	reader := newCSVReader(text, t.separator)
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return t, nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, invalid(`line %d: %v; a cell with a quote in it is written "like ""this"""`, bad.StartLine, bad.Err)
		}
		line, _ := reader.FieldPos(0)
		if err := t.add(line, cells); err != nil {
			return nil, err
		}
	}
}

func newCSVReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t' // it would swallow the tabs around empty cells
	return reader
}

// findSeparator picks the separator under which a header can be recognised near the top.
// Counting separators instead would be misled by decimal commas.
func findSeparator(text []byte) rune {
	top := text[:min(len(text), 4*maxLineBytes)]
	best := ','
	bestScore := 0
	for _, separator := range "\t;,|" {
		reader := newCSVReader(top, separator)
		reader.LazyQuotes = true
		for range maxTitleRows {
			cells, err := reader.Read()
			if err != nil {
				break
			}
			score := min(len(cells)-1, 1)
			if len(cells) > 1 && slices.ContainsFunc(cells, namesImage) {
				score = 2
			}
			if len(cells) > 1 && (slices.ContainsFunc(cells, namesPaths) || columnKey(cells[0]) == dlcBodyParts) {
				score = 2 + len(cells)
			}
			if score > bestScore {
				best = separator
				bestScore = score
			}
		}
	}
	return best
}
