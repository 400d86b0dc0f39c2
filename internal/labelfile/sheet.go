package labelfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"labeler/internal/question"
)

// sheet builds a plain table from a file that is laid out otherwise, so that all that
// tables offer, such as choosing what each column becomes, holds for that file too.
type sheet struct {
	table
	columns map[string]int
	err     error // the first limit that was passed
}

func newSheet(format string) *sheet {
	s := &sheet{columns: map[string]int{}}
	s.format = format
	s.built = true
	s.hints = map[string]string{}
	s.records = []record{{line: 1}}
	return s
}

// start begins a row.
func (s *sheet) start(line int, path string, aliases ...string) {
	if s.err == nil {
		s.records = append(s.records, record{line: line, aliases: aliases})
		s.set(columnPath, path)
	}
}

// column returns the position of a column, which it adds if need be.
func (s *sheet) column(name string) int {
	column, known := s.columns[name]
	if !known {
		column = len(s.columns)
		s.columns[name] = column
		s.records[0].cells = append(s.records[0].cells, name)
		if column >= maxColumns {
			s.err = invalid("the file has more than %d kinds of value", maxColumns)
		}
	}
	return column
}

// set fills a cell of the last row.
func (s *sheet) set(name, value string) {
	if value = strings.TrimSpace(value); value == "" || s.err != nil {
		return
	}
	column := s.column(name)
	row := &s.records[len(s.records)-1]
	lacking := max(0, column+1-len(row.cells))
	row.cells = append(row.cells, make([]string, lacking)...)
	row.cells[column] = value
	s.err = cmp.Or(s.err, s.countCells(lacking))
}

// setAs is set for a column whose use the format tells.
func (s *sheet) setAs(use, name, value string) {
	s.hints[columnKey(name)] = use
	s.set(name, value)
}

// setAttribute is set for a column that users named, perhaps as one of ours is named.
func (s *sheet) setAttribute(name, value string) {
	if slices.Contains(fixedColumns, columnKey(name)) {
		name += "_attribute"
	}
	s.set(name, value)
}

func (s *sheet) setBox(b *box) {
	if b == nil {
		return
	}
	for i, value := range []float64{b.left, b.top, b.width, b.height} {
		s.set(boxColumns[i], formatNumber(roundTo(value, 9)))
	}
}

func (s *sheet) setSize(width, height number) {
	if size := newSize(width, height); size != [2]int{} {
		s.set(sizeColumns[0][0], strconv.Itoa(size[0]))
		s.set(sizeColumns[0][1], strconv.Itoa(size[1]))
	}
}

// setPoint places or hides a point. If the row has it already, it is another object's, and begins a row of its own.
func (s *sheet) setPoint(name string, p question.Point) {
	x := s.column(name + "_x")
	s.column(name + "_y")
	s.hints[columnKey(name+"_x")] = string(question.Landmarks)
	if p.Hidden {
		return
	}
	if last := s.records[len(s.records)-1]; last.cell(x) != "" && s.err == nil {
		last.cells = slices.Clone(last.cells)
		for column, heading := range s.records[0].cells[:len(last.cells)] {
			if strings.HasSuffix(heading, "_x") || strings.HasSuffix(heading, "_y") {
				last.cells[column] = ""
			}
		}
		s.records = append(s.records, last)
		s.err = s.countCells(len(last.cells))
	}
	s.set(name+"_x", formatNumber(p.X))
	s.set(name+"_y", formatNumber(p.Y))
}

func (s *sheet) finish() (*table, error) {
	if s.err == nil && len(s.records) == 1 {
		return nil, invalid("this %s file holds no labels", s.format)
	}
	return &s.table, s.err
}

// read reads the finished table.
func (s *sheet) read(b *builder) error {
	t, err := s.finish()
	if err != nil {
		return err
	}
	return readCSV(b, t)
}
