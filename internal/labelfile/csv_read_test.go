package labelfile

import (
	"fmt"
	"testing"

	"labeler/internal/expect"
	"labeler/internal/question"
)

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const want = "a.jpg map[species:deer weight:1280.5]\nb.jpg map[species:red fox weight:7]\n"
	for name, text := range map[string]string{
		"clean":            "file_name,species,weight\na.jpg,deer,1280.5\nb.jpg,red fox,7\n",
		"decimal commas":   "file_name;species;weight\na.jpg;deer;1280,5\nb.jpg;red fox;7\n",
		"thousands points": "file_name;species;weight\na.jpg;deer;1.280,5\nb.jpg;red fox;7\n",
		"thousands commas": "file_name,species,weight\na.jpg,deer,\"1,280.5\"\nb.jpg,red fox,7\n",
		"tabs":             "file_name\tspecies\tweight\na.jpg\tdeer\t1280.5\nb.jpg\tred fox\t7\n",
		"BOM and CRLF":     "\ufefffile_name,species,weight\r\na.jpg,deer,1280.5\r\nb.jpg,red fox,7\r\n",
		"CR":               "file_name,species,weight\ra.jpg,deer,1280.5\rb.jpg,red fox,7\r",
		"title":            "Survey, spring\n\nfile_name,species,weight\na.jpg,deer,1280.5\nb.jpg,red fox,7\n",
		"empty rows":       "file_name,species,weight\n\na.jpg,deer,1280.5\n,,\n  \nb.jpg,red fox,7\n,,\n",
		"spaces":           "File Name , species, weight,\na.jpg, deer , 1280.5,\nb.jpg, \"red fox\", 7,\n",
		"other path name":  "Bild;species;weight\na.jpg;deer;1280,5\nb.jpg;red fox;7\n",
		"pandas index":     ",file_name,species,weight,notes\n0,a.jpg,deer,1280.5,far\n1,b.jpg,red fox,7.0,\n",
		"totals":           "file_name,species,weight\na.jpg,deer,1280.5\nb.jpg,red fox,7\nTotal,,1287.5\n",
		"joined":           "file_name,species,weight\na.jpg,deer,1280.5\nfile_name,species,weight\nb.jpg,red fox,7\n",
	} {
		t.Run(name, func(t *testing.T) {
			if got := mustParse(t, text, ReadOptions{}).String(); got != want {
				t.Errorf("got\n%swant\n%s", got, want)
			}
		})
	}
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "empty",
		"a.jpg,deer\nb.jpg,fox\n":            "no header",
		"file_name;w\na.jpg;1.234\n":         `line 2, column w: "1.234" could be 1.234 or 1234`,
		"file_name,w\na.jpg,\"1,234\"\n":     "could be 1234 or 1.234",
		"file_name,w\na.jpg,12,5\n":          "line 2: there are 3 cells",
		"file_name,w\na.jpg,12 g\n":          `"12 g" is not a number`,
		"file_name,w,w\na.jpg,1,2\n":         "two columns are named w",
		"file_name,s\na.jpg,caf\xe9\n":       "line 2 is not UTF-8",
		"file_name,s\na.jpg,\"x\nb.jpg,y\n":  "line 2",
		"file_name,s\n,deer\n":               "line 2, column file_name",
		"file_name,n_x,n_y\na.jpg,1,\n":      "line 2, column n_y",
		"file_name,s,source\na.jpg,x,mixed":  "s_source",
		"file,s,unnameable\na.jpg,x,true":    "marked unnameable, yet has answers",
		"file,s,labelled_at\na.jpg,x,1/2/24": "line 2, column labelled_at",
	} {
		_, err := Parse([]byte(text), ReadOptions{})
		expect.Error(t, err, want)
	}
}

func TestOtherLetterCaseIsTheSameClass(t *testing.T) {
	known := question.Questions{{ID: 4, Name: "species", Kind: question.Classes, Classes: []question.Class{{ID: 1, Name: "deer"}}}}
	file := mustParse(t, "FILE_NAME,SPECIES\na.jpg,Deer\nb.jpg,ＤＥＥＲ\nc.jpg,Unnameable\n", ReadOptions{Known: known})
	if got, want := file.String(), "a.jpg map[species:deer]\nb.jpg map[species:deer]\nc.jpg unnameable\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	_, err := Parse([]byte("file_name,species\na.jpg,der\n"), ReadOptions{Known: known})
	expect.Error(t, err, `line 2, column species: there is no class "der"`)
	if file := mustParse(t, "file_name,species\na.jpg,fox\n", ReadOptions{Known: known, Extend: true}); len(file.Questions[0].Classes) != 2 {
		t.Errorf("Extend gave the classes %v", file.Questions[0].Classes)
	}
}

func TestAskedQuestionsNeedOnlyTheirNames(t *testing.T) {
	file := mustParse(t, "file_name,grade,other,age,nose_x,nose_y,tail_x,tail_y,split\na.jpg,3,x,12.5,0,0,,,test\nb.jpg,1,y,NA,,,,,pool\n",
		ReadOptions{Asked: question.Questions{
			{Name: "grade", Kind: question.Classes}, {Name: "age", Kind: question.Slider}, {Name: "body", Kind: question.Landmarks},
		}})
	const want = "a.jpg map[age:12.5 body:map[nose:[0 0] tail:<nil>] grade:3]\nb.jpg map[grade:1]\n"
	if got := file.String(); got != want || !file.HasSplit || !file.Rows[0].Test || file.Rows[1].Test {
		t.Errorf("got\n%swant\n%s%+v", got, want, file.Rows)
	}
	if age := file.Questions.ByName("age"); age.Min != 0 || age.Max != 20 {
		t.Errorf("age runs from %v to %v", age.Min, age.Max)
	}
	_, err := Parse([]byte("file_name,kind\na.jpg,x\n"), ReadOptions{Asked: question.Questions{{Name: "species", Kind: question.Classes}}})
	expect.Error(t, err, "species", "file_name, kind")
}

func TestModelAnswersAreNeverLabels(t *testing.T) {
	for text, want := range map[string]string{
		"file_name,s,w,unnameable,source,s_source,w_source\na.jpg,x,1,false,mixed,human,model\nb.jpg,y,2,false,model,model,model\nc.jpg,,,true,model,,\n": "a.jpg map[s:x]\n",
		"file_name,s,unnameable,s_confidence\na.jpg,x,false,\nb.jpg,y,false,0.9\n":                                                                        "a.jpg map[s:x]\n",
	} {
		if got := mustParse(t, text, ReadOptions{}).String(); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func TestKindsOfAnEditedExport(t *testing.T) {
	file := mustParse(t, `file_name,grade,age,unnameable,captured_at,checked by
a.jpg,1,1,false,,annotator-1
b.jpg,2,2.5,false,,annotator-1
c.jpg,none,3,false,,
`, ReadOptions{})
	expect.Text(t, fmt.Sprintf("%d %s %s", len(file.Questions), file.Questions[0].Kind, file.Questions[1].Kind), "2 classes slider")
	expect.Text(t, file.Columns[5].Name+": "+file.Columns[5].Use, "checked by: nothing")
}
