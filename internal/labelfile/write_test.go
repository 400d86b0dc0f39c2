package labelfile

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"labeler/internal/expect"
	"labeler/internal/question"
)

func TestAnyNameRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := question.CleanName(rapid.StringOfN(rapid.RuneFrom([]rune(`'"=+-@017.,/% eE:aA$#é`)), 1, 8, -1).Draw(t, "name"))
		if guarded := guardText(name); unguardText(guarded) != name || (strings.IndexAny(guarded, "=+@") == 0) {
			t.Fatalf("%q is written as %q", name, guarded)
		}
		if folder := folderName(name); className(folder) != name || strings.Contains(folder, "/") || strings.HasPrefix(folder, ".") {
			t.Fatalf("%q has the folder %q", name, folder)
		}
		if names := splitNames(guardText(joinNames([]string{name, "x y"}))); name != "" && (len(names) != 2 || names[0] != name) {
			t.Fatalf("%q is listed as %q", name, names)
		}
	})
}

func TestDeepLabCutPathsStartAtItsProject(t *testing.T) {
	expect.Text(t, dlcPrefix("/work/reach/labeled-data/m1")+" "+dlcPrefix("/work/reach"), "labeled-data/m1/ ")
}

func TestTheNameOfTheFileChoosesOrQuestionsTheFormat(t *testing.T) {
	for path, want := range map[string]string{"": formatCSV, "out.2026": formatCSV, "a.XLSX": formatWorkbook, "a.jsonl": formatJSONLines} {
		expect.Text(t, expect.Must(FormatFor("", path))(t).Name, want)
	}
	_, err := FormatFor("", "keypoints.json")
	expect.Error(t, err, "keypoints.json", "--format")
	expect.Text(t, expect.Must(FormatFor(formatCOCO, "keypoints.json"))(t).Name, formatCOCO)
}

func TestExtraColumnsFollowAndNeverCollide(t *testing.T) {
	content := &Content{
		Questions: question.Questions{{ID: 1, Name: "age", Kind: question.Slider, Max: 9}},
		Extra:     []string{"frame", "Source", "unfamiliar"},
		Entries: func(visit func(*Entry) error) error {
			e := Entry{Path: "a.jpg", Extra: []Cell{Number(3), Text("=x"), Flag(true)}}
			e.AddPrediction(question.Prediction{Guesses: []question.Guess{{Answer: question.Answer{Question: 1, Value: 2}}}}, nil)
			return visit(&e)
		},
	}
	for name, want := range map[string]string{
		formatCSV:       "file_name,age,unnameable,source,annotator,labelled_at,captured_at,frame,field_Source,unfamiliar\na.jpg,2,false,model,,,,3,'=x,true\n",
		formatJSONLines: `{"file_name":"a.jpg","answers":{},"unnameable":false,"source":"model","predictions":{"age":{"answer":2,"sd":0}},"frame":3,"field_Source":"=x","unfamiliar":true}` + "\n",
	} {
		var out strings.Builder
		expect.Must(0, expect.Must(FormatFor(name, ""))(t).Write(&out, content))(t)
		expect.Text(t, out.String(), want)
	}
}
