package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"labeler/internal/encoder/encodertest"
	"labeler/internal/imagefile/imagetest"
	"labeler/internal/question"
)

func TestALostCacheIsRebuiltForTheSameImages(t *testing.T) {
	p := newProject(t)
	p.writePhotos(5)
	first := p.synced()
	for _, damage := range []func() error{
		func() error {
			return os.Truncate(must(filepath.Glob(filepath.Join(p.options.CacheDir, "*/*/class.f32")))[0], 150)
		},
		func() error { return os.RemoveAll(p.options.CacheDir) },
	} {
		check(damage())
		if left := p.open().Features().Len(); left > 2 {
			t.Errorf("%d rows outlived the damage", left)
		}
		c := p.synced()
		for path, id := range ids(first) {
			if ids(c)[path] != id || classToken(c, id) == nil || !slices.Equal(classToken(c, id), classToken(first, id)) {
				t.Errorf("%s has another id or other features", path)
			}
		}
	}
}

func TestAnInterruptedRunResumes(t *testing.T) {
	p := newProject(t)
	p.writePhotos(5)
	check(p.open().Sync(t.Context(), nil, func(path string) bool { return path < "2" }))
	p.wantCounts(p.open(), Progress{Files: 5, Images: 5, Embedded: 2})
	c := p.synced()
	if p.wantCounts(c, Progress{Files: 5, Images: 5, Embedded: 5}); c.Progress().Done != 3 {
		t.Errorf("%d files were read, want the 3 left", c.Progress().Done)
	}
}

func TestEachModelAndPrecisionHasItsOwnFeatures(t *testing.T) {
	p := newProject(t)
	p.writePhotos(2)
	p.options.Precision = Float32
	exact := p.synced()
	if p.options.Precision = ""; !slices.Equal(classToken(p.open(), 1), classToken(exact, 1)) {
		t.Error("the float32 cache is not reused")
	}
	if p.options.Precision = Int8; p.open().Features().Len() != 0 {
		t.Error("float32 rows stand in for int8")
	}
	p.options.Model, p.options.Precision = encodertest.Tiny(t, 2), Float32
	if slices.Equal(classToken(p.synced(), 1), classToken(exact, 1)) {
		t.Error("another model gave the same features")
	}
}

func TestWantedImagesComeFirst(t *testing.T) {
	p := newProject(t)
	p.writePhotos(20)
	c := p.open()
	check(c.Scan(t.Context()))
	check(c.Identify(t.Context(), []string{"7.jpg", "absent.jpg"}))
	if c.Count() != 1 || c.Features().Len() != 0 || ids(c)["7.jpg"] != 1 || len(ids(c)) != 20 {
		t.Fatalf("after identifying one: %v", ids(c))
	}
	c.Want(1, 99)
	c.queue.add(0)
	if first, _ := c.queue.take(); c.file(first).path != "7.jpg" {
		t.Errorf("%s is first", c.file(first).path)
	}
}

func TestTwoProcessesShareTheWork(t *testing.T) {
	p := newProject(t)
	p.writePhotos(12)
	server := p.running()
	command := p.synced()
	p.settle(server)
	if !maps.Equal(ids(server), ids(command)) || server.Count() != 12 || server.cache.Len() != 12 {
		t.Errorf("%v and %v; %d rows", ids(server), ids(command), server.cache.Len())
	}
	for _, c := range []*Catalog{server, command} {
		p.wantCounts(c, Progress{Files: 12, Images: 12, Embedded: 12})
	}
	p.write("late.jpg", photo(50))
	check(errors.Join(command.Scan(t.Context()), command.Identify(t.Context(), []string{"late.jpg"})))
	p.await(server, func(progress Progress) bool { return progress.Embedded == 13 })
}

func TestFeaturesFromElsewhere(t *testing.T) {
	p := newProject(t)
	p.writePhotos(3)
	// Its tables are damaged, which only decoding shows.
	garbled := photo(9)
	clear(garbled[bytes.Index(garbled, []byte{0xff, 0xc4})+5:][:16])
	p.write("garbled.jpg", imagetest.WithExif(garbled, 6, time.Now()))
	p.useFeatures("absent.jpg", "2.jpg", "0.jpg", "garbled.jpg")
	c := p.synced()
	if got := classToken(c, ids(c)["0.jpg"]); !slices.Equal(got, []float32{2, 1}) {
		t.Errorf("got %v", got)
	}
	if _, _, err := c.Render(t.Context(), ids(c)["garbled.jpg"], Screen); question.CodeOf(err) != question.NotFound {
		t.Errorf("rendering gave %v", err)
	}
	p.wantProblems(c, "no_features 1.jpg", "unreadable garbled.jpg")

	check(os.Rename(p.path("0.jpg"), p.path("moved.jpg")))
	p.synced()
	p.options = Options{CacheDir: p.options.CacheDir}
	if c := p.open(); !slices.Equal(classToken(c, ids(c)["moved.jpg"]), []float32{2, 1}) {
		t.Error("a moved file lost its features, or the project forgot where they are")
	}
}

func TestAnEmptyPoolSaysWhy(t *testing.T) {
	p := newProject(t)
	wantError := func(err error, text string) {
		t.Helper()
		if !strings.Contains(fmt.Sprint(err), text) {
			t.Errorf("got %v, want %q", err, text)
		}
	}
	wantError(p.open().Sync(t.Context(), nil, nil), "no readable image")
	p.writePhotos(1)
	check(os.Remove(filepath.Join(p.options.Model, "config.json")))
	wantError(p.open().Run(t.Context()), "cannot load the model")
	p.useFeatures("photos/0.jpg")
	wantError(p.open().Sync(t.Context(), nil, nil), "features for none")
}

func TestDrawsAreUniform(t *testing.T) {
	var tenths [10]int
	for i := range 10_000 {
		tenths[int(10*draw(1, fmt.Sprint(i, ".jpg")))]++
	}
	if slices.Min(tenths[:]) < 900 || slices.Max(tenths[:]) > 1100 || draw(1, "a") == draw(2, "a") {
		t.Errorf("got %v", tenths)
	}
}

func TestFeaturesThatRotWhileInUseAreMadeAgain(t *testing.T) {
	p := newProject(t)
	p.writePhotos(4)
	c := p.synced()
	want := map[question.ImageID][]float32{}
	for _, id := range ids(c) {
		want[id] = classToken(c, id)
	}
	class := must(filepath.Glob(filepath.Join(p.options.CacheDir, "*/*/class.f32")))[0]
	for name, damage := range map[string]func() error{
		"zeroed":    func() error { return os.WriteFile(class, make([]byte, must(os.Stat(class)).Size()), 0o644) },
		"cut short": func() error { return os.Truncate(class, 7) },
		"deleted, and filled by another process": func() error {
			defer p.synced()
			return os.RemoveAll(p.options.CacheDir)
		},
	} {
		check(damage())
		p.write(name+".jpg", photo(len(name)+10))
		check(c.Sync(t.Context(), nil, nil))
		for id, values := range want {
			if !slices.Equal(classToken(c, id), values) || c.Unmended() != nil {
				t.Errorf("%s: image %d has other features (%v)", name, id, c.Unmended())
			}
		}
	}
}

func TestFeaturesThatCannotBeMadeAgainAreReported(t *testing.T) {
	p := newProject(t)
	p.writePhotos(1)
	c := p.synced()
	check(os.Truncate(must(filepath.Glob(filepath.Join(p.options.CacheDir, "*/*/class.f32")))[0], 0))
	check(os.RemoveAll(p.options.Model))
	if classToken(c, 1); c.Unmended() == nil || !strings.Contains(c.Progress().Trouble, "0.jpg are damaged") {
		t.Errorf("got %+v", c.Progress())
	}
}
