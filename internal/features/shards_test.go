package features

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestShardsCountFromZeroOrOne(t *testing.T) {
	for _, first := range []int{0, 1} {
		holders := map[string]int{}
		for i := first; i < first+3; i++ {
			var s Shard
			check(s.UnmarshalText(fmt.Appendf(nil, "%d/3", i)))
			for n := range 50 {
				if path := fmt.Sprint("site/", n, ".jpg"); s.Holds(path) {
					holders[path]++
				}
			}
		}
		for n := range 50 {
			if got := holders[fmt.Sprint("site/", n, ".jpg")]; got != 1 {
				t.Errorf("counting from %d, file %d is in %d shards", first, n, got)
			}
		}
	}
	for _, bad := range []string{"", "3", "4/3", "-1/3", "0/0", "a/b", "1/99999"} {
		wantError(t, new(Shard).UnmarshalText([]byte(bad)), "is not a shard")
	}
}

func TestNumberedFilesSpreadEvenly(t *testing.T) {
	const files, count = 4000, 4
	for index := range count {
		held := 0
		for n := range files {
			if (Shard{index, count}).Holds(fmt.Sprintf("%04d.jpg", n)) {
				held++
			}
		}
		if held < 900 || held > 1100 {
			t.Errorf("shard %d holds %d of %d", index, held, files)
		}
	}
}

func TestShardsAreJoinedOnlyWhenAllAreWhole(t *testing.T) {
	root := t.TempDir()
	piece := func(index int, o Origin) *Cache { return must(OpenCache(Shard{index, 4}.Dir(root), o)) }
	refused := func(text string) {
		t.Helper()
		_, err := Open(root)
		wantError(t, err, text)
	}
	refused("holds no shards")
	fill(piece(0, origin), 0, 0)
	fill(piece(1, origin), 0, 5)
	w := must(piece(3, origin).Write())
	appendRange(w, 4, 7)
	check(w.Close())
	refused("shard 2/4 is missing, shard 3/4 is unfinished")
	fill(piece(3, origin), 4, 9)
	fill(piece(2, Origin{"model", "int8"}), 9, 12)
	refused("different models or precisions")
	fill(piece(2, origin), 9, 12)
	if table := must(Open(root)); held(t, table, 12) != 12 || len(table.Shapes()) != 2 {
		t.Errorf("%d rows, views %v", held(t, table, 12), table.Shapes())
	}
	check(os.Truncate(filepath.Join(Shard{1, 4}.Dir(root), "class.f32"), 12))
	refused("shard 1/4 is unfinished")
	fill(must(OpenCache(Shard{0, 2}.Dir(root), origin)), 0, 1)
	refused("mixes a run")
}
