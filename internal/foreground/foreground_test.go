package foreground

import (
	"context"
	"fmt"
	"image"
	"io/fs"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"labeler/internal/encoder"
	"labeler/internal/encoder/encodertest"
	"labeler/internal/foreground/foregroundtest"
	"labeler/internal/imagefile"
)

type photos map[string]*image.RGBA

func (all photos) read(_ context.Context, path string) (*imagefile.Picture, error) {
	if all[path] == nil {
		return nil, fs.ErrNotExist
	}
	return imagefile.FromPixels((*image.NRGBA)(all[path])), nil
}

func (all photos) cameras() *Cameras {
	var listing Listing
	for path := range all {
		listing.Add(path)
	}
	return NewCameras(&listing, all.read)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestASmallAnimalIsFoundThoughTheCameraWasMovedAndItsClockRuns(t *testing.T) {
	model := must(encoder.Load(encodertest.Tiny(t, 1), encoder.Float32))
	all, animals := photos{}, map[string]image.Rectangle{}
	for n := range 40 {
		path := fmt.Sprintf("site/%03d.jpg", n)
		all[path] = foregroundtest.Camera(n / 20).Frame(n)
		if n%3 == 0 {
			animals[path] = foregroundtest.AddAnimal(all[path], n)
		}
	}
	cameras := all.cameras()
	for path := range all {
		frame := must(Look(t.Context(), model, must(all.read(t.Context(), path))))
		views := encoder.Embedding{Views: must(cameras.Describe(t.Context(), model, path, frame))}
		region := RegionOf(views.View(RegionView))
		found := region.In(frame.Picture.Width, frame.Picture.Height)
		animal, present := animals[path]
		if region.Clear != present || (present && (!found.Overlaps(animal) || found.Dx() > 80)) {
			t.Errorf("%s: found %v, clear %v; the animal is at %v", path, found, region.Clear, animal)
		}
		if lookedCloser := slices.Max(views.View(CloseUpView)) > 0; lookedCloser != present {
			t.Errorf("%s: a second look: %v", path, lookedCloser)
		}
	}
}

func TestOnlyFoldersOfOneSceneAreFixed(t *testing.T) {
	all := photos{}
	for n := range 20 {
		all[fmt.Sprintf("fixed/%d.jpg", n)] = foregroundtest.Camera(1).Frame(n)
		all[fmt.Sprintf("by-day/%d/%d.jpg", n/2, n)] = foregroundtest.Camera(2).Frame(n)
		all[fmt.Sprintf("handheld/%d.jpg", n)] = foregroundtest.Camera(10 + n).Frame(n)
		all[fmt.Sprintf("blank/%d.jpg", n)] = image.NewRGBA(image.Rect(0, 0, 8, 8))
	}
	all["alone.jpg"] = foregroundtest.Camera(1).Frame(0)
	cameras := all.cameras()
	for path, want := range map[string]bool{
		"fixed/3.jpg": true, "by-day/1/3.jpg": true, "handheld/3.jpg": false, "blank/3.jpg": false, "alone.jpg": false, "new/1.jpg": false,
	} {
		if got := must(cameras.Fixed(t.Context(), path)); got != want {
			t.Errorf("%s is of a fixed camera: %v", path, got)
		}
	}
}

func TestPhotosAreUnrelatedOnlyIfNoTwoShareAScene(t *testing.T) {
	miniature := func(camera, n int) Miniature {
		return miniatureOf(t.Context(), imagefile.FromPixels((*image.NRGBA)(foregroundtest.Camera(camera).Frame(n))), "")
	}
	var photos []Miniature
	for n := range ProbeFrames {
		photos = append(photos, miniature(10+n, n))
	}
	if !Unrelated(photos) || Unrelated(photos[1:]) {
		t.Errorf("enough photos are unrelated: %v; too few: %v", Unrelated(photos), Unrelated(photos[1:]))
	}
	if photos[1] = miniature(10, 1); Unrelated(photos) {
		t.Error("two frames of one camera went unnoticed")
	}
}

func TestTheSampleDoesNotDependOnTheOrderOfListing(t *testing.T) {
	var paths []string
	for n := range 5 * keptPaths {
		paths = append(paths, fmt.Sprintf("a/%d/%05d.jpg", n%2*n%700, n))
	}
	var samples []map[string]*folderList
	for seed := range uint64(2) {
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
		var listing Listing
		for _, path := range paths {
			listing.Add(path)
		}
		samples = append(samples, listing.gather())
	}
	if !reflect.DeepEqual(samples[0], samples[1]) {
		t.Error("the samples differ")
	}
	if names := slices.Sorted(maps.Keys(samples[0])); !slices.Equal(names, []string{"a", "a/0"}) || len(samples[0]["a"].files) != keptPaths {
		t.Errorf("the folders are %q", names)
	}
}

func TestHighestAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float32Range(0, 1), 1, 20).Draw(t, "values")
		rank := rapid.IntRange(1, len(values)).Draw(t, "rank")
		if want := slices.Sorted(slices.Values(values))[len(values)-rank]; highest(values, rank) != want {
			t.Errorf("want %v", want)
		}
	})
}
