package e2e

import (
	"strings"
	"testing"

	"labeler/internal/encoder/encodertest"
)

func TestAnOldTrackRevivesNoLabel(t *testing.T) {
	p := filmProject(t, 8, "film.mp4")
	p.Run("embed", "photos", "--model="+encodertest.Tiny(t, 1))
	label := func(species, at string) {
		p.Write("labels.csv", []byte("file_name,frame,species,annotator,labelled_at\nfilm.mp4,2,"+species+",A,"+at+"\n"))
		p.Run("import", "labels.csv", speciesFlag)
	}
	label("fox", "2024-05-01T10:00:00Z")
	track := p.Run("predict", "photos/film.mp4")
	if !strings.Contains(track, ",human,A,2024-05-01T10:00:00Z,") {
		t.Errorf("nobody is named in\n%s", track)
	}
	label("deer", "2024-05-02T10:00:00Z")
	p.Write("track.csv", []byte(track))
	if said := p.Run("import", "track.csv"); !strings.Contains(said, "Imported 0 labels") {
		t.Errorf("importing it said:\n%s", said)
	}
}
