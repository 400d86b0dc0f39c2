package imagefile

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"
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
	d := must(p.pixels.decode(request{stored: p.storedSize(), size: image.Pt(168, 224), areas: tileGrid(p.storedSize())}))
	if !d.reduced() || d.whole.Bounds().Size() != image.Pt(192, 256) || len(d.tiles) != 2 {
		t.Fatalf("it decoded %v and %d tiles", d.whole.Bounds(), len(d.tiles))
	}
	if off := difference(t, must(p.Resized(t.Context(), 168, 224)), resize(must(p.Decode(t.Context())), image.Pt(168, 224))); off > 4 {
		t.Errorf("the preview is off by %.1f levels", off)
	}
}
