package exchange

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"labeler/internal/expect"
	"labeler/internal/features"
	"labeler/internal/labelfile"
	"labeler/internal/question"
)

func (m *memoryImages) Key(id question.ImageID) (key features.Hash) {
	copy(key[:], m.images[id-1].Path)
	return key
}

// burstsOf returns a project of labelled bursts of three frames, an hour apart.
func burstsOf(t *testing.T, bursts int) *fixture {
	var paths []string
	for i := range 3 * bursts {
		paths = append(paths, fmt.Sprintf("%02d-%d.jpg", i/3, i%3))
	}
	p := newProject(t, paths...)
	for i := range paths {
		p.images.images[i].CapturedAt = time.Date(2024, 5, 6, i/3, 0, i%3, 0, time.UTC)
	}
	p.load("file_name,species\n" + strings.Join(paths, ",fox\n") + ",fox\n")
	return p
}

func TestASplitKeepsEventsWhole(t *testing.T) {
	p := burstsOf(t, 30)
	for by, wantWhole := range map[string]bool{"": true, "hour": true, "image": false} {
		sides := map[string]bool{}
		_, rows, _ := strings.Cut(p.export("csv", ExportOptions{Split: SplitOptions{Shares: "50/25/25", By: by}}), "\n")
		for row := range strings.Lines(rows) {
			sides[row[:2]+strings.Split(row, ",")[7]] = true
		}
		if whole := len(sides) == 30; whole != wantWhole {
			t.Errorf("by %q, 30 events lie on %d sides", by, len(sides))
		}
	}
}

func TestOneEventCannotBeSplitUnlessTheFormatMust(t *testing.T) {
	p := burstsOf(t, 1)
	options := ExportOptions{Format: expect.Must(labelfile.FormatFor("yolo", ""))(t), Duplicates: noDuplicates}
	x := expect.Must(NewExport(t.Context(), p.db, p.images, options))(t)
	if said := x.Summary + strings.Join(x.Notes, " "); !strings.Contains(said, "validation has") || !strings.Contains(said, "too few events") {
		t.Error(said)
	}
	options.Split.Shares = "80/20"
	_, err := NewExport(t.Context(), p.db, p.images, options)
	expect.Error(t, err, "make 1 group")
}
