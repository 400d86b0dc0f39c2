package e2e

import (
	"slices"
	"strings"
	"testing"

	"labeler/internal/encoder/encodertest"
)

// awaitWords waits until the model has read the names, and returns a task that shows it.
func (s *server) awaitWords() (next *task) {
	s.t.Helper()
	eventually(s.t, "the second encoder", func() bool {
		var words struct{ Embedded int }
		s.Admin.Get("/words", &words)
		return words.Embedded == len(s.Truth)
	})
	eventually(s.t, "a suggestion from the names", func() bool {
		s.CatchUp()
		next = s.Admin.Next()
		s.Admin.Post("/leases/release", object{"leases": []string{next.Lease}}, nil)
		return len(next.Suggestion) > 0
	})
	return next
}

func TestNamesAnswerWithNoLabels(t *testing.T) {
	model := "--words-model=" + encodertest.TinySigLIP(t, 1)
	s := serve(t, 30, speciesFlag, ageFlag, model).withoutAudits()
	if next := s.awaitWords(); len(next.Suggestion) != 2 {
		t.Errorf("it suggests %v", next.Suggestion)
	}
	b := s.Browser(s.Link)
	b.Open("/label")
	b.WaitText("from the names, not measured")
	b.Inspect("label-from-names")

	var preview struct{ Notes []string }
	s.Admin.Get("/export/preview?predictions=true", &preview)
	if !strings.Contains(strings.Join(preview.Notes, " "), "species rest on the names alone. Nothing has been measured") {
		t.Errorf("the export notes %q", preview.Notes)
	}

	// The saved model answers as the project does.
	s.Run("save", "names.model")
	answers := func(csv string) (all []string) {
		for line := range strings.Lines(csv) {
			all = append(all, strings.Join(strings.Split(line, ",")[:2], ","))
		}
		return slices.Sorted(slices.Values(all))
	}
	exported := answers(s.Run("export", "--predictions"))
	predicted := answers(s.Run("predict", "photos", "--from=names.model", "--features=features.npy", model))
	if len(exported) != 31 || strings.HasSuffix(exported[1], ",") || !slices.Equal(exported, predicted) {
		t.Errorf("exported %q, predicted %q", exported, predicted)
	}
	if _, err := s.Try("predict", "photos", "--from=names.model", "--features=features.npy"); err == nil || !strings.Contains(err.Error(), "--words-model") {
		t.Errorf("without the second encoder: %v", err)
	}
}

func TestSetUpOffersWordsAndTheGallerySearches(t *testing.T) {
	s := serve(t, 60, speciesFlag, "--no-words", "--words-model="+encodertest.TinySigLIP(t, 1))
	b := s.Browser(s.Link)
	b.Open("/gallery?words=orange")
	b.WaitText("turn it on")
	b.Open("/setup")
	b.WaitText("for 60 images on this computer")
	b.Inspect("setup-words")
	b.Click("[name=words]")
	b.WaitText("It has seen 60 of 60 images")

	var found itemPage
	s.Admin.Get("/search?words=an+orange+box", &found)
	if len(found.Items) == 0 || len(found.Items) == 60 || slices.ContainsFunc(found.Items, func(item galleryItem) bool { return item.Reserved }) {
		t.Fatalf("of 60 images, some kept for audits, it found %+v", found.Items)
	}
	b.Open("/gallery")
	b.WaitText("60 images")
	b.Fill("[name=words]", "an orange box\r")
	b.WaitText("The best matches among 60 images")
	b.Click(".selectable:nth-child(1) > label input")
	b.Click(".selectable:nth-child(2) > label input")
	b.Inspect("gallery-search")
	b.Wait(`document.querySelector("#bulk select").value = "fox"`)
	b.Click("#bulk .primary")
	b.WaitText("2 images labelled")
	labelled := s.gallery("label=present")
	if len(labelled) != 2 || labelled[0].Label.Answers["species"] != "fox" {
		t.Errorf("labelled: %+v", labelled)
	}

	s.withoutAudits()
	b.Click(".selectable:nth-child(5) > label input")
	b.Click("#ask-next")
	b.WaitText("1 image will be asked next")
	if next := s.Client("annotator-1").Next(); next.Image.ID != found.Items[4].Image.ID {
		t.Errorf("asked for %s, not %s", next.Image.FileName, found.Items[4].Image.FileName)
	}
	b.Click("#undo")
	eventually(t, "the undo", func() bool { return len(s.gallery("label=present")) == 0 })
}
