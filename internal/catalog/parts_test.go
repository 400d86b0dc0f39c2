package catalog

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

func TestPartsAreItemsOfTheirOwn(t *testing.T) {
	p := newProject(t)
	p.writePhotos(1)
	c := p.synced()
	other := p.open()
	photoToken := classToken(c, 1)
	check(c.changeBoxes(t.Context(), func(stored *storedBoxes) error {
		stored.On = true
		return nil
	}))
	var boxes []question.Part
	for i := range 2*partsAtOnce + 1 {
		boxes = append(boxes, question.Part{Box: image.Rect(i%10, i/10, 20, 12)})
	}
	added := must(c.AddParts(t.Context(), 1, boxes...))
	if again := must(c.AddParts(t.Context(), 1, boxes[3])); again[0] != added[3] || c.Count() != 1+len(boxes) {
		t.Fatalf("got %v, then %v", added, again)
	}
	check(other.Sync(t.Context(), nil, nil))
	check(os.Rename(p.path("0.jpg"), p.path("moved.jpg")))
	c = p.synced()
	for i, id := range added {
		item, _ := c.Image(id)
		want := imagefile.Crop(must(c.Open(t.Context(), 1)), boxes[i].Box)
		if item.Name() != fmt.Sprintf("moved.jpg#box=%d,%d,%d,%d", i%10, i/10, want.Width, want.Height) || item.Width != want.Width || item.Missing {
			t.Errorf("got %+v", item)
		}
		if !bytes.Equal(must(c.Open(t.Context(), id)).Pix, must(want.Decode(t.Context())).Pix) {
			t.Errorf("%s has other pixels", item.Name())
		}
		if got := classToken(c, id); got == nil || slices.Equal(got, photoToken) {
			t.Errorf("%s has the features %v", item.Name(), got)
		}
	}
	p.write("moved.jpg", photo(5))
	c = p.synced()
	if p.wantProblems(c, "changed moved.jpg"); len(c.Missing()) != len(boxes) {
		t.Errorf("%v are missing", c.Missing())
	}
}

func TestALayerIsFilledOnceAndKept(t *testing.T) {
	p := newProject(t)
	p.writePhotos(4)
	c := p.synced()
	var embedded atomic.Int32
	open := func() *Layer {
		return must(c.openLayer("second", features.Origin{Model: "second"}, func(_ context.Context, item question.Image, picture *imagefile.Picture) ([]features.Vector, error) {
			embedded.Add(1)
			return []features.Vector{{Name: "size", Values: []float32{float32(item.ID), float32(picture.Width)}}}, nil
		}))
	}
	gone := ids(c)["0.jpg"]
	check(os.Remove(p.path("0.jpg")))
	all := []question.ImageID{1, 2, 3, 4}
	check(open().Fill(t.Context(), all))
	layer := open()
	check(layer.Fill(t.Context(), all))
	for _, id := range all {
		if got := layer.Row(id, 0); (id == gone) != (got == nil) || (got != nil && !slices.Equal(got, []float32{float32(id), 24})) {
			t.Errorf("image %d has %v", id, got)
		}
	}
	if embedded.Load() != 3 {
		t.Errorf("%d were embedded", embedded.Load())
	}
}
