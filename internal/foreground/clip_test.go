package foreground

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"

	"labeler/internal/foreground/foregroundtest"
)

func clipOf(camera int, visit []int) (frames []*image.NRGBA) {
	for n := range 16 {
		scene := foregroundtest.Camera(camera).Frame(n)
		if slices.Contains(visit, n) {
			// It stays in one place.
			foregroundtest.AddAnimal(scene, camera)
		}
		frames = append(frames, image.NewNRGBA(scene.Rect))
		draw.Draw(frames[n], scene.Rect, scene, image.Point{}, draw.Src)
	}
	return frames
}

func TestTheLiveliestFrameHasTheAnimalDespiteLightAndAClock(t *testing.T) {
	for camera, visit := range [][]int{{3}, {15}, {6, 7, 8, 9, 10}} {
		frames := clipOf(camera, visit)
		got, err := Liveliest(t.Context(), frames)
		if n := slices.Index(frames, got); err != nil || !slices.Contains(visit, n) {
			t.Errorf("got frame %d and %v, want one of %v", n, err, visit)
		}
	}
}

func TestATitleCardIsNotTheLiveliestFrame(t *testing.T) {
	frames := clipOf(0, nil)
	card := frames[0]
	draw.Draw(card, card.Rect, image.NewUniform(color.NRGBA{A: 220}), image.Point{}, draw.Over)
	for x := 0; x < card.Rect.Dx()/2; x += 6 {
		stroke := image.Rect(x, 0, x+3, 40).Add(card.Rect.Max.Div(4))
		draw.Draw(card, stroke, image.NewUniform(color.NRGBA{R: 255, A: 255}), image.Point{}, draw.Src)
	}
	if got, err := Liveliest(t.Context(), frames); got == card || err != nil {
		t.Errorf("got frame %d and %v", slices.Index(frames, got), err)
	}
}

func TestAnAnimalThatLeavesAtOnceIsFound(t *testing.T) {
	frames := clipOf(0, []int{0})
	// The made-up light changes from frame to frame, far more than a clip's does.
	scene := foregroundtest.Camera(0).Frame(0)
	draw.Draw(frames[1], scene.Rect, scene, image.Point{}, draw.Src)
	if got, err := Liveliest(t.Context(), frames); got != frames[0] || err != nil {
		t.Errorf("got frame %d and %v, want 0", slices.Index(frames, got), err)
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
