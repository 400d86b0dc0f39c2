package e2e

import (
	"strings"
	"testing"
)

func TestAnExportSaysWhichQuestionLacksAuditsForAPrecision(t *testing.T) {
	s := serve(t, 120, speciesFlag)
	s.Admin.Call("PUT", "/settings", object{"audit_share": 0.5}, nil)
	s.Admin.Label(40, "species")
	s.Admin.Post("/questions", object{"name": "sex", "kind": "classes", "classes": []string{"female", "male"}}, nil)
	var preview struct{ Notes []string }
	s.Admin.Get("/export/preview?predictions=true&precision=0.6", &preview)
	if len(preview.Notes) != 1 || !strings.HasPrefix(preview.Notes[0], "No prediction for sex is kept") {
		t.Errorf("the notes are %q", preview.Notes)
	}
}
