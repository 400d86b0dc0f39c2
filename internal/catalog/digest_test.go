package catalog

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"labeler/internal/features"
)

func TestPairedDigestsAreThoseOfEachAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bytes := rapid.Map(rapid.IntRange(0, 1000), func(n int) []byte { return slices.Repeat(photo(n), 2)[:n] })
		file, writes := bytes.Draw(t, "file"), rapid.SliceOfN(bytes, 0, 5).Draw(t, "writes")
		digest := newPairedDigest(file)
		for _, data := range writes {
			must(digest.Write(data))
		}
		if features.Hash(digest.Sum(nil)) != features.HashOf(slices.Concat(writes...)) || digest.fileHash() != features.HashOf(file) {
			t.Error("a digest differs")
		}
	})
}
