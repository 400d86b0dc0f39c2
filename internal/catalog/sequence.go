package catalog

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"labeler/internal/schema"
	"labeler/internal/simd"
)

const (
	// burstGap is the longest pause between two frames of a burst.
	burstGap = 5 * time.Second
	// burstLikeness is the least cosine between frames of a burst that have no capture time.
	burstLikeness = 0.95
	// burstReach is the most frames that a burst has on either side of an image.
	burstReach = 50
)

// frame is a file's place in its folder's sequence.
type frame struct {
	capturedAt int64
	name       string
	image      schema.ImageID
}

func compareFrames(a, b frame) int {
	if a.capturedAt != b.capturedAt {
		return cmp.Compare(a.capturedAt, b.capturedAt)
	}
	return compareNaturally(a.name, b.name)
}

// Neighbours returns an image among up to n before it and n after it in its folder, by capture time and
// then natural name order. Files not yet read are left out. An unknown image gives nil.
func (c *Catalog) Neighbours(id schema.ImageID, n int) []schema.Image {
	self, ok := c.Image(id)
	if !ok {
		return nil
	}
	folder, name := splitPath(self.Path)
	here := frame{name: name, image: id}
	if !self.CapturedAt.IsZero() {
		here.capturedAt = self.CapturedAt.UnixMilli()
	}
	var before, after []frame // nearest first
	c.eachFrame(folder, func(f frame) {
		if f.image == id {
			return
		}
		if compareFrames(f, here) < 0 {
			before = keepFirst(before, f, n, func(a, b frame) int { return compareFrames(b, a) })
		} else {
			after = keepFirst(after, f, n, compareFrames)
		}
	})
	slices.Reverse(before)
	var images []schema.Image
	for _, f := range slices.Concat(before, []frame{here}, after) {
		if !slices.ContainsFunc(images, func(img schema.Image) bool { return img.ID == f.image }) {
			img, _ := c.Image(f.image)
			img.Path = folder + f.name
			images = append(images, img)
		}
	}
	return images
}

// eachFrame lets go of the lock now and then, so that a million files hold nobody up.
func (c *Catalog) eachFrame(folder string, visit func(frame)) {
	const stretch = 1 << 13
	hash := hashFolder(folder)
	for start, more := 0, true; more; start += stretch {
		c.mu.RLock()
		x := c.index
		more = start+stretch < len(x.files)
		for n := start; n < min(start+stretch, len(x.files)); n++ {
			if f := &x.files[n]; f.folder == hash && f.state == holding {
				if dir, name := splitPath(f.path); dir == folder {
					visit(frame{x.images[f.image-1].capturedAt, name, schema.ImageID(f.image)})
				}
			}
		}
		c.mu.RUnlock()
	}
}

// keepFirst adds f to a sorted list of at most n.
func keepFirst(list []frame, f frame, n int, compare func(a, b frame) int) []frame {
	if n < 1 || (len(list) == n && compare(f, list[n-1]) > 0) {
		return list
	}
	at, _ := slices.BinarySearchFunc(list, f, compare)
	return slices.Insert(list, at, f)[:min(len(list)+1, n)]
}

// Burst returns the run of neighbours, the image among them, that were taken moments apart
// or, if their files do not say when, that look nearly the same as it.
func (c *Catalog) Burst(id schema.ImageID) []schema.Image {
	frames, pool := c.Neighbours(id, burstReach), c.Features()
	if frames == nil {
		return nil
	}
	continues := func(from, to schema.Image) bool {
		if from.CapturedAt.IsZero() || to.CapturedAt.IsZero() {
			return pool.cosine(id, to.ID) >= burstLikeness
		}
		return to.CapturedAt.Sub(from.CapturedAt).Abs() <= burstGap
	}
	first := slices.IndexFunc(frames, func(img schema.Image) bool { return img.ID == id })
	last := first
	for first > 0 && continues(frames[first], frames[first-1]) {
		first--
	}
	for last+1 < len(frames) && continues(frames[last], frames[last+1]) {
		last++
	}
	return frames[first : last+1]
}

func (f Features) cosine(a, b schema.ImageID) float64 {
	rowA, okA := f.Row(a)
	rowB, okB := f.Row(b)
	if !okA || !okB {
		return 0
	}
	x, y := f.views[0].Row(rowA), f.views[0].Row(rowB)
	return float64(simd.Dot(x, y)) / math.Sqrt(float64(simd.Dot(x, x))*float64(simd.Dot(y, y)))
}

// compareNaturally orders runs of digits by their value, so that 9 comes before 10.
func compareNaturally(a, b string) int {
	for i, j := 0, 0; i < len(a) && j < len(b); {
		if !isDigit(a[i]) || !isDigit(b[j]) {
			if a[i] != b[j] {
				return cmp.Compare(a[i], b[j])
			}
			i, j = i+1, j+1
		} else {
			var x, y string
			x, i = number(a, i)
			y, j = number(b, j)
			if x != y {
				return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y))
			}
		}
		if (i == len(a)) != (j == len(b)) {
			return cmp.Compare(len(a)-i, len(b)-j)
		}
	}
	return strings.Compare(a, b)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// number returns the digits from s[start], without leading zeros, and where they end.
func number(s string, start int) (digits string, end int) {
	for start < len(s) && s[start] == '0' {
		start++
	}
	for end = start; end < len(s) && isDigit(s[end]); {
		end++
	}
	return s[start:end], end
}
