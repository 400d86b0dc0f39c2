package labelfile

import (
	"testing"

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
	file, err := Parse(data, ReadOptions{})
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
	Match(file.Rows, []string{"a.jpg", "site/a.png"})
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
