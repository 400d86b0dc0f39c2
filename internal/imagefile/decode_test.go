package imagefile

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"labeler/internal/imagefile/imagetest"
	"labeler/internal/imagefile/tifffile"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fixture reads a file that bench/image_fixtures.py drew.
func fixture(name string) []byte { return must(os.ReadFile(filepath.Join("testdata", name))) }

func decoded(t *testing.T, data []byte) *image.NRGBA {
	t.Helper()
	return must(must(Parse(data)).Decode(t.Context()))
}

// difference returns the mean absolute difference of the channels, in grey levels.
func difference(t *testing.T, a, b image.Image) float64 {
	t.Helper()
	if a.Bounds() != b.Bounds() {
		t.Fatalf("the bounds are %v and %v", a.Bounds(), b.Bounds())
	}
	x, y, sum := image.NewRGBA(a.Bounds()), image.NewRGBA(a.Bounds()), 0
	draw.Draw(x, x.Rect, a, image.Point{}, draw.Src)
	draw.Draw(y, y.Rect, b, image.Point{}, draw.Src)
	for i := range x.Pix {
		sum += int(max(x.Pix[i], y.Pix[i]) - min(x.Pix[i], y.Pix[i]))
	}
	return float64(sum) / float64(len(x.Pix)/4*3)
}

// libheif repeats chroma samples where we interpolate them, which is most of the tolerance of photo.heic and 10-bit.heic.
func TestColoursAreThoseThatPillowGives(t *testing.T) {
	for name, tolerance := range map[string]float64{
		"420.jpg": 0, "422.jpg": 0, "444.jpg": 0, "restarts.jpg": 0, "progressive.jpg": 0, "progressive-restarts.jpg": 0, "cmyk.jpg": 0.5,
		"profile.jpg": 1, "profile.tiff": 1, "lossy.webp": 0.5, "alpha.webp": 0.5, "photo.heic": 4,
		"10-bit.heic": 2.5, "mirrored.heic": 0.5, "alpha.heic": 0.5, "grey.heic": 0.1, "unmixed.heic": 0.1,
		"cmyk.tiff": 0, "grey-alpha.tiff": 0.5, "jpeg.tiff": 1, "fax.tiff": 0, "packbits.tiff": 0, "planar.tiff": 0,
	} {
		want := must(png.Decode(bytes.NewReader(fixture(name + ".png"))))
		if d := difference(t, decoded(t, fixture(name)), want); d > tolerance {
			t.Errorf("%s is off by %.2f levels", name, d)
		}
	}
}

func TestResizingIsPillowsBicubic(t *testing.T) {
	img := decoded(t, fixture("420.jpg"))
	if d := difference(t, resize(img, image.Pt(20, 45)), decoded(t, fixture("resized.png"))); d != 0 {
		t.Errorf("off by %.3f levels", d)
	}
	if resize(img, image.Pt(53, 37)) != img {
		t.Error("an image of the right size was touched")
	}
}

func TestLosslessFormatsKeepEveryPixel(t *testing.T) {
	want := image.NewPaletted(image.Rect(0, 0, 30, 20), palette.WebSafe)
	draw.Draw(want, want.Rect, imagetest.Scene(30, 20, 1), image.Point{}, draw.Src)
	var asGIF, asBMP, asTIFF bytes.Buffer
	if gif.Encode(&asGIF, want, nil) != nil || bmp.Encode(&asBMP, want) != nil || tiff.Encode(&asTIFF, want, nil) != nil {
		t.Fatal("cannot encode")
	}
	for name, data := range map[string][]byte{"PNG": imagetest.PNG(want), "GIF": asGIF.Bytes(), "BMP": asBMP.Bytes(), "TIFF": asTIFF.Bytes()} {
		if d := difference(t, decoded(t, data), want); d != 0 {
			t.Errorf("%s is off by %.3f levels", name, d)
		}
	}
}

func TestTransparencyLiesOnWhite(t *testing.T) {
	img := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	img.SetNRGBA(1, 0, color.NRGBA{0, 0, 0, 128})
	if got := decoded(t, imagetest.PNG(img)).Pix; !bytes.Equal(got, []byte{255, 255, 255, 255, 127, 127, 127, 255}) {
		t.Errorf("got %v", got)
	}
}

func TestAWhiteDrawingLiesOnBlack(t *testing.T) {
	var digests [2][32]byte
	for x := range digests {
		img := image.NewNRGBA(image.Rect(0, 0, 2, 1))
		img.SetNRGBA(x, 0, color.NRGBA{255, 255, 255, 255})
		if got := decoded(t, imagetest.PNG(img)).Pix; got[4*x] != 255 || got[4-4*x] != 0 {
			t.Errorf("got %v", got)
		}
		digest := sha256.New()
		must(must(Parse(imagetest.PNG(img))).Fingerprint(t.Context(), digest))
		digests[x] = [32]byte(digest.Sum(nil))
	}
	if digests[0] == digests[1] {
		t.Error("two drawings pass for one")
	}
}

func TestAWebPKeepsItsOrientationAfterAChunkOfOddLength(t *testing.T) {
	exif := must(openJPEG(imagetest.WithExif(fixture("420.jpg"), 6, time.Now()))).exif
	data := append(fixture("alpha.webp"), "ODD \x01\x00\x00\x00x\x00EXIF"...)
	data = append(binary.LittleEndian.AppendUint32(data, uint32(len(exif))), exif...)
	data = append(data, make([]byte, len(data)%2)...)
	binary.LittleEndian.PutUint32(data[4:], uint32(len(data)-8))
	if p := must(Parse(data)); p.Width != 37 || p.Height != 53 {
		t.Errorf("it is %d x %d", p.Width, p.Height)
	}
}

func brightest(img *image.NRGBA) image.Point {
	at := 0
	for i := range len(img.Pix) / 4 {
		if img.Pix[4*i] > img.Pix[4*at] {
			at = i
		}
	}
	return image.Pt(at%img.Rect.Dx(), at/img.Rect.Dx())
}

func TestOneDotInEveryOrientation(t *testing.T) {
	stored := image.NewGray(image.Rect(0, 0, 40, 20))
	stored.SetGray(5, 3, color.Gray{200})
	captured := time.Date(2024, 5, 6, 7, 8, 9, 0, time.UTC)
	for i, want := range []image.Point{{5, 3}, {34, 3}, {34, 16}, {5, 16}, {3, 5}, {16, 5}, {16, 34}, {3, 34}} {
		p := must(Parse(imagetest.WithExif(imagetest.JPEG(stored), uint16(i+1), captured)))
		size := image.Pt(40, 20)
		if i >= 4 {
			size = image.Pt(20, 40)
		}
		if image.Pt(p.Width, p.Height) != size || !p.CapturedAt.Equal(captured) {
			t.Errorf("orientation %d: the header says %d x %d, %v", i+1, p.Width, p.Height, p.CapturedAt)
		}
		forEncoder, _, err := p.Sample(t.Context(), size.X, size.Y)
		for use, img := range map[string]*image.NRGBA{
			"decoded": must(p.Decode(t.Context())), "embedded": must(forEncoder, err), "shown": decoded(t, must(p.Render(t.Context(), Screen))),
		} {
			if img.Rect.Size() != size || brightest(img) != want {
				t.Errorf("orientation %d, %s: the dot is at %v of %v, want %v", i+1, use, brightest(img), img.Rect.Size(), want)
			}
		}
	}
}

func TestAnAreaIsThatOfTheWholeInEveryOrientation(t *testing.T) {
	area := image.Rect(21, 37, 71, 67)
	for orientation := range uint16(8) {
		p := must(Parse(imagetest.WithExif(imagetest.JPEG(imagetest.Scene(130, 90, 1)), orientation+1, time.Now())))
		want := crop(must(p.Decode(t.Context())), area)
		for size, tolerance := range map[image.Point]float64{area.Size(): 0.2, {10, 6}: 4} {
			if d := difference(t, must(p.Area(t.Context(), area, size)), resize(want, size)); d > tolerance {
				t.Errorf("orientation %d, at %v: off by %.2f levels", orientation+1, size, d)
			}
		}
	}
}

func TestDamagedExifKeepsTheOrientation(t *testing.T) {
	data := imagetest.WithExif(imagetest.JPEG(imagetest.Scene(40, 20, 1)), 6, time.Now())
	pointer := bytes.Index(data, []byte{0x69, 0x87}) + 8
	copy(data[pointer:], []byte{0xf0, 0xff, 0xff, 0xff})
	if p := must(Parse(data)); p.Width != 20 || !p.CapturedAt.IsZero() {
		t.Errorf("width %d, captured %v", p.Width, p.CapturedAt)
	}
}

func TestAReducedDecodeIsCloseToAFullOne(t *testing.T) {
	p := must(Parse(imagetest.WithExif(imagetest.JPEG(imagetest.Scene(1003, 771, 1)), 6, time.Now())))
	full := must(p.Decode(t.Context()))
	for _, width := range []int{200, 100, 50} {
		height := width * 4 / 3
		whole, tiles, err := p.Sample(t.Context(), width, height)
		if d := difference(t, must(whole, err), resize(full, image.Pt(width, height))); d > 1.5 {
			t.Errorf("at width %d it is off by %.2f levels", width, d)
		}
		if len(tiles) != 16 || tiles[15].Rect.Size() != image.Pt(tileSide, tileSide) {
			t.Errorf("%d tiles, the last %v", len(tiles), tiles[len(tiles)-1].Rect)
		}
	}
}

func TestBadFilesSayWhyFromTheirHeaders(t *testing.T) {
	scene := imagetest.Scene(64, 64, 1)
	asJPEG, asPNG, progressive := imagetest.JPEG(scene), imagetest.PNG(scene), fixture("progressive.jpg")
	hugeJPEG, hugePNG := slices.Clone(asJPEG), slices.Clone(asPNG)
	binary.BigEndian.PutUint32(hugeJPEG[bytes.Index(asJPEG, []byte{0xff, 0xc0})+5:], 60000<<16|60000)
	binary.BigEndian.PutUint64(hugePNG[16:], 60000<<32|60000)
	binary.BigEndian.PutUint32(hugePNG[29:], crc32.ChecksumIEEE(hugePNG[12:29]))
	for i, c := range []struct {
		data []byte
		want string
	}{
		{nil, "empty"},
		{[]byte("<html>"), "not a JPEG"},
		{asJPEG[:len(asJPEG)/2], "cut short"},
		{asJPEG[:30], "cut short"},
		{progressive[:len(progressive)/2], "cut short"},
		{asPNG[:len(asPNG)/2], "cut short"},
		{hugeJPEG, "60000 x 60000"},
		{hugePNG, "60000 x 60000"},
	} {
		if _, err := Parse(c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("case %d: got %v, want %q", i, err, c.want)
		}
	}
}

func FuzzExif(f *testing.F) {
	f.Add(must(openJPEG(imagetest.WithExif(fixture("420.jpg"), 6, time.Now()))).exif)
	f.Fuzz(func(t *testing.T, exif []byte) {
		d := firstDirectory(tifffile.InMemory(exif))
		if o := d.orientation(); o < 1 || o > 8 {
			t.Errorf("orientation %d, captured %v", o, d.captureTime())
		}
		d.captureTime()
	})
}

// BenchmarkLargePhoto times what is done with a 12-megapixel JPEG.
func BenchmarkLargePhoto(b *testing.B) {
	data := imagetest.JPEG(imagetest.Scene(4000, 3000, 1))
	b.Run("sample", func(b *testing.B) {
		for b.Loop() {
			whole, _, err := must(Parse(data)).Sample(b.Context(), 252, 196)
			must(whole, err)
		}
	})
	for _, size := range []Size{Thumbnail, Screen, Full} {
		b.Run(string(size), func(b *testing.B) {
			for b.Loop() {
				must(must(Parse(data)).Render(b.Context(), size))
			}
		})
	}
}
