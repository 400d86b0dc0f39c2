package catalog

import (
	"flag"
	"fmt"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"labeler/internal/db"
	"labeler/internal/features"
	"labeler/internal/imagefile/imagetest"
	"labeler/internal/question"
)

var benchFiles = flag.Int("files", 20_000, "files in the catalog's benchmarks")

func benchPaths() []string {
	paths := make([]string, *benchFiles)
	for i := range paths {
		paths[i] = fmt.Sprintf("site-%03d/IMG_%07d.jpg", i%100, i)
	}
	return paths
}

// BenchmarkNewProject times a first start on tiny files with features from elsewhere, and a rescan.
func BenchmarkNewProject(b *testing.B) {
	p, paths, base := newProject(b), benchPaths(), photo(1)
	for i, path := range paths {
		p.write(path, imagetest.WithExif(base, 1, time.Unix(int64(i), 0)))
	}
	p.useFeatures(paths...)
	start := time.Now()
	c := p.running()
	p.await(c, func(progress Progress) bool { return progress.Embedded > 0 })
	first := time.Since(start)
	p.settle(c)
	all := time.Since(start)
	for b.Loop() {
		c.Rescan()
		p.settle(c)
	}
	b.ReportMetric(first.Seconds(), "s-to-first-image")
	b.ReportMetric(float64(len(paths))/all.Seconds(), "files/s")
	p.wantCounts(c, Progress{Files: len(paths), Images: len(paths), Embedded: len(paths)})
}

// BenchmarkRestart times Open on a project whose files are all known, with 384 features each.
func BenchmarkRestart(b *testing.B) {
	p, paths, row := newProject(b), benchPaths(), make([]float32, 384)
	row[0] = 1
	p.useFeatures("")
	check(features.WriteNumPy(p.options.Features, paths, len(row), func(int) []float32 { return row }))
	var known db.Sightings
	for i, path := range paths {
		id := question.ImageID(i + 1)
		known.Images = append(known.Images, db.ImageRow{ID: id, Hash: features.HashOf([]byte(path)), Picture: features.HashOf([]byte(path)), Width: 4000, Height: 3000, CapturedAt: 1.7e12, Draw: 0.5})
		known.Files = append(known.Files, db.FileRow{ID: int64(id), Path: path, Size: 4e6, Modified: 1.7e18, Image: id})
	}
	database := must(db.Open(b.Context(), filepath.Join(p.root, db.FileName)))
	defer database.Close()
	check(database.AddSightings(b.Context(), known, nil))
	var c *Catalog
	for b.Loop() {
		c = must(Open(b.Context(), database, p.options))
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapAlloc)/1e6, "MB-heap")
	if c.Features().Len() != *benchFiles {
		b.Errorf("%d rows", c.Features().Len())
	}
}
