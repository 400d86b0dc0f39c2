package imagefile

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"
	"strings"
	"testing"
	"time"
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

func TestWithoutAPreviewASmallRequestIsReducedAndItsTilesAreExact(t *testing.T) {
	p := must(Parse(bytes.Replace(fixture("phone.heic"), []byte("thmb"), []byte("none"), 1)))
	full := flatten(must(p.pixels.decode(request{stored: p.storedSize(), size: p.storedSize()})).whole)
	areas := []image.Rectangle{image.Rect(96, 112, 224, 240), image.Rect(400, 16, 512, 100)}
	for by, size := range map[int]image.Point{2: {256, 192}, 4: {80, 60}, 8: {40, 30}} {
		d := must(p.pixels.decode(request{stored: p.storedSize(), size: size, areas: areas}))
		if d.whole.Bounds().Size() != p.storedSize().Div(by) {
			t.Fatalf("for %v it decoded %v", size, d.whole.Bounds())
		}
		if off := difference(t, resize(flatten(d.whole), size), resize(full, size)); off > 1.5 {
			t.Errorf("reduced by %d, it is off by %.2f levels", by, off)
		}
		for i, area := range areas {
			// At the rim, chroma is interpolated from fewer samples.
			inner := image.Rectangle{Max: area.Size()}.Inset(1)
			if off := difference(t, crop(flatten(d.tiles[i]), inner), crop(full, area.Inset(1))); off != 0 {
				t.Errorf("reduced by %d, %v is off by %.3f levels", by, area, off)
			}
		}
	}
}

func TestATileThatIsBlankedOrMissingIsAnError(t *testing.T) {
	data := fixture("phone.heic")
	if _, err := Parse(data[:len(data)/2]); err == nil || err.Error() != "the file is cut short" {
		t.Errorf("half of the file gives %v", err)
	}
	clear(data[bytes.Index(data, []byte("mdat"))+100:][:600])
	if _, err := must(Parse(data)).Decode(t.Context()); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("with a run of zeros, it gives %v", err)
	}
}
