package lookup

import (
	"math/rand/v2"
	"testing"
)

func TestATableAgreesWithAMap(t *testing.T) {
	// With few hashes, many keys share one. The last lands in the last slot, and so wraps round.
	for _, hashes := range []uint64{1, 7, 1 << 20} {
		random := rand.New(rand.NewPCG(hashes, 0))
		hashOf := func(key uint64) uint64 { return ^(key % hashes * 0x9e3779b97f4a7c15) }
		var table Table
		var keys []uint64
		want := map[uint64]int32{}
		for row := range int32(1500) {
			key := random.Uint64N(1000)
			hasKey := func(row int32) bool { return keys[row] == key }
			wantRow, wantFound := want[key]
			if got, found := table.Find(hashOf(key), hasKey); got != wantRow || found != wantFound {
				t.Fatalf("key %d: found row %d (%v), want %d (%v)", key, got, found, wantRow, wantFound)
			}
			keys = append(keys, key)
			want[key] = row
			if got, replaced := table.Put(hashOf(key), row, hasKey); got != wantRow || replaced != wantFound {
				t.Fatalf("key %d: replaced row %d (%v), want %d (%v)", key, got, replaced, wantRow, wantFound)
			}
		}
	}
}
