package catalog

import (
	"iter"
	"math"
	"slices"

	"labeler/internal/question"
	"labeler/internal/simd"
)

const (
	// burstLikeness is the least cosine between frames of a burst that have no capture time.
	burstLikeness = 0.95
	// eventReach is the most frames of an event that are listed on either side of an image.
	eventReach = 100
	// copiesPassed bounds, for each neighbour asked for, the search through a folder full of copies.
	copiesPassed = 10
)

// Neighbours returns an item among up to n before it and n after it: a photo among those of its folder, by capture time
// and then natural name order, and a frame among those of its video. Files not yet read are left out. An unknown item gives nil.
func (c *Catalog) Neighbours(id question.ImageID, n int) []question.Image {
	item, err := c.stored(id)
	if err != nil {
		return nil
	}
	if item.Source != id {
		return c.neighbouringFrames(item, n)
	}
	c.mu.RLock()
	f := c.index.file(c.index.item(int32(id)).file)
	f.image = int32(id) // it may have been overwritten
	here := c.index.frameOf(&f.fileEntry)
	folder := c.index.folders[f.folder]
	c.mu.RUnlock()
	dir, _ := splitPath(f.path)
	frames := c.framesOf(folder)
	at, _ := slices.BinarySearchFunc(frames, here, compareFrames)
	// Copies of a frame show once, where they come nearest.
	shown := map[question.ImageID]bool{}
	nearest := func(from iter.Seq2[int, frame], n int) (images []question.Image) {
		for _, f := range from {
			if len(images) >= n {
				break
			}
			if img, _ := c.Image(f.image); !shown[f.image] && (!img.Missing || f.image == id) {
				img.Path = dir + f.name
				shown[f.image] = true
				images = append(images, img)
			}
		}
		return images
	}
	self := nearest(slices.All([]frame{here}), 1)
	reach := copiesPassed * n
	before := nearest(slices.Backward(frames[max(at-reach, 0):at]), n)
	after := nearest(slices.All(frames[at:min(at+1+reach, len(frames))]), n)
	slices.Reverse(before)
	return slices.Concat(before, self, after)
}

// neighbouringFrames is Neighbours for a part. A box or a clip stands alone.
func (c *Catalog) neighbouringFrames(item question.Image, n int) []question.Image {
	isFrame := func(part question.Image) bool { return part.Kind == question.Frame && !part.IsBox() }
	frames := slices.DeleteFunc(c.Parts(item.Source), func(other question.Image) bool {
		return other.ID != item.ID && (other.Missing || !isFrame(other) || !isFrame(item))
	})
	slices.SortFunc(frames, func(a, b question.Image) int { return a.Frame - b.Frame })
	at := slices.IndexFunc(frames, func(frame question.Image) bool { return frame.ID == item.ID })
	return frames[max(at-n, 0):min(at+1+n, len(frames))]
}

// EventAround returns the items of an item's event that lie nearest to it, in order, with the item among them.
// For a photo without a capture time, those are the run of its neighbours that look nearly the same.
func (c *Catalog) EventAround(id question.ImageID) []question.Image {
	item, err := c.stored(id)
	if err != nil {
		return nil
	}
	if item.Source == id && item.CapturedAt.IsZero() {
		return c.lookalikes(id)
	}
	ids := c.Fields().EventItems(id)
	at := slices.Index(ids, id)
	if at < 0 {
		return []question.Image{item}
	}
	var items []question.Image
	for _, other := range ids[max(at-eventReach, 0):min(at+1+eventReach, len(ids))] {
		image, _ := c.Image(other)
		items = append(items, image)
	}
	return items
}

func (c *Catalog) lookalikes(id question.ImageID) []question.Image {
	frames := c.Neighbours(id, eventReach)
	pool := c.Features()
	alike := func(frame question.Image) bool {
		return frame.CapturedAt.IsZero() && pool.cosine(id, frame.ID) >= burstLikeness
	}
	first := slices.IndexFunc(frames, func(img question.Image) bool { return img.ID == id })
	last := first
	for first > 0 && alike(frames[first-1]) {
		first--
	}
	for last+1 < len(frames) && alike(frames[last+1]) {
		last++
	}
	return frames[first : last+1]
}

func (f Features) cosine(a, b question.ImageID) float64 {
	rowA, okA := f.Row(a)
	rowB, okB := f.Row(b)
	if !okA || !okB {
		return 0
	}
	x := f.views[0].Row(rowA)
	y := f.views[0].Row(rowB)
	return float64(simd.Dot(x, y)) / math.Sqrt(float64(simd.Dot(x, x))*float64(simd.Dot(y, y)))
}
