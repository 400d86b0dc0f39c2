package features

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"labeler/internal/simd"
)

// overwrite changes a file in place, as a failing disk does.
func overwrite(path string, offset int64, with []byte) {
	file := must(os.OpenFile(path, os.O_WRONLY, 0))
	must(file.WriteAt(with, offset))
	check(file.Close())
}

// mending makes the first n images again on demand, and counts how often.
func mending(table Mendable, n int) *int {
	mended := new(int)
	table.Mend(func(hash Hash, _ Origin) []Vector {
		*mended++
		for i := range n {
			if hashFor(i) == hash {
				return viewsFor(i)
			}
		}
		return nil
	})
	return mended
}

func TestDamagedValuesAreNeverUsed(t *testing.T) {
	const rowBytes = 12
	for name, with := range map[string][]byte{
		"zeros": make([]byte, rowBytes), "NaN": simd.Bytes([]float32{float32(math.NaN())}), "1e15": simd.Bytes([]float32{1e15}),
	} {
		for _, format1 := range []bool{false, true} {
			dir := t.TempDir()
			fill(must(OpenCache(dir, origin)), 0, 10)
			if format1 {
				check(os.Remove(filepath.Join(dir, checksumsName)))
			}
			open := must(OpenCache(dir, origin))
			mended := mending(open, 10)
			overwrite(filepath.Join(dir, "class.f32"), 3*rowBytes, with)
			if got := held(t, must(OpenCache(dir, origin)), 10); got != 9 {
				t.Errorf("%s: %d rows on opening", name, got)
			}
			if held(t, open, 10) != 10 || *mended != 1 || held(t, must(OpenCache(dir, origin)), 10) != 10 {
				t.Errorf("%s: %d rows were mended, or not stored", name, *mended)
			}
		}
	}
}

func TestASampleFindsThatALargeCacheWasZeroed(t *testing.T) {
	dir := t.TempDir()
	fill(must(OpenCache(dir, origin)), 0, 2*sampledRows)
	overwrite(filepath.Join(dir, "pixels.f32"), 4*100, make([]byte, 4*sampledRows))
	if got := held(t, must(OpenCache(dir, origin)), 2*sampledRows); got != sampledRows {
		t.Errorf("%d rows", got)
	}
}

func TestADamagedShardIsNamedOrMendedInMemory(t *testing.T) {
	root := t.TempDir()
	dir := Shard{0, 1}.Dir(root)
	fill(must(OpenCache(dir, origin)), 0, 5)
	table := must(Open(root))
	mended := mending(table.(Mendable), 5)
	overwrite(filepath.Join(dir, "class.f32"), 12, []byte{1})
	if first, again := held(t, table, 5), held(t, table, 5); first != 5 || again != 5 || *mended != 1 {
		t.Errorf("%d rows were mended", *mended)
	}
	_, err := Open(root)
	wantError(t, err, "damaged")
	fill(must(OpenCacheThoroughly(dir, origin)), 0, 5)
	if got := held(t, must(Open(root)), 5); got != 5 {
		t.Errorf("%d rows after running the shard again", got)
	}
}

func TestRowsSpillIntoMemoryIfTheDirectoryCannotBeWritten(t *testing.T) {
	blocked := filepath.Join(t.TempDir(), "file")
	check(os.WriteFile(blocked, nil, 0o644))
	c := must(OpenCache(filepath.Join(blocked, "cache"), origin))
	if _, err := c.Write(); err == nil {
		t.Error("no error")
	}
	c.Spill()
	if fill(c, 0, 3); held(t, c, 3) != 3 {
		t.Error("rows are lost")
	}
}

// Two processes take turns to write while the files are attacked, and neither may ever read a wrong value.
func TestNoHistoryOfDamageGivesAWrongRow(t *testing.T) {
	const images = 40
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 0))
		dir := t.TempDir()
		caches := []*Cache{must(OpenCache(dir, origin)), must(OpenCache(dir, origin))}
		damage := func() {
			files := must(filepath.Glob(filepath.Join(dir, "*.*")))
			if len(files) == 0 {
				return
			}
			switch file := files[random.IntN(len(files))]; random.IntN(6) {
			case 0:
				check(os.RemoveAll(dir))
			case 1:
				check(os.Remove(file))
			case 2:
				check(os.Truncate(file, random.Int64N(100)))
			case 3:
				// Without its checksums a cache cannot tell every change, so these leave none looking sound.
				overwrite(file, 12*random.Int64N(10), bytes.Repeat([]byte{0xff}, 48))
			}
		}
		for _, c := range caches {
			mending(c, images)
		}
		for range 12 {
			c := caches[random.IntN(2)]
			w := must(c.Write())
			added := random.Perm(images)[:6]
			for _, i := range added[:3] {
				check(w.Append(hashFor(i), viewsFor(i)))
			}
			damage()
			for _, i := range added[3:] {
				check(w.Append(hashFor(i), viewsFor(i)))
			}
			check(errors.Join(w.Commit(), w.Close()))
			damage()
			for _, c := range slices.Concat(caches, []*Cache{must(OpenCache(dir, origin))}) {
				held(t, c, images)
			}
		}
	}
}
