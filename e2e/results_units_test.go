package e2e

import (
	"strings"
	"testing"

	"labeler/internal/encoder/encodertest"
)

func TestAnEventCountsInEachGroupThatItHasImagesIn(t *testing.T) {
	s := serveVisits(t, 8, speciesFlag)
	labels := "file_name,species\n"
	sides := "file_name,side\n"
	for name := range s.Truth {
		// The two frames of each event differ in both.
		frame := serial(name) / 2 % 2
		labels += name + "," + []string{"deer", "fox"}[frame] + "\n"
		sides += name + "," + []string{"left", "right"}[frame] + "\n"
	}
	s.Write("labels.csv", []byte(labels))
	s.Write("sides.csv", []byte(sides))
	s.Run("import", "labels.csv")
	s.Run("import", "sides.csv", "--as-fields")
	got := s.Run("results", "--per=event", "--by=side")
	for _, want := range []string{"deer,left,4,4,4,4,4", "deer,right,4,0,0,0,4", "fox,left,4,0,0,0,4", "fox,right,4,4,4,4,4"} {
		if !strings.Contains(got, "species,"+want+"\n") {
			t.Errorf("no row %s in\n%s", want, got)
		}
	}
}

func TestResultsSayThatAFilmIsSampled(t *testing.T) {
	p := filmProject(t, 8, "film.mp4")
	s := p.Start("serve", "photos", speciesFlag, "--model="+encodertest.Tiny(t, 1))
	s.awaitImages(9)
	if reply := s.Admin.Do("GET", "/results", nil); !strings.Contains(string(reply.Body), "frames that were sampled") {
		t.Errorf("got %s", reply.Body)
	}
}
