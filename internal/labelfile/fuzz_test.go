package labelfile

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"slices"
	"testing"

	"labeler/internal/expect"
	"labeler/internal/question"
)

func fuzzParse(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(checkParse)
}

// checkParse requires a refusal in words for users, or else rows that fit their questions.
func checkParse(t *testing.T, data []byte) {
	file, err := Parse(data, ReadOptions{KeepFields: true})
	if err != nil {
		if question.CodeOf(err) == "" {
			t.Fatalf("an error not meant for users: %v", err)
		}
		return
	}
	for _, row := range file.Rows {
		for i, answer := range row.Answers {
			q := file.Questions.ByID(answer.Question)
			if _, twice := row.Answers[:i].For(answer.Question); q == nil || twice {
				t.Fatalf("%+v does not fit %+v", row, file.Questions)
			}
			if err := q.Check(answer, question.Image{}); (err != nil && q.Kind != question.Landmarks) || len(answer.Points) > len(q.Points) {
				t.Fatalf("%+v does not fit %+v: %v", answer, q, err)
			}
		}
	}
	folder := folderOf("a.jpg", "b.jpg", "site/a.png")
	labels, _, err := file.Locate(t.Context(), folder)
	if err != nil && question.CodeOf(err) == "" {
		t.Fatalf("an error not meant for users: %v", err)
	}
	for _, label := range labels {
		if err := file.Questions.Check(label.Verdict, folder.images[0]); err != nil {
			t.Fatalf("%+v cannot be stored: %v", label.Row, err)
		}
	}
}

func FuzzTable(f *testing.F) {
	fuzzParse(f,
		"Title\nfile_name;s;w;n_x;n_y;split;labelled_at\na.jpg;'=1;1.234,5;1;2;test;2026-01-01\nb.jpg;unnameable;;;;;\n",
		"file_name,s,n_x,n_y,unnameable,source,captured_at,cant_tell,s_confidence,s_source,p_source\na.jpg,x,,,false,mixed,,n:hidden,1,model,human\n",
	)
}

func FuzzDeepLabCut(f *testing.F) {
	fuzzParse(f, dlcOneColumn, "scorer,,,s,s,s\nindividuals,,,a,a,b\nbodyparts,,,n,n,n\ncoords,,,x,y,likelihood\nl,v,a.png,1,2,\n")
}

func FuzzJSON(f *testing.F) {
	fuzzParse(f, cocoMouse, studioTasks, `{"file_name":"a.jpg","answers":{"s":"x","n":1,"pose":{"a":[1,2],"b":null},"t":null}}`, `[{"file":"a.jpg","x":1}]`)
}

func FuzzToolTables(f *testing.F) {
	fuzzParse(f, viaCSV, studioCSV, "File,RelativePath,s,n\na.jpg,,x|y,0\n", "file,bodypart,x,y,score\na.jpg,n,1,2,\n",
		"id,X1,Y1,v1,xmin,ymin,xmax,ymax,frame,site\na,0.5,0.5,1,1,2,3,4,0,x\n",
		"file_name,w,unnameable,source,captured_at,w_sd,w_source,w_annotator,w_check\na.jpg,1,false,model,,1,model,A,1.2\n")
}

func FuzzXML(f *testing.F) { fuzzParse(f, cvatXML) }

// fuzzArchive varies each file of an archive in turn, since random bytes would hardly ever be a zip.
func fuzzArchive(f *testing.F, files map[string]string) {
	names := slices.Sorted(maps.Keys(files))
	for i, name := range names {
		f.Add(uint8(i), []byte(files[name]))
	}
	f.Fuzz(func(t *testing.T, varied uint8, content []byte) {
		var zipped bytes.Buffer
		archive := zip.NewWriter(&zipped)
		for i, name := range names {
			member := expect.Must(archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store}))(t)
			expect.Must(member.Write(pick(i == int(varied)%len(names), content, []byte(files[name]))))(t)
		}
		expect.Must(0, archive.Close())(t)
		checkParse(t, zipped.Bytes())
	})
}

func FuzzWorkbook(f *testing.F) {
	data := workbookWith(f, sheetWith(`<c r="B2" t="s"><v>4</v></c>`))
	archive := expect.Must(zip.NewReader(bytes.NewReader(data), int64(len(data))))(f)
	files := map[string]string{}
	for _, name := range []string{"[Content_Types].xml", "_rels/.rels", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"} {
		files[name] = string(expect.Must(fs.ReadFile(archive, name))(f))
	}
	fuzzArchive(f, files)
}

func FuzzYOLO(f *testing.F) {
	fuzzArchive(f, map[string]string{
		"data.yaml": "kpt_shape: [2, 3]\nnames: [cat, dog]\nkpt_names:\n  0: [nose, tail]\n", "labels/a.txt": "0 0.5 0.5 0.2 0.2 0.5 0.25 2 0 0 0\n",
	})
}

func FuzzCamtrap(f *testing.F) {
	fuzzArchive(f, map[string]string{
		camtrapDescriptor:  `{"resources":[{"name":"media","path":"media.csv"}]}`,
		camtrapDeployments: "deploymentID,latitude\nd,50\n",
		camtrapMedia:       "mediaID,deploymentID,timestamp,filePath\n1,d,2026-01-01T10:00:00Z,a.jpg\n",
		camtrapObservations: "deploymentID,mediaID,eventStart,eventEnd,observationType,scientificName,count,observationTags\n" +
			"d,,2026-01-01T10:00:00Z,2026-01-01T10:00:00Z,animal,x,1,a:b|c\n",
	})
}
