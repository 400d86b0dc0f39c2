package labelfile

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/xuri/excelize/v2"

	"labeler/internal/expect"
)

const (
	sheetHeader = `<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="s"><v>1</v></c></row>`
	// The last of these is written in two runs, with its pronunciation.
	sharedStrings = `<sst><si><t>file_name</t></si><si><t>species</t></si><si><t>a.jpg</t></si><si/>` +
		`<si><r><t xml:space="preserve">red </t></r><r><rPr><b/></rPr><t>fox</t></r><rPh><t>kitsune</t></rPh></si></sst>`
)

var blankWorkbook = sync.OnceValues(func() (*bytes.Buffer, error) { return excelize.NewFile().WriteToBuffer() })

// workbookWith returns a workbook whose sheet is the given XML.
func workbookWith(t testing.TB, sheet string) []byte {
	blank := expect.Must(blankWorkbook())(t).Bytes()
	parts := map[string]string{}
	for _, part := range expect.Must(zip.NewReader(bytes.NewReader(blank), int64(len(blank))))(t).File {
		parts[part.Name] = string(expect.Must(io.ReadAll(expect.Must(part.Open())(t)))(t))
	}
	parts["xl/worksheets/sheet1.xml"], parts["xl/sharedStrings.xml"] = sheet, sharedStrings
	parts["xl/_rels/workbook.xml.rels"] = `<Relationships><Relationship Id="rId1" Type="a/worksheet" Target="/xl/worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="a/sharedStrings" Target="SharedStrings.xml"/></Relationships>`
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, text := range parts {
		expect.Must(io.WriteString(expect.Must(archive.CreateHeader(&zip.FileHeader{Name: name}))(t), text))(t)
	}
	expect.Must(0, archive.Close())(t)
	return out.Bytes()
}

func sheetWith(answer string) string {
	return `<worksheet><sheetData>` + sheetHeader + `<row r="2"><c r="A2" t="s"><v>2</v></c>` + answer + `</row></sheetData></worksheet>`
}

func TestCellsAsProgramsStoreThem(t *testing.T) {
	for cell, want := range map[string]string{
		`<c r="B2" t="s"><v>4</v></c>`:                                       "red fox",
		`<c t="inlineStr"><is><t>a &amp; &#233;_x005F_x0041_</t></is></c>`:   "a & é_x0041_",
		`<c t="inlineStr"><is><t><![CDATA[<b>]]></t></is></c>`:               "<b>",
		`<x:c t='str' r='B2'><x:f>LOWER("FOX")</x:f><x:v>fox</x:v></x:c>`:    "fox",
		`<c r="B2" t="b"><v>1</v></c><c r="C2" s="1"/><c t="s"><v>3</v></c>`: "TRUE",
		`<c r="B2"><v>8.0999999999999996</v></c>`:                            "8.1",
	} {
		expect.Text(t, mustParse(t, string(workbookWith(t, sheetWith(cell))), ReadOptions{}).String(), "a.jpg map[species:"+want+"]\n")
	}
}

func TestADamagedSheetImportsNothing(t *testing.T) {
	whole := sheetWith(`<c r="B2" t="s"><v>4</v></c>`)
	for _, sheet := range []string{
		whole[:len(whole)-len(`</sheetData></worksheet>`)], whole[:len(whole)-3],
		sheetWith(`<c r="B2" t="s"><v>5</v></c>`), sheetWith(`<c r="A2"><v>1</v></c>`), sheetWith(`<c t="str"><v>a & b</v></c>`),
	} {
		_, err := Parse(workbookWith(t, sheet), ReadOptions{})
		expect.Error(t, err, "Sheet1", "damaged")
	}
}

func TestAMergedCellAnswersForEachOfItsRows(t *testing.T) {
	book := excelize.NewFile()
	for _, err := range []error{
		book.SetSheetCol("Sheet1", "A1", &[]any{"file_name", "a.jpg", "b.jpg", "c.jpg"}),
		book.SetSheetCol("Sheet1", "B1", &[]any{"species", "fox"}),
		book.MergeCell("Sheet1", "B2", "B3"),
	} {
		expect.Must(0, err)(t)
	}
	file := mustParse(t, expect.Must(book.WriteToBuffer())(t).String(), ReadOptions{})
	expect.Text(t, file.String(), "a.jpg map[species:fox]\nb.jpg map[species:fox]\n")
}

func TestAFormulaWithoutAResultIsNamed(t *testing.T) {
	file := mustParse(t, string(workbookWith(t, sheetWith(`<c r="B2"><f>A1</f><v/></c>`))), ReadOptions{})
	if len(file.Rows) != 0 || len(file.Notes) != 1 || !strings.Contains(file.Notes[0], "such as B2") {
		t.Errorf("got %v with the notes %q", file.Rows, file.Notes)
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(sheetWith(`<c r="B2" t="inlineStr"><is><t>a&lt;</t></is></c><c><f>1</f><v>1</v></c>`) + `<mergeCell ref="B1:B2"/>`)
	f.Fuzz(func(t *testing.T, sheet string) { checkParse(t, workbookWith(t, sheet)) })
}
