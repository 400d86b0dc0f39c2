package features

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"codeberg.org/sbinet/npyio"
	"gonum.org/v1/gonum/mat"

	"labeler/internal/simd"
)

var twoRows = []float32{1, 2, 3, 4, 5, 6}

func written(t *testing.T) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "f.npy")
	check(WriteNumPy(name, []string{"a.jpg", "site/caf\u00e9.jpg"}, 3, func(i int) []float32 { return twoRows[3*i:][:3] }))
	return name
}

func TestAnotherReaderReadsWhatIsWritten(t *testing.T) {
	var got []float32
	check(npyio.Read(bytes.NewReader(must(os.ReadFile(written(t)))), &got))
	if !slices.Equal(got, twoRows) {
		t.Errorf("got %v", got)
	}
}

func TestFeaturesAsOtherToolsSaveThem(t *testing.T) {
	var doubles bytes.Buffer
	check(npyio.Write(&doubles, mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6})))
	byColumn := bytes.Replace(numPyHeader(2, 3), []byte("False, "), []byte("True, "), 1)
	byColumn = slices.Concat(byColumn[:126], []byte(" \n"), simd.Bytes([]float32{1, 4, 2, 5, 3, 6}))
	for kind, c := range map[string]struct {
		matrix []byte
		list   string
	}{
		"ours":         {},
		"doubles":      {matrix: doubles.Bytes()},
		"column order": {matrix: byColumn},
		"from Windows": {list: "\ufeff.\\a.jpg\r\nsite\\caf\u00e9.jpg\r\n\r\n"},
		"from a Mac":   {list: "./a.jpg\nsite/cafe\u0301.jpg"},
	} {
		name := written(t)
		if c.matrix != nil {
			check(os.WriteFile(name, c.matrix, 0o644))
		} else if c.list != "" {
			check(os.WriteFile(PathList(name), []byte(c.list), 0o644))
		}
		table := must(Open(name))
		if row, ok := table.Find(Hash{}, "site/caf\u00e9.jpg"); !ok || !slices.Equal(table.Row(0, row), twoRows[3:]) {
			t.Errorf("%s: found %v, row %v", kind, ok, table.Row(0, row))
		}
	}
}

func TestBadFeaturesSayWhy(t *testing.T) {
	header := numPyHeader(2, 3)
	for want, content := range map[string][]byte{
		"numpy.save":    []byte("1,2,3\n4,5,6\n"),
		"cut short":     slices.Concat(header, simd.Bytes(twoRows[:5])),
		"line 2":        slices.Concat(header, simd.Bytes([]float32{1, 2, 3, 4, float32(math.NaN()), 6})),
		"infinity":      slices.Concat(header, simd.Bytes([]float32{float32(math.Inf(-1)), 2, 3, 4, 5, 6})),
		"lists 2 paths": slices.Concat(numPyHeader(3, 2), simd.Bytes(twoRows)),
		"astype":        bytes.Replace(header, []byte("<f4"), []byte("<i4"), 1),
		"shape":         bytes.Replace(header, []byte("(2, 3)"), []byte("(6,  )"), 1),
	} {
		name := written(t)
		check(os.WriteFile(name, content, 0o644))
		_, err := Open(name)
		wantError(t, err, want)
	}
	name := written(t)
	check(os.WriteFile(PathList(name), []byte("a.jpg\n./a.jpg\n"), 0o644))
	_, err := Open(name)
	wantError(t, err, "listed twice")
	check(os.Remove(PathList(name)))
	_, err = Open(name)
	wantError(t, err, "f.txt")
}

func TestBadRowsAreRefusedByName(t *testing.T) {
	name := filepath.Join(t.TempDir(), "f.npy")
	for fault, value := range map[string]float32{"is 4e+15 long": 1e15, "is all zeros": 0, "holds NaN or infinity": 1e30} {
		check(WriteNumPy(name, []string{"a.jpg", "b.jpg", "c.jpg"}, 16, func(i int) []float32 {
			return slices.Repeat([]float32{[]float32{1, value, 2}[i]}, 16)
		}))
		_, err := Open(name)
		wantError(t, err, "the row of b.jpg (line 2")
		wantError(t, err, fault)
	}
}

func TestRewritingTheFileChangesNoOpenTable(t *testing.T) {
	defer func(usual int) { mostHeldBytes = usual }(mostHeldBytes)
	for _, mostHeldBytes = range []int{0, 100} {
		name := filepath.Join(t.TempDir(), "f.npy")
		check(WriteNumPy(name, []string{"a.jpg"}, 2, func(int) []float32 { return []float32{3, 4} }))
		table := must(Open(name))
		check(os.Truncate(name, 0))
		if got := table.Row(0, 0); !slices.Equal(got, []float32{3, 4}) {
			t.Errorf("got %v", got)
		}
	}
}

func TestAKeptCopyFollowsItsFile(t *testing.T) {
	defer func(usual int) { mostHeldBytes = usual }(mostHeldBytes)
	mostHeldBytes = 0
	name, cache := filepath.Join(t.TempDir(), "f.npy"), filepath.Join(t.TempDir(), "cache")
	wantRow := func(want float32) (kept string) {
		t.Helper()
		if got := must(OpenWithCache(name, cache)).Row(0, 0); got[0] != want {
			t.Errorf("got %v, want %v", got, want)
		}
		return strings.Join(must(filepath.Glob(filepath.Join(cache, "*"))), " and ")
	}
	write := func(value float32) {
		check(WriteNumPy(name, []string{"a.jpg"}, 1, func(int) []float32 { return []float32{value} }))
		check(os.Chtimes(name, time.Time{}, time.Unix(int64(value), 0)))
	}
	write(3)
	first := wantRow(3)
	made := must(os.Stat(first))
	if again := wantRow(3); !os.SameFile(made, must(os.Stat(again))) {
		t.Error("the file was copied again")
	}
	write(4)
	for _, damaged := range [][]byte{nil, simd.Bytes([]float32{float32(math.NaN())})} {
		kept := wantRow(4)
		check(os.Remove(kept))
		check(os.WriteFile(kept, damaged, 0o644))
	}
	wantRow(4)
}
