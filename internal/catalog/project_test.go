package catalog

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"labeler/internal/db"
	"labeler/internal/encoder/encodertest"
	"labeler/internal/features"
	"labeler/internal/imagefile/imagetest"
	"labeler/internal/question"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// project is a folder of images beside a project directory.
type project struct {
	testing.TB
	root    string
	options Options
	clock   time.Time
}

func newProject(t testing.TB) *project {
	p := &project{TB: t, root: t.TempDir(), clock: time.Now()}
	p.options = Options{Images: p.path(""), CacheDir: filepath.Join(p.root, "project", "cache"), Model: encodertest.Tiny(t, 1)}
	check(os.MkdirAll(p.options.Images, 0o755))
	check(os.MkdirAll(p.options.CacheDir, 0o755))
	return p
}

func (p *project) path(name string) string { return filepath.Join(p.root, "photos", name) }

func photo(seed int) []byte { return imagetest.JPEG(imagetest.Scene(24, 16, uint64(seed))) }

func (p *project) write(name string, data []byte) {
	check(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	check(os.WriteFile(p.path(name), data, 0o644))
	p.clock = p.clock.Add(time.Second)
	check(os.Chtimes(p.path(name), p.clock, p.clock))
}

// writePhotos writes 0.jpg, 1.jpg and so on.
func (p *project) writePhotos(n int) {
	for i := range n {
		p.write(fmt.Sprint(i, ".jpg"), photo(i))
	}
}

// useFeatures replaces the model with a row {i, 1} for the i-th path.
func (p *project) useFeatures(paths ...string) {
	p.options.Model, p.options.Features = "", filepath.Join(p.root, "f.npy")
	check(features.WriteNumPy(p.options.Features, paths, 2, func(i int) []float32 { return []float32{float32(i), 1} }))
}

// open stands for starting a process.
func (p *project) open() *Catalog {
	database := must(db.Open(p.Context(), filepath.Join(filepath.Dir(p.options.CacheDir), db.FileName)))
	p.Cleanup(func() { database.Close() })
	return must(Open(p.Context(), database, p.options))
}

func (p *project) synced() *Catalog {
	c := p.open()
	check(c.Sync(p.Context(), nil, nil))
	return c
}

func (p *project) running() *Catalog {
	c := p.open()
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- c.Run(ctx) }()
	p.Cleanup(func() {
		stop()
		check(<-done)
	})
	return c
}

func (p *project) await(c *Catalog, ready func(Progress) bool) {
	p.Helper()
	for deadline := time.After(time.Minute); !ready(c.Progress()); {
		select {
		case <-c.Changed():
		case <-deadline:
			p.Fatalf("still %+v", c.Progress())
		}
	}
}

func (p *project) settle(c *Catalog) {
	p.Helper()
	p.await(c, func(progress Progress) bool { return !progress.Busy })
}

func ids(c *Catalog) map[string]question.ImageID {
	byPath := map[string]question.ImageID{}
	for file := range c.Files() {
		byPath[file.Path] = file.Image
	}
	return byPath
}

func classToken(c *Catalog, id question.ImageID) []float32 {
	pool := c.Features()
	if row, ok := pool.Row(id); ok && pool.Image(row) == id {
		return pool.Views()[0].Row(row)
	}
	return nil
}

func (p *project) wantProblems(c *Catalog, want ...string) {
	p.Helper()
	var got []string
	for _, problem := range c.Problems() {
		got = append(got, fmt.Sprint(problem.Kind, " ", problem.Path))
	}
	if !slices.Equal(got, want) {
		p.Errorf("the problems are %q, want %q", got, want)
	}
}

func (p *project) wantCounts(c *Catalog, want Progress) {
	p.Helper()
	if got := counts(c); got != want {
		p.Errorf("got %+v, want %+v", got, want)
	}
}

func counts(c *Catalog) Progress {
	p := c.Progress()
	return Progress{Files: p.Files, Images: p.Images, Embedded: p.Embedded, Unreadable: p.Unreadable, Missing: p.Missing}
}
