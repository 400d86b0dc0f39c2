package labelfile

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"labeler/internal/expect"
	"labeler/internal/question"
)

const (
	dlcOneColumn = "scorer,annotator-1,annotator-1,annotator-1,annotator-1\nbodyparts,nose,nose,tail,tail\ncoords,x,y,x,y\n" +
		"labeled-data/m1/a.png,0,0,,\nlabeled-data/m1/blank.png,,,,\n"
	cocoMouse = `{"info":{},"images":[{"id":7,"file_name":"a.png","width":640,"height":480},{"id":8,"file_name":"b.png"}],
		"categories":[{"id":1,"name":"mouse","keypoints":["nose","tail"],"skeleton":[[1,2]]}],
		"annotations":[{"image_id":7,"category_id":1,"keypoints":[1.5,2,1,0,0,0]},
		{"image_id":8,"category_id":1,"keypoints":[1,1,2,2,2,2]},{"image_id":8,"category_id":1,"keypoints":[5,5,2,6,6,2]}]}`
	studioTasks = `[{"id":1,"data":{"photo":"/data/upload/3/0a1b2c3d-caf%C3%A9_1.jpg"},"predictions":[{"result":[{"type":"choices"}]}],"annotations":[
		{"completed_by":3,"created_at":"2026-03-09T22:16:08.7Z","result":[
			{"from_name":"species","type":"choices","value":{"choices":["deer"]}},
			{"from_name":"stars","type":"rating","value":{"rating":4}},
			{"from_name":"outline","type":"polygonlabels","value":{"points":[]}},
			{"from_name":"pose","type":"keypointlabels","original_width":640,"original_height":480,"value":{"x":50,"y":25,"keypointlabels":["nose"]}}]},
		{"completed_by":{"id":4,"email":"annotator-2@example.org"},"result":[{"from_name":"species","type":"choices","value":{"choices":["fox"]}}]},
		{"completed_by":5,"was_cancelled":true,"result":[{"from_name":"species","type":"choices","value":{"choices":["hare"]}}]}]}]`
)

func TestOtherToolsFiles(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"DeepLabCut": {dlcOneColumn, "labeled-data/m1/a.png map[pose:map[nose:[0 0] tail:<nil>]]\n"},
		"DeepLabCut, three columns and two animals": {
			"scorer,,,s,s,s,s\nindividuals,,,m1,m1,m2,m2\nbodyparts,,,nose,nose,nose,nose\ncoords,,,x,y,x,y\nlabeled-data,v,a.png,1,2,3,4\n",
			"labeled-data/v/a.png map[pose:map[m1_nose:[1 2] m2_nose:[3 4]]]\n",
		},
		"DeepLabCut saved by a spreadsheet": {"scorer;s;s\nbodyparts;nose;nose\ncoords;x;y\na.png;1,5;2,125\n", "a.png map[pose:map[nose:[1.5 2.125]]]\n"},
		"DeepLabCut's predictions":          {"scorer,m,m,m\nbodyparts,nose,nose,nose\ncoords,x,y,likelihood\na.png,1,2,0.9\n", ""},
		"COCO Camera Traps": {
			`{"images":[{"id":"i1","file_name":"a.png"}],"categories":[{"id":0,"name":"empty"},{"id":1,"name":"deer"}],
			"annotations":[{"image_id":"i1","category_id":1}]}`, "a.png map[category:deer]\n",
		},
		"Label Studio": {studioTasks, "/data/upload/3/0a1b2c3d-caf%C3%A9_1.jpg map[pose:map[nose:[320 120]] species:deer stars:4]\n" +
			"/data/upload/3/0a1b2c3d-caf%C3%A9_1.jpg map[species:fox]\n"},
		"Hugging Face metadata": {`{"file_name":"a.png","age":3}` + "\n" + `{"file_name":"b.png","age":null,"kind":"x"}`, "a.png map[age:3]\nb.png map[kind:x]\n"},
		"folder and file apart": {"RelativePath,File,species\nsiteA\\day1,a.png,deer\n", "siteA\\day1/a.png map[species:deer]\n"},
	} {
		t.Run(name, func(t *testing.T) { expect.Text(t, mustParse(t, c.text, ReadOptions{}).String(), c.want) })
	}
}

func TestCOCOSkeletonCountsFromOne(t *testing.T) {
	file := mustParse(t, cocoMouse, ReadOptions{})
	expect.Text(t, fmt.Sprint(file.Questions[0].Skeleton), "[[0 1]]")
	expect.Text(t, fmt.Sprint(mustParse(t, rewrite(t, file, formatCOCO), ReadOptions{}).Questions[0].Skeleton), "[[0 1]]")
}

func TestLabelStudioUploadsFindTheirImages(t *testing.T) {
	file := mustParse(t, studioTasks, ReadOptions{})
	rows := file.Rows
	indices := file.match("/photos", []string{"site/café 1.jpg"})
	expect.Text(t, fmt.Sprint(indices, rows[0].Annotator, " ", rows[1].Annotator), "[0 0]label-studio-3 annotator-2@example.org")
}

func TestFaultsInOtherToolsFiles(t *testing.T) {
	const coco = `{"images":[{"id":1,"file_name":"a.png"}],"categories":[{"id":1,"keypoints":["nose"]}],"annotations":[{"image_id":%s,"category_id":1,"keypoints":%s}]}`
	for text, want := range map[string]string{
		fmt.Sprintf(coco, "1", "[null,2,2]"):                    "annotation 1, column pose: the point \"nose\" lacks a coordinate",
		fmt.Sprintf(coco, "1", "[1,2]"):                         "keypoints has 2 numbers",
		fmt.Sprintf(coco, "1", "[1,2,0.93]"):                    "visibility",
		fmt.Sprintf(coco, "1", `["n/a",2,2]`):                   "/annotations/0/keypoints/0 cannot be text",
		fmt.Sprintf(coco, "2", "[1,2,2]"):                       `image_id "2"`,
		`[{"image_id":1,"category_id":1}]`:                      "not labels",
		"[\n{\"data\":{},}]":                                    "line 2 is not valid JSON",
		"```json\n[{}]\n```":                                    "code fence",
		"scorer,s,s\nbodyparts,n,n\ncoords,x,y\na.png,1,oops\n": "line 4, column n y",
		"\xd0\xcf\x11\xe0":                                      "xls",
		"PK\x03\x04":                                            "damaged",
	} {
		_, err := Parse([]byte(text), ReadOptions{})
		expect.Error(t, err, want)
	}
}

func TestWorkbookGivesStoredValues(t *testing.T) {
	book := excelize.NewFile()
	rounded := expect.Must(book.NewStyle(&excelize.Style{NumFmt: 1}))(t)
	expect.Must(book.NewSheet("Labels"))(t)
	for _, err := range []error{
		book.SetCellValue("Sheet1", "A1", "About this survey"),
		book.SetCellValue("Labels", "A1", "Spring"),
		book.SetSheetRow("Labels", "B3", &[]any{"File Name", "species", "weight", "labelled_at"}),
		book.SetSheetRow("Labels", "B4", &[]any{"a.jpg", "007", 1280.125, time.Date(2026, 3, 14, 10, 0, 0, 0, time.UTC)}),
		book.SetCellStyle("Labels", "D4", "D4", rounded),
	} {
		expect.Must(0, err)(t)
	}
	file := mustParse(t, expect.Must(book.WriteToBuffer())(t).String(), ReadOptions{})
	expect.Text(t, file.String(), "a.jpg map[species:007 weight:1280.125]\n")
	expect.Text(t, fmt.Sprint(file.Rows[0].Line, " ", formatTime(file.Rows[0].At)), "4 2026-03-14T10:00:00Z")
}

func TestClassFolders(t *testing.T) {
	dir := t.TempDir()
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for _, name := range []string{"train/deer/a.jpg", "train/deer/._a.jpg", "train/deer/notes.txt", "test/50% fox/cam/b.jpg", "train/unnameable/c.jpg"} {
		expect.Must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))(t)
		expect.Must(0, os.WriteFile(filepath.Join(dir, name), nil, 0o644))(t)
		expect.Must(archive.Create("outer/" + name))(t)
	}
	expect.Must(0, archive.Close())(t)
	file := expect.Must(Read(dir, ReadOptions{}))(t)
	expect.Text(t, file.String(), "test/50% fox/cam/b.jpg map[label:50% fox]\ntrain/deer/a.jpg map[label:deer]\ntrain/unnameable/c.jpg unnameable\n")

	indices := mustParse(t, zipped.String(), ReadOptions{}).match("/photos", []string{"day1/a.jpg", "cam/b.jpg", "c.jpg"})
	expect.Text(t, fmt.Sprint(indices), "[0 1 2]")
}

func TestClassFoldersFindTheirQuestion(t *testing.T) {
	known := question.Questions{
		{ID: 1, Name: "behaviour", Kind: question.Tags, Classes: []question.Class{{ID: 1, Name: "feeding"}}},
		{ID: 2, Name: "species", Kind: question.Classes, Open: true, Classes: []question.Class{{ID: 1, Name: "deer"}}},
	}
	for folder, want := range map[string]string{"deer": "species:deer", "hare": "species:hare", "feeding": "behaviour:[feeding]"} {
		dir := t.TempDir()
		expect.Must(0, os.Mkdir(filepath.Join(dir, folder), 0o755))(t)
		expect.Must(0, os.WriteFile(filepath.Join(dir, folder, "a.jpg"), nil, 0o644))(t)
		file := expect.Must(Read(dir, ReadOptions{Known: known}))(t)
		expect.Text(t, file.String(), folder+"/a.jpg map["+want+"]\n")
	}
}

func TestTimesAsSpreadsheetsWriteThem(t *testing.T) {
	for _, text := range []string{
		"2026-03-14T15:30:00+05:30", "2026-03-14 10:00:00+00:00", "2026-03-14 10:00", "2026/03/14 10:00:00", "14.03.2026 10:00",
		"14/03/2026 10:00:00", "3/14/2026 10:00 AM", "14 Mar 2026 10:00:00", "2026-03-14 10:00:00 UTC",
	} {
		expect.Text(t, formatTime(expect.Must(parseTime(text))(t)), "2026-03-14T10:00:00Z")
	}
	_, err := parseTime("01/02/2026")
	expect.Error(t, err, "the day or the month first")
}
