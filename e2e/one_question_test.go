package e2e

import (
	"strings"
	"testing"
)

func TestAnExportOfOneQuestionComesBackToThatQuestion(t *testing.T) {
	s := serve(t, 6, speciesFlag, "--classes=sex=female,male")
	s.Admin.Label(4, "species")
	for _, format := range []string{"csv", "jsonl", "label-studio", "timelapse", "cvat"} {
		s.Write("labels", []byte(s.Run("export", "--question=species", "--format="+format)))
		if said := s.Run("import", "labels"); !strings.Contains(said, "Imported 0 labels") {
			t.Errorf("%s: %s", format, said)
		}
	}
}
