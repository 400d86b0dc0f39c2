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

func TestAcceptedGuessesAreHeldToAPrecision(t *testing.T) {
	s := serve(t, 100, speciesFlag)
	s.Admin.Label(60, "species")
	s.caughtUp()
	if outcome := s.bulk("", object{"do": "accept", "all": true}); outcome.Accepted == 0 {
		t.Fatalf("got %+v", outcome)
	}
	for _, row := range exportedRows(t, s.Run("export", "--predictions", "--precision=0.9")) {
		if row["source"] == "model" && row["species"] != "" {
			t.Fatalf("with too few audits, a row is %v", row)
		}
	}
}
