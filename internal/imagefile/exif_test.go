package imagefile

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"image/png"
	"testing"
	"time"

	"labeler/internal/imagefile/imagetest"
)

func mustParse(t *testing.T, file []byte) *Picture {
	t.Helper()
	picture, err := Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestReconyxMakerNotes(t *testing.T) {
	note := func(parts map[int]string) []byte {
		out := make([]byte, 200)
		for offset, text := range parts {
			copy(out[offset:], text)
		}
		return out
	}
	wide := func(order binary.ByteOrder, numbers ...uint16) string {
		out, _ := binary.Append(nil, order, numbers)
		return string(out)
	}
	little, serial := binary.LittleEndian, "H\x005\x000\x00"
	for camera, note := range map[string][]byte{
		"Reconyx HyperFire H50":   note(map[int]string{0: "\x01\xf1\x03", 14: "\x02\x00\x03", 22: wide(little, 7, 8, 10, 3, 11, 2020), 42: serial}),
		"Reconyx HyperFire H5":    note(map[int]string{0: "\x01\xf1\x03", 14: "\x02\x00\x03", 22: wide(binary.BigEndian, 7, 8, 10, 3, 11, 2020), 42: serial[:4]}),
		"Reconyx UltraFire XR6":   note(map[int]string{0: "RECONYXUF", 53: "\x02\x03", 59: "\x07\x08\x0a\x0b\x03\xe4\x07", 75: "XR6"}),
		"Reconyx HyperFire 2 H50": note(map[int]string{0: "RECONYXH2", 54: "\x02\x00\x03", 62: wide(little, 7, 8, 10, 11, 3, 2020), 126: serial}),
	} {
		photo := imagetest.JPEG(imagetest.Scene(8, 8, 1))
		p := mustParse(t, imagetest.WithTags(photo, nil, map[uint16][]byte{tagMakerNote: note}))
		if want := time.Date(2020, 3, 11, 10, 8, 7, 0, time.UTC); p.Camera() != camera || p.Sequence() != 2 || !p.CapturedAt.Equal(want) {
			t.Errorf("%s: got %q, frame %d, at %s", camera, p.Camera(), p.Sequence(), p.CapturedAt)
		}
		if p := mustParse(t, imagetest.WithTags(photo, nil, map[uint16][]byte{tagMakerNote: note[:60]})); p.Camera() != "" || !p.CapturedAt.IsZero() {
			t.Errorf("%s, cut short: got %q at %s", camera, p.Camera(), p.CapturedAt)
		}
	}
}

func TestACameraIsNamedByMakeModelAndSerialNumber(t *testing.T) {
	for want, tags := range map[string][3]string{
		"Canon EOS 40D 0123": {"Canon\x00", "Canon EOS 40D\x00", "0123\x00"},
		"BROWNING BTC-8E":    {"BROWNING  \x00\x00", "BTC-8E\xff\x00", ""},
		"":                   {},
	} {
		file := imagetest.WithTags(imagetest.JPEG(imagetest.Scene(8, 8, 1)),
			map[uint16][]byte{tagMake: []byte(tags[0]), tagModel: []byte(tags[1])}, map[uint16][]byte{tagSerialNumber: []byte(tags[2])})
		if got := mustParse(t, file).Camera(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheFingerprintIgnoresMetadataAlone(t *testing.T) {
	fingerprint := func(file []byte) [32]byte {
		before := mustParse(t, file)
		digest := sha256.New()
		same, err := before.Fingerprint(t.Context(), digest)
		if err != nil {
			t.Fatal(err)
		}
		want, _ := before.Decode(t.Context())
		if got, err := same.Decode(t.Context()); err != nil || !bytes.Equal(got.Pix, want.Pix) {
			t.Errorf("the pixels changed (%v)", err)
		}
		return [32]byte(digest.Sum(nil))
	}
	scene, other := imagetest.Scene(24, 16, 1), imagetest.Scene(24, 16, 2)
	photo := imagetest.JPEG(scene)
	tagged := append(imagetest.WithSegment(imagetest.WithExif(photo, 6, time.Now()), 0xfe, []byte("five stars")), "a trailer"...)
	if fingerprint(photo) != fingerprint(tagged) || fingerprint(photo) == fingerprint(imagetest.JPEG(other)) {
		t.Error("a JPEG is not known by its picture")
	}
	var loose bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&loose, scene); err != nil {
		t.Fatal(err)
	}
	if want := fingerprint(imagetest.PNG(scene)); want != fingerprint(loose.Bytes()) || want == fingerprint(imagetest.PNG(other)) {
		t.Error("a PNG is not known by its picture")
	}
}
