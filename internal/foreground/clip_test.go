package foreground

import (
	"image"
	"image/draw"
	"slices"
	"testing"

	"labeler/internal/foreground/foregroundtest"
)

func TestTheLiveliestFrameHasTheAnimalDespiteLightAndAClock(t *testing.T) {
	for camera, visit := range [][]int{{3}, {15}, {6, 7, 8, 9, 10}} {
		var frames []*image.NRGBA
		for n := range 16 {
			scene := foregroundtest.Camera(camera).Frame(n)
			if slices.Contains(visit, n) {
				// It stays in one place.
				foregroundtest.AddAnimal(scene, camera)
			}
			frames = append(frames, image.NewNRGBA(scene.Rect))
			draw.Draw(frames[n], scene.Rect, scene, image.Point{}, draw.Src)
		}
		got, err := Liveliest(t.Context(), frames)
		if n := slices.Index(frames, got); err != nil || !slices.Contains(visit, n) {
			t.Errorf("got frame %d and %v, want one of %v", n, err, visit)
		}
	}
}

func TestAClipTooSmallToCompareGivesItsFirstFrame(t *testing.T) {
	tiny := image.NewNRGBA(image.Rect(0, 0, 4, 4))
	large := image.NewNRGBA(image.Rect(0, 0, 64, 64))
	for _, frames := range [][]*image.NRGBA{{large}, {tiny, tiny, tiny, tiny}} {
		if got, err := Liveliest(t.Context(), frames); got != frames[0] || err != nil {
			t.Errorf("%d frames gave another, or %v", len(frames), err)
		}
	}
}
