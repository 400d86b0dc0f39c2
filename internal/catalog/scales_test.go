package catalog

import (
	"database/sql"
	"image"
	"image/color"
	"path/filepath"
	"testing"

	"labeler/internal/db"
	"labeler/internal/imagefile/imagetest"
)

func deepGrey(level uint16) []byte {
	img := image.NewGray16(image.Rect(0, 0, 8, 8))
	for i := range 16 {
		img.SetGray16(i%4, i/4, color.Gray16{level})
	}
	return imagetest.PNG(img)
}

func TestAProjectKeepsItsScaleWhenBrighterImagesCome(t *testing.T) {
	p := newProject(t)
	p.write("dim.png", deepGrey(500))
	p.write("bright.png", deepGrey(1000))
	p.synced()
	p.write("brighter.png", deepGrey(3000))
	c := p.synced()
	for name, want := range map[string]uint8{"dim.png": 116, "bright.png": 232, "brighter.png": 255} {
		if got := must(c.Open(t.Context(), ids(c)[name])).Pix[0]; got != want {
			t.Errorf("%s is shown at %d, want %d", name, got, want)
		}
	}
}

func TestAnUpgradeEmbedsAgainOnlyWhatIsNowDrawnOtherwise(t *testing.T) {
	p := newProject(t)
	p.writePhotos(2)
	p.write("deep.png", deepGrey(500))
	p.write("clear.png", imagetest.PNG(image.NewNRGBA(image.Rect(0, 0, 8, 8))))
	before := ids(p.synced())
	database := must(sql.Open("sqlite", filepath.Join(filepath.Dir(p.options.CacheDir), db.FileName)))
	must(database.Exec(`UPDATE images SET picture = zeroblob(16)`))
	check(database.Close())
	for range 2 {
		c := p.synced()
		if progress := c.Progress(); c.cache.Len() != 6 || progress.Embedded != 4 || ids(c)["deep.png"] != before["deep.png"] {
			t.Errorf("%d rows, %+v", c.cache.Len(), progress)
		}
	}
}
