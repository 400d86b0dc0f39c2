package catalog

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"labeler/internal/foreground"
	"labeler/internal/foreground/foregroundtest"
	"labeler/internal/imagefile"
	"labeler/internal/imagefile/imagetest"
)

func TestAFramesForegroundIsTheSameWheneverItIsWorkedOut(t *testing.T) {
	p := newProject(t)
	p.writePhotos(20)
	for n := range 24 {
		frame := foregroundtest.Camera(1).Frame(n)
		if n == 5 {
			foregroundtest.AddAnimal(frame, n)
		}
		p.write(fmt.Sprintf("camera/%d.jpg", n), imagetest.JPEG(frame))
	}
	first := p.synced()
	want := map[string][]float32{}
	for path, id := range ids(first) {
		want[path] = slices.Clone(first.foregrounds.layer.Row(id, 0))
		if _, found := first.NovelRegion(id); found != (path == "camera/5.jpg") || (want[path] != nil) != (filepath.Dir(path) == "camera") {
			t.Errorf("%s has a clear region: %v, and %d values", path, found, len(want[path]))
		}
	}

	// A project from before there was such a view has the other features alone.
	check(os.RemoveAll(must(filepath.Glob(filepath.Join(p.options.CacheDir, "features", "*"+ForegroundShards+"*")))[0]))
	again := p.synced()
	for path, id := range ids(again) {
		if !slices.Equal(again.foregrounds.layer.Row(id, 0), want[path]) {
			t.Errorf("%s differs", path)
		}
	}

	stranger := foregroundtest.Camera(1).Frame(99)
	animal := foregroundtest.AddAnimal(stranger, 99)
	model := must(again.foregrounds.encoder(t.Context()))
	frame := must(foreground.Look(t.Context(), model, must(imagefile.Parse(imagetest.JPEG(stranger)))))
	views := must(again.ForegroundOf(t.Context(), model, frame))
	if found := foreground.RegionOf(views[len(views)-1].Values); !found.In(frame.Picture.Width, frame.Picture.Height).Overlaps(animal) {
		t.Errorf("in a photo from outside it found %v, not %v", found, animal)
	}
}

// openCounter counts the files that are opened.
type openCounter struct {
	imagefile.Source
	opened *atomic.Int64
}

func (s openCounter) Open(ctx context.Context, path string) (io.ReadCloser, imagefile.Stamp, error) {
	s.opened.Add(1)
	return s.Source.Open(ctx, path)
}

func TestAnOrdinaryFolderIsReadOnceUntilItsNamesChange(t *testing.T) {
	p := newProject(t)
	const photos = 20
	write := func(n, camera int) {
		p.write(fmt.Sprintf("%d.jpg", n), imagetest.JPEG(foregroundtest.Camera(camera).Frame(n)))
	}
	syncAndCount := func() (*Catalog, int64) {
		c, opened := p.open(), new(atomic.Int64)
		c.source = openCounter{c.source, opened}
		// Listed beforehand, so that no photo is read while the listing is still going.
		check(c.Scan(t.Context()))
		c.foregrounds.relist()
		check(c.Sync(t.Context(), nil, nil))
		return c, opened.Load()
	}
	for n := range photos {
		write(n, 10+n)
	}
	for _, want := range []int64{photos, 0} {
		if _, opened := syncAndCount(); opened != want {
			t.Errorf("%d files were opened, want %d", opened, want)
		}
	}
	for n := range photos {
		check(os.Remove(p.path(fmt.Sprintf("%d.jpg", n))))
		write(photos+n, 1)
	}
	if c, _ := syncAndCount(); c.foregrounds.layer.cache.Len() != photos {
		t.Errorf("%d frames of the camera that took their place have a foreground", c.foregrounds.layer.cache.Len())
	}
}
