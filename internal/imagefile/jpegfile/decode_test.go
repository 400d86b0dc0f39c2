package jpegfile

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"io"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"labeler/internal/imagefile/imagetest"
)

func decode(data []byte, reduction int, areas ...image.Rectangle) (image.Image, []image.Image, error) {
	f, err := Parse(data)
	if err != nil {
		return nil, nil, err
	}
	if !f.Decodable() || f.Width*f.Height > 1<<20 {
		return nil, nil, errors.ErrUnsupported
	}
	return f.Decode(reduction, areas)
}

func luma(t rapid.TB, data []byte, reduction int) func(x, y int) int {
	t.Helper()
	img, _, err := decode(data, reduction)
	if err != nil {
		t.Fatal(err)
	}
	return func(x, y int) int { return int(img.(*image.YCbCr).YCbCrAt(x, y).Y) }
}

func withRestarts(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("../testdata/restarts.jpg")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEverySizeAgreesWithTheStandardDecoder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, h := rapid.IntRange(40, 90).Draw(t, "width"), rapid.IntRange(40, 90).Draw(t, "height")
		r := rapid.SampledFrom([]int{1, 2, 4, 8}).Draw(t, "reduction")
		data := imagetest.JPEG(imagetest.Scene(w, h, rapid.Uint64().Draw(t, "seed")))
		standard, err := jpeg.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		// A mean of squares lets through some of the grain that the reduced transform drops.
		got, tolerance := luma(t, data, r), map[int]int{1: 1, 2: 8, 4: 5, 8: 1}[r]
		for i := range (w / r) * (h / r) {
			x, y, sum := i%(w/r), i/(w/r), 0
			for j := range r * r {
				sum += int(standard.(*image.YCbCr).YCbCrAt(x*r+j%r, y*r+j/r).Y)
			}
			if off := got(x, y)*r*r - sum; max(off, -off) > tolerance*r*r {
				t.Fatalf("(%d, %d) is %d, and the mean of its square %d", x, y, got(x, y), sum/(r*r))
			}
		}
	})
}

func TestAreasAreAtFullSizeWhateverTheReduction(t *testing.T) {
	data := imagetest.JPEG(imagetest.Scene(150, 90, 1))
	full, _, _ := decode(data, 1)
	areas := []image.Rectangle{image.Rect(16, 32, 80, 64), image.Rect(64, 48, 150, 90)}
	for _, reduction := range []int{2, 4, 8} {
		_, parts, err := decode(data, reduction, areas...)
		if err != nil {
			t.Fatal(err)
		}
		for i, area := range areas {
			for n := range area.Dx() * area.Dy() {
				if x, y := n%area.Dx(), n/area.Dx(); parts[i].At(x, y) != full.At(area.Min.X+x, area.Min.Y+y) {
					t.Fatalf("at 1/%d, (%d, %d) of %v differs from the whole image", reduction, x, y, area)
				}
			}
		}
	}
}

func TestAScanMayEndALittleEarlyButAFileMayNot(t *testing.T) {
	data := imagetest.JPEG(imagetest.Scene(160, 160, 1))
	end := []byte{0xff, endOfImage}
	whole := luma(t, data, 1)
	short := luma(t, slices.Concat(data[:len(data)-300], end), 1)
	if short(80, 80) != whole(80, 80) || short(159, 159) != 128 {
		t.Errorf("the middle is %d (want %d) and the lost corner %d (want grey)", short(80, 80), whole(80, 80), short(159, 159))
	}
	if unmarked := luma(t, data[:len(data)-2], 1); unmarked(159, 159) != whole(159, 159) {
		t.Error("a file that lacks only its end marker lost pixels")
	}
	half := data[:len(data)/2]
	for name, cut := range map[string][]byte{
		"half": half, "half, ended": slices.Concat(half, end), "half, then zeros": slices.Concat(half, make([]byte, len(data))),
	} {
		if _, _, err := decode(cut, 1); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestALostRestartIntervalLeavesTheRestInPlace(t *testing.T) {
	data := withRestarts(t)
	second, third := bytes.LastIndex(data, []byte{0xff, firstRestart}), bytes.LastIndex(data, []byte{0xff, firstRestart + 1})
	whole, holed := luma(t, data, 1), luma(t, slices.Concat(data[:second], data[third:]), 1)
	if holed(40, 4) != 128 || holed(50, 35) != whole(50, 35) {
		t.Errorf("the hole is %d (want grey), and the last unit %d (want %d)", holed(40, 4), holed(50, 35), whole(50, 35))
	}
}

func TestAMotionJPEGFrameNeedsNoHuffmanTables(t *testing.T) {
	data := imagetest.JPEG(imagetest.Scene(32, 32, 1))
	tables, scan := bytes.Index(data, []byte{0xff, huffmanTables}), bytes.Index(data, []byte{0xff, startOfScan})
	if got, want := luma(t, slices.Concat(data[:tables], data[scan:]), 1)(31, 31), luma(t, data, 1)(31, 31); got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}

func TestDamageNeverPanics(t *testing.T) {
	whole := withRestarts(t)
	rapid.Check(t, func(t *rapid.T) {
		data := slices.Clone(whole)
		for range 20 {
			data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
			_, _, _ = decode(data, rapid.SampledFrom([]int{1, 2, 8}).Draw(t, "reduction"))
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add(withRestarts(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _, _ = decode(data, 1)
		_ = checkShortcuts(t, data)
	})
}
