package imagefile

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"labeler/internal/imagefile/heiffile"
	"labeler/internal/video/videotest"
)

// withLongHeader blanks the meta box, so that the offsets hold, and adds a padded copy of it at the end.
func withLongHeader(data []byte) []byte {
	start := bytes.Index(data, []byte("meta")) - 4
	meta := slices.Clone(data[start:][:binary.BigEndian.Uint32(data[start:])])
	copy(data[start+4:], "free")
	decoy := "freeExif\x00\x00II*\x00colrprof" + string(make([]byte, 40_000))
	meta = append(binary.BigEndian.AppendUint32(meta, uint32(4+len(decoy))), decoy...)
	binary.BigEndian.PutUint32(meta, uint32(len(meta)))
	return append(data, meta...)
}

func TestAPhonesPhotoIsReadThroughItsBoxes(t *testing.T) {
	p := must(Parse(withLongHeader(fixture("phone.heic"))))
	if p.Width != 384 || p.Height != 512 || p.Orientation() != 6 || !p.CapturedAt.Equal(time.Date(2024, 5, 6, 7, 8, 9, 0, time.UTC)) {
		t.Fatalf("it is %d x %d, with orientation %d, of %v", p.Width, p.Height, p.Orientation(), p.CapturedAt)
	}
	// The profile makes the red patch blue.
	if patch := must(p.Decode(t.Context())).NRGBAAt(230, 200); patch.B < 180 || patch.R > 90 {
		t.Errorf("the patch is %v", patch)
	}
}

func TestASmallRequestIsMetFromThePreviewAndTwoTiles(t *testing.T) {
	p := must(Parse(fixture("phone.heic")))
	d := must(p.pixels.decode(request{stored: p.storedSize(), size: image.Pt(224, 168), areas: tileGrid(p.storedSize())}))
	if !d.reduced() || d.whole.Bounds().Size() != image.Pt(256, 192) || len(d.tiles) != 2 {
		t.Fatalf("it decoded %v and %d tiles", d.whole.Bounds(), len(d.tiles))
	}
	if off := difference(t, must(p.Resized(t.Context(), 168, 224)), resize(must(p.Decode(t.Context())), image.Pt(168, 224))); off > 4 {
		t.Errorf("the preview is off by %.1f levels", off)
	}
}

func TestFFmpegAndTheLibraryGiveTheSamePixels(t *testing.T) {
	videotest.Need(t)
	for _, path := range must(filepath.Glob("testdata/*.heic")) {
		img := must(heiffile.Parse(must(os.ReadFile(path)))).Main
		if img.Tiles[0].Format().Deep {
			continue
		}
		var results [2]*image.NRGBA
		for i, decode := range []func([]heiffile.Tile, heiffile.Format, tileVisitor) error{decodeWithFFmpeg, decodeWithLibrary} {
			results[i] = image.NewNRGBA(img.Crop)
			err := decode(img.Tiles, img.Tiles[0].Format(), func(tile heiffile.Tile, planes *image.YCbCr) {
				mendEdges(planes, img.Tiles[0].Format())
				draw.Draw(results[i], tile.Area, heicColours(img)(planes), image.Point{}, draw.Src)
			})
			if err != nil {
				t.Fatalf("%s, decoder %d: %v", path, i, err)
			}
		}
		if !bytes.Equal(results[0].Pix, results[1].Pix) || !results[0].Opaque() {
			t.Errorf("%s differs by %.3f levels", path, difference(t, results[0], results[1]))
		}
	}
}

func TestFFmpegIsNotTrustedWithAMissingTileOrAWrongSize(t *testing.T) {
	videotest.Need(t)
	ignore := func(heiffile.Tile, *image.YCbCr) {}
	data := fixture("phone.heic")
	tiles := must(heiffile.Parse(data)).Main.Tiles
	format := tiles[0].Format()
	smaller := format
	smaller.Size.Y -= 8
	if decodeWithFFmpeg(tiles, smaller, ignore) == nil {
		t.Error("larger frames passed")
	}
	clear(data[bytes.Index(data, []byte("mdat"))+100:][:600])
	if decodeWithFFmpeg(tiles, format, ignore) == nil {
		t.Error("a run of zeros passed")
	}
	if _, err := must(Parse(data)).Decode(t.Context()); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("with a run of zeros, it gives %v", err)
	}
}
