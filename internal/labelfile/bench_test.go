package labelfile

import (
	"bytes"
	"fmt"
	"testing"

	"labeler/internal/expect"
	"labeler/internal/question"
)

func BenchmarkReadAndLocate(b *testing.B) {
	const rows = 100_000
	var paths []string
	table := bytes.NewBufferString("file_name,species,age,annotator,labelled_at\n")
	for i := range rows {
		paths = append(paths, fmt.Sprintf("site%d/%06d.jpg", i%50, i))
		fmt.Fprintf(table, "%s,class %d,%d.5,annotator-%d,2026-01-01T10:00:00Z\n", paths[i], i%40, i%60, i%5)
	}
	folder := wholePhotos{folderOf(paths...)}
	for b.Loop() {
		if labels, _, err := expect.Must(Parse(table.Bytes(), ReadOptions{}))(b).Locate(b.Context(), folder); err != nil || len(labels) != rows {
			b.Fatal(len(labels), err)
		}
	}
}

// wholePhotos spares the search for parts.
type wholePhotos struct{ *memoryFolder }

func (wholePhotos) Parts(question.ImageID) []question.Image { return nil }
