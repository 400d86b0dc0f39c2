package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"labeler/internal/imagefile/imagetest"
	"labeler/internal/question"
	"labeler/internal/video/videotest"
)

// useBoxes gives MegaDetector's results for photos of 24 by 16 pixels. Each box is a third of the width, and has a confidence.
func (p *project) useBoxes(confidences map[string][]float64) {
	var images []string
	for name, row := range confidences {
		var detections []string
		for i, confidence := range row {
			detections = append(detections, fmt.Sprintf(`{"category": "1", "conf": %v, "bbox": [%v, 0, 0.3333, 0.5]}`, confidence, float64(i)/3))
		}
		outcome := `"detections": [` + strings.Join(detections, ",") + "]"
		if row == nil {
			outcome = `"failure": "Failure image access"`
		}
		images = append(images, fmt.Sprintf(`{"file": "D:\\survey\\%s", %s}`, name, outcome))
	}
	p.options.Items.Boxes = filepath.Join(p.root, "boxes.json")
	check(os.WriteFile(p.options.Items.Boxes, []byte(`{"detection_categories": {"1": "animal"}, "images": [`+strings.Join(images, ",")+"]}"), 0o644))
}

// wantOffered also checks that each item has features, and that the counts agree.
func (p *project) wantOffered(c *Catalog, want ...string) {
	p.Helper()
	var got []string
	for item := range c.Items() {
		if !item.Missing && classToken(c, item.ID) != nil {
			got = append(got, item.Name())
		}
	}
	slices.Sort(got)
	if progress := c.Progress(); !slices.Equal(got, want) || progress.Images != len(want) || progress.Embedded != len(want) {
		p.Errorf("got %q, want %q; %+v", got, want, progress)
	}
}

func TestBoxesTakeThePlaceOfTheirPhotos(t *testing.T) {
	p := newProject(t)
	p.writePhotos(4)
	p.useBoxes(map[string][]float64{"0.jpg": {0.9, 0.1, 0.2}, "1.jpg": {}, "2.jpg": nil, "absent.jpg": {1}})
	c := p.synced()
	p.options.Items.Boxes = ""
	other := p.open()
	p.wantOffered(other, "0.jpg#box=0,0,8,8", "0.jpg#box=16,0,8,8")
	p.wantProblems(c, "undetected 2.jpg")
	if got := c.Boxes(); got.Kept != 2 || got.Doubtful != 1 || got.Bare != 3 || got.Unread != 0 || c.cache.Len() != 2 {
		t.Errorf("got %+v, and %d rows", got, c.cache.Len())
	}

	check(c.ChangeBoxSettings(t.Context(), func(s *BoxSettings) { s.Confidence = 0.1 }))
	check(other.Sync(t.Context(), nil, nil))
	p.wantOffered(other, "0.jpg#box=0,0,8,8", "0.jpg#box=16,0,8,8", "0.jpg#box=8,0,8,8")

	check(other.ChangeBoxSettings(t.Context(), func(s *BoxSettings) { s.On = false }))
	check(other.Sync(t.Context(), nil, nil))
	if p.wantOffered(other, "0.jpg", "1.jpg", "2.jpg", "3.jpg"); len(other.Missing()) != 3 {
		t.Errorf("%v have left the pool", other.Missing())
	}
}

func TestBoxesFollowTheirPictureUntilANewListReplacesThem(t *testing.T) {
	p := newProject(t)
	p.writePhotos(2)
	p.useBoxes(map[string][]float64{"0.jpg": {1, 1}, "1.jpg": {0, 0, 1}})
	first := p.synced().Parts(ids(p.open())["0.jpg"])

	// The same list is given again, though its names now mean other pictures.
	p.write("0.jpg", photo(1))
	p.write("1.jpg", photo(0))
	p.wantOffered(p.synced(), "0.jpg#box=16,0,8,8", "1.jpg#box=0,0,8,8", "1.jpg#box=8,0,8,8")

	p.useBoxes(map[string][]float64{"1.jpg": {0.7}})
	c := p.synced()
	p.wantOffered(c, "0.jpg#box=16,0,8,8", "1.jpg#box=0,0,8,8")
	kept, _ := c.Image(first[0].ID)
	dropped, _ := c.Image(first[1].ID)
	if kept.Missing || kept.Detection != (question.Detection{Category: "animal", Confidence: 0.7}) || !dropped.Withdrawn {
		t.Errorf("got %+v and %+v", kept, dropped)
	}

	p.write("1.jpg", imagetest.WithExif(photo(0), 3, noon))
	p.wantOffered(p.synced(), "0.jpg#box=16,0,8,8", "1.jpg#box=16,8,8,8")
}

func TestABoxInAVideoIsCutFromItsFrame(t *testing.T) {
	p := newProject(t)
	videotest.Numbered(t, p.path("film.mp4"), 30)
	videotest.Numbered(t, p.path("short.mp4"), 10)
	const entry = `{"file": %q, "frame_rate": 25, "detections": [{"conf": 1, "bbox": [0, 0, 1, 1], "frame_number": 17}]}`
	p.options.Items.Boxes = filepath.Join(p.root, "boxes.json")
	check(os.WriteFile(p.options.Items.Boxes, fmt.Appendf(nil, `{"images": [`+entry+","+entry+"]}", "film.mp4", "short.mp4"), 0o644))
	c := p.synced()
	p.wantProblems(c, "damaged short.mp4")
	offered := offeredParts(c, "film.mp4")
	if len(offered) != 1 || !offered[0].IsBox() || offered[0].Time != 680*time.Millisecond || c.Progress().Embedded != 1 {
		t.Fatalf("got %+v", offered)
	}
	if shown := videotest.Number(must(c.Open(t.Context(), offered[0].ID))); shown != 17 {
		t.Errorf("it shows frame %d", shown)
	}
	if _, _, err := c.RenderWhole(t.Context(), offered[0].ID, Screen); err != nil {
		t.Error(err)
	}
}
