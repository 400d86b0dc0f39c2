package labelfile

import (
	"bytes"
	"encoding/csv"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"
)

// TestMain gives the property tests a seed, which -rapid.seed overrules.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// survey is a table of labels, apart from how it is saved.
type survey struct {
	header []string
	rows   [][]any // a path, a class, and numbers; nil is empty
	want   string
}

func drawSurvey(t *rapid.T) survey {
	s := survey{header: []string{"file_name", "kind", "weight", "nose_x", "nose_y"}}
	// Quarters have two decimals at most, so that none could be a thousands separator.
	quarters := func(least, most int) float64 { return float64(rapid.IntRange(4*least, 4*most).Draw(t, "number")) / 4 }
	for i := range rapid.IntRange(1, 6).Draw(t, "rows") {
		path := fmt.Sprintf("site %d/img_%d.jpg", i%2, i)
		class := rapid.SampledFrom([]string{"deer", "red fox", `big "cat"`, "hare, young", "사슴", "a\\b", "<b>"}).Draw(t, "class")
		row := []any{path, class, quarters(-2000, 2000), nil, nil}
		answers := map[string]any{"kind": class, "weight": row[2]}
		if rapid.Bool().Draw(t, "placed") {
			row[3], row[4] = quarters(2, 640), quarters(2, 480)
			answers["pose"] = map[string]any{"nose": row[3:]}
		}
		s.rows = append(s.rows, row)
		s.want += fmt.Sprintln(path, answers)
	}
	return s
}

// layOut gives the survey a title, empty rows, an index and its columns in any order.
func (s survey) layOut(t *rapid.T) (rows [][]any) {
	order := rapid.Permutation([]int{0, 1, 2, 3, 4}).Draw(t, "order")
	indexed := rapid.Bool().Draw(t, "indexed")
	if rapid.Bool().Draw(t, "title") {
		rows = [][]any{{"Survey of 2026"}, {}}
	}
	var header []any
	for _, name := range s.header {
		header = append(header, name)
	}
	for i, cells := range append([][]any{header}, s.rows...) {
		var row []any
		if indexed {
			row = []any{pick[any](i == 0, nil, float64(i))}
		}
		for _, column := range order {
			row = append(row, cells[column])
		}
		if rows = append(rows, row); rapid.Bool().Draw(t, "gap") {
			rows = append(rows, make([]any, 3))
		}
	}
	return rows
}

func (s survey) check(t *rapid.T, data []byte) {
	file, err := Parse(data, ReadOptions{})
	if err != nil {
		t.Fatalf("%v in\n%s", err, data)
	}
	if got := file.String(); got != s.want {
		t.Fatalf("got\n%swant\n%sfrom\n%s", got, s.want, data)
	}
}

func TestATableReadsTheSameHoweverItIsSaved(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSurvey(t)
		var text bytes.Buffer
		text.WriteString(rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark"))
		writer := csv.NewWriter(&text)
		writer.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator")
		writer.UseCRLF = rapid.Bool().Draw(t, "crlf")
		point := rapid.SampledFrom([]string{".", ","}).Draw(t, "decimal mark")
		for _, row := range s.layOut(t) {
			cells := make([]string, len(row))
			for i, value := range row {
				if cells[i] = plainText(value); isNumber(cells[i]) {
					cells[i] = strings.Replace(cells[i], ".", point, 1)
				}
			}
			_ = writer.Write(cells)
		}
		writer.Flush()
		s.check(t, text.Bytes())
	})
}

func TestAWorkbookReadsAsItsTable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSurvey(t)
		book := excelize.NewFile()
		defer book.Close()
		left := rapid.SampledFrom([]string{"A", "C", "Y"}).Draw(t, "first column")
		for i, row := range s.layOut(t) {
			if err := book.SetSheetRow("Sheet1", fmt.Sprint(left, i+1), &row); err != nil {
				t.Fatal(err)
			}
		}
		data, err := book.WriteToBuffer()
		if err != nil {
			t.Fatal(err)
		}
		s.check(t, data.Bytes())
	})
}
