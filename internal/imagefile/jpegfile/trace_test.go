package jpegfile

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"
)

// patchy has areas that are flat, and others so noisy that their blocks need no code to end them.
func patchy(random *rand.Rand, width, height, quality int) []byte {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	for i := range img.Pix {
		spread := []int{1, 12, 256}[i/4%width/100%3]
		img.Pix[i] = uint8(100 + random.IntN(spread))
	}
	var out bytes.Buffer
	_ = jpeg.Encode(&out, img, &jpeg.Options{Quality: quality})
	return out.Bytes()
}

// stacked joins files of one size, top to bottom, with a restart marker between each and the next.
func stacked(files [][]byte) []byte {
	f, _ := Parse(files[0])
	scan := &f.segments[len(f.segments)-1]
	scan.coded = slices.Clone(scan.coded)
	for i, file := range files[1:] {
		next, _ := Parse(file)
		scan.coded = append(append(scan.coded, 0xff, byte(firstRestart+i%8)), next.segments[len(next.segments)-1].coded...)
	}
	frame := slices.IndexFunc(f.segments, func(s segment) bool { return s.marker == baselineFrame })
	binary.BigEndian.PutUint16(f.segments[frame].body[1:], uint16(f.Height*len(files)))
	units := binary.BigEndian.AppendUint16(nil, uint16(f.Width*f.Height/256))
	f.segments = slices.Insert(f.segments, 0, segment{marker: restartInterval, body: units})
	data, _ := f.Bare()
	return data
}

// checkShortcuts compares a reduced image with one whose every block was read in full, since an area covered it.
func checkShortcuts(t testing.TB, data []byte) error {
	t.Helper()
	f, err := Parse(data)
	if err != nil {
		return err
	}
	for _, reduction := range []int{4, 8} {
		var got image.Image
		got, _, err = decode(data, reduction, image.Rect(0, 0, min(f.Width, 20), min(f.Height, 20)))
		want, _, wantErr := decode(data, reduction, image.Rect(0, 0, f.Width, f.Height))
		if !reflect.DeepEqual(got, want) || (err == nil) != (wantErr == nil) {
			t.Fatalf("a file of %d bytes differs at 1/%d (errors: %v, %v)", len(data), reduction, err, wantErr)
		}
	}
	return err
}

func TestShortcutsChangeNoSample(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	files := [][]byte{patchy(random, 1200, 800, 100), patchy(random, 700, 500, 60), patchy(random, 90, 9, 90)}
	for _, rows := range []int{16, 160} {
		var strips [][]byte
		for range 640 / rows {
			strips = append(strips, patchy(random, 480, rows, 90))
		}
		files = append(files, stacked(strips))
	}
	// Some intervals hold fewer units than they should.
	var strips [][]byte
	for i := range 40 {
		strips = append(strips, patchy(random, 480-i%2*32, 16, 90))
	}
	files = append(files, stacked(strips))
	for _, name := range []string{"422", "444", "restarts", "progressive", "progressive-restarts"} {
		data, err := os.ReadFile("../testdata/" + name + ".jpg")
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, data)
	}
	for i, data := range files {
		if err := checkShortcuts(t, data); err != nil {
			t.Fatalf("file %d: %v", i, err)
		}
		for range 2 {
			for range 10 {
				data[len(data)-1-random.IntN(len(data)/2)] = byte(random.IntN(256))
			}
			_ = checkShortcuts(t, data)
		}
	}
}

func TestNearlyEveryUnitIsTraced(t *testing.T) {
	f, _ := Parse(patchy(rand.New(rand.NewPCG(1, 1)), 1600, 1200, 85))
	tables := typicalTables()
	blocks := slices.Concat(f.unitBlocks(0, &tables, 0), f.unitBlocks(1, &tables, 0x11), f.unitBlocks(2, &tables, 0x11))
	const units = 100 * 75
	scan := newScanReader(f.segments[len(f.segments)-1].coded, 0, units)
	scan.startUnit()
	tracer, missed := newTracer(&scan, blocks, units), 0
	for range units {
		if tracer.take(1) != nil {
			continue
		}
		missed++
		for _, b := range blocks {
			scan.bits.difference(b.dc)
			scan.bits.readDetail(b.ac, b.quant, new([64]int32))
		}
	}
	if missed > units/10 {
		t.Errorf("%d of %d units were not traced", missed, units)
	}
}
