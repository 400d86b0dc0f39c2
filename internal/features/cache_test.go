package features

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var origin = Origin{"model", "float32"}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func hashFor(i int) Hash { return HashOf(fmt.Append(nil, i)) }

func viewsFor(i int) []Vector {
	return []Vector{{Name: ClassView, Values: []float32{float32(i), 1, 2}}, {Name: PixelsView, Values: []float32{float32(-i - 1)}}}
}

func appendRange(w *Writer, from, to int) {
	for i := from; i < to; i++ {
		check(w.Append(hashFor(i), viewsFor(i)))
	}
}

func fill(c *Cache, from, to int) {
	w := must(c.Write())
	appendRange(w, from, to)
	check(errors.Join(w.Finish(), w.Close()))
}

// held returns how many of the first n images a table has, and fails if any has wrong values.
func held(t *testing.T, table Table, n int) (count int) {
	t.Helper()
	for i := range n {
		if row, ok := table.Find(hashFor(i), ""); ok {
			count++
			for view, want := range viewsFor(i) {
				if got := table.Row(view, row); !slices.Equal(got, want.Values) {
					t.Fatalf("image %d, view %d: got %v, want %v", i, view, got, want.Values)
				}
			}
		}
	}
	return count
}

func TestRowsSurviveReopeningAtAnyLength(t *testing.T) {
	dir, from := t.TempDir(), 0
	for _, to := range []int{1, 2, sampledRows, sampledRows + 5} {
		c := must(OpenCache(dir, origin))
		fill(c, max(from-1, 0), to)
		if live, reopened := held(t, c, to), held(t, must(OpenCache(dir, origin)), to); live != to || reopened != to || c.Len() != to {
			t.Fatalf("of %d rows, %d are there, and %d after reopening", to, live, reopened)
		}
		from = to
	}
}

func TestDamageLosesRowsButNeverMixesThemUp(t *testing.T) {
	cut := func(name string, size int64) func(string) error {
		return func(dir string) error { return os.Truncate(filepath.Join(dir, name), size) }
	}
	for name, c := range map[string]struct {
		damage func(dir string) error
		left   int
	}{
		"a view cut short":    {cut("class.f32", 4*12+5), 4},
		"the index cut short": {cut(indexName, 7*16+3), 7},
		"the manifest cut":    {cut(manifestName, 9), 0},
		"a view deleted":      {func(dir string) error { return os.Remove(filepath.Join(dir, "pixels.f32")) }, 0},
		"all deleted":         {os.RemoveAll, 0},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			fill(must(OpenCache(dir, origin)), 0, 10)
			check(c.damage(dir))
			damaged := must(OpenCache(dir, origin))
			if got := held(t, damaged, 10); got != c.left {
				t.Errorf("%d rows are left, want %d", got, c.left)
			}
			// Other images take the lost rows' places, and the process dies before it commits them.
			w := must(damaged.Write())
			appendRange(w, 10, 30)
			if got := held(t, must(OpenCache(dir, origin)), 30); got != c.left {
				t.Errorf("%d rows show before the commit, want %d", got, c.left)
			}
			appendRange(w, 0, 10)
			check(w.Close())
			if got := held(t, must(OpenCache(dir, origin)), 30); got != 30 {
				t.Errorf("%d rows after rebuilding", got)
			}
		})
	}
}

func TestACacheDeletedWhileOpenIsWrittenAgain(t *testing.T) {
	dir := t.TempDir()
	c := must(OpenCache(dir, origin))
	fill(c, 0, 9)
	check(os.RemoveAll(dir))
	fill(c, 9, 20)
	if got := held(t, must(OpenCache(dir, origin)), 20); got != 20 {
		t.Errorf("%d rows", got)
	}
}

func TestOneWriterAtATimeAndReadersFollow(t *testing.T) {
	dir := t.TempDir()
	first, second := must(OpenCache(dir, origin)), must(OpenCache(dir, origin))
	w := must(first.Write())
	if _, err := second.Write(); !errors.Is(err, ErrBusy) {
		t.Errorf("a second writer got %v", err)
	}
	appendRange(w, 0, 3)
	check(errors.Join(w.Commit(), second.Reload()))
	appendRange(w, 3, 5)
	if got := held(t, second, 5); got != 3 {
		t.Errorf("the reader has %d rows, want the 3 committed", got)
	}
	check(w.Close())
	fill(second, 5, 8)
	if got := held(t, must(OpenCache(dir, origin)), 8); got != 8 {
		t.Errorf("%d rows after both wrote", got)
	}
}

func TestAnotherModelsRowsAreNotUsed(t *testing.T) {
	dir := t.TempDir()
	fill(must(OpenCache(dir, origin)), 0, 3)
	other := must(OpenCache(dir, Origin{"other", "float32"}))
	fill(other, 3, 4)
	if got := held(t, must(OpenCache(dir, other.Origin())), 4); got != 1 {
		t.Errorf("%d rows", got)
	}
}

// BenchmarkRow times the reading and checking of one view of DINOv2's width.
func BenchmarkRow(b *testing.B) {
	const rows = 10_000
	c := must(OpenCache(b.TempDir(), origin))
	w := must(c.Write())
	for i := range rows {
		check(w.Append(hashFor(i), []Vector{{Name: ClassView, Values: slices.Repeat([]float32{1}, 384)}}))
	}
	check(w.Close())
	for i := 0; b.Loop(); i++ {
		c.Row(0, i%rows)
	}
}
