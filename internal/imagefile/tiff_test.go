package imagefile

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"labeler/internal/imagefile/tifffile"
)

func TestEverySampleTypeIsReadExactly(t *testing.T) {
	for _, name := range []string{"uint12", "uint16", "int32", "float16", "float32", "float64"} {
		samples := must(must(tifffile.Parse(tifffile.InMemory(fixture("ramp-" + name + ".tiff")))).Decode(0))
		if samples.Type.String() != name {
			t.Errorf("%s was taken for %s", name, samples.Type)
		}
		row := make([]float64, samples.Width)
		for y := range samples.Height {
			samples.Bands[0].Row(y, row)
			for x, value := range row {
				if value != float64(20*y+x) {
					t.Fatalf("%s has %v at (%d, %d)", name, value, x, y)
				}
			}
		}
	}
}

// hue names the primaries that are bright in a colour.
func hue(c color.NRGBA) string {
	name := ""
	for i, level := range []uint8{c.R, c.G, c.B} {
		if level > 200 {
			name += "rgb"[i : i+1]
		}
	}
	return name
}

func TestAStacksChannelsMakeOnePictureAndItsPlanesOneEach(t *testing.T) {
	for name, tints := range map[string]string{"imagej": "b r", "truncated": "g rb", "ome": "g rb", "shaped": "g rb"} {
		stack := must(Parse(fixture("stack-" + name + ".tiff")))
		if stack.Pages() != 2 {
			t.Fatalf("%s has %d pictures", name, stack.Pages())
		}
		for z := range 2 {
			img := must(must(stack.Page(z)).Decode(t.Context()))
			lit, dark := 2*z, 2-2*z
			got := fmt.Sprint(hue(img.NRGBAAt(0, lit)), " ", hue(img.NRGBAAt(2, lit)), hue(img.NRGBAAt(0, dark)), hue(img.NRGBAAt(2, dark)))
			if got != tints || img.Rect.Size() != image.Pt(4, 4) {
				t.Errorf("%s, picture %d: the channels are %q, want %q", name, z, got, tints)
			}
		}
	}
}

func TestAStackThatIsCutShortIsRefused(t *testing.T) {
	for _, name := range []string{"stack-imagej.tiff", "stack-truncated.tiff"} {
		data := fixture(name)
		if _, err := Parse(data[:len(data)-40]); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// countingReader counts the bytes that are read.
type countingReader struct {
	io.ReaderAt
	count int
}

func (r *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	r.count += len(p)
	return r.ReaderAt.ReadAt(p, offset)
}

func TestAPageReadByItselfIsTheSameAndCostsOnlyItsOwnBytes(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/*.tiff")) {
		data := fixture(filepath.Base(path))
		whole, size := must(Parse(data)), int64(len(data))
		header := must(ParseTIFF(bytes.NewReader(data), size))
		if header.Pages() != whole.Pages() {
			t.Fatalf("%s has %d pages, want %d", path, header.Pages(), whole.Pages())
		}
		file := &countingReader{ReaderAt: bytes.NewReader(data)}
		for n := range whole.Pages() {
			page := must(header.ReadPage(t.Context(), file, size, n))
			read := file.count
			if off := difference(t, must(page.Decode(t.Context())), must(must(whole.Page(n)).Decode(t.Context()))); off != 0 || file.count != read {
				t.Errorf("page %d of %s is off by %.2f levels, and read %d bytes later", n, path, off, file.count-read)
			}
		}
		if file.count > len(data) {
			t.Errorf("the pages of %s took %d bytes, of %d", path, file.count, len(data))
		}
	}
}
