package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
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
