package imagefile

import (
	"crypto/sha256"
	"image"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// ownFormats returns the fixtures of the formats that we parse ourselves.
func ownFormats() (files [][]byte) {
	for _, pattern := range []string{"*.jpg", "*.tiff", "*.heic"} {
		for _, path := range must(filepath.Glob(filepath.Join("testdata", pattern))) {
			files = append(files, fixture(filepath.Base(path)))
		}
	}
	return files
}

// checkAnyBytes goes round the guard against panics, so that one fails the test.
func checkAnyBytes(t rapid.TB, data []byte) {
	f, ok := sniff(data)
	if !ok {
		return
	}
	h, err := f.open(data)
	if err != nil || checkSize(h.size) != nil || h.size.X*h.size.Y > 1<<18 {
		return
	}
	if _, err := h.pixels.identify(sha256.New()); err != nil {
		return
	}
	if photo, ok := h.pixels.(heicPixels); ok {
		// Only what is handed to the decoders is ours.
		for _, tile := range photo.Main.Tiles {
			tile.AppendStream(tile.File(tile.Format().Chroma))
		}
		return
	}
	p := &Picture{pixels: h.pixels, orientation: upright}
	size := image.Pt(9, 7)
	if whole, _, err := p.meet(request{stored: h.size, size: size, areas: tileGrid(h.size)}); err == nil && (whole.Rect.Size() != size || !whole.Opaque()) {
		t.Errorf("the picture is %v, and opaque: %v", whole.Rect, whole.Opaque())
	}
}

func TestADamagedFileGivesAPictureOrAnError(t *testing.T) {
	files := ownFormats()
	rapid.Check(t, func(t *rapid.T) {
		for _, file := range files {
			data := slices.Clone(file)
			for range rapid.IntRange(1, 3).Draw(t, "changes") {
				data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
			}
			checkAnyBytes(t, data)
		}
	})
}

func FuzzPicture(f *testing.F) {
	for _, file := range ownFormats() {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkAnyBytes(t, data) })
}
