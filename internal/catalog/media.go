package catalog

import (
	"cmp"
	"context"
	"image"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// medium opens one kind of file. An error says that the file cannot be reached, not that it is damaged.
type medium func(ctx context.Context, c *Catalog, path string) (media, imagefile.Stamp, error)

// mediumFor returns nil for a kind of file that cannot be labelled.
func mediumFor(path string) medium {
	switch imagefile.KindOf(path) {
	case imagefile.Image:
		return openPhoto
	case imagefile.Video:
		return openVideo
	}
	return nil
}

// media is an open file, for one goroutine. Its errors are the file's fault, and are worded for the user.
type media interface {
	// hash knows the file by its bytes.
	hash() features.Hash
	describe(ctx context.Context) (description, error)
	// pictures calls visit with the index and the picture of each part, until it fails.
	// The parts are in the order of their frames, and none is a box.
	pictures(ctx context.Context, parts []question.Part, visit func(i int, picture *imagefile.Picture) error) error
}

// description is what a file holds.
type description struct {
	// picture is the same for files that differ only in their metadata.
	picture features.Hash
	// width and height are upright, and orientation is as in EXIF.
	width, height, orientation int
	capturedAt                 time.Time
	camera                     string
	// sequence is the place in a burst, from 1, if the camera says.
	sequence int
	// redrawn says that format 1 turned it into other pixels, as it did those of 16 bits.
	redrawn bool
	// parts are the items of a video, or the pages of a stack after the first. A photo has none.
	parts []question.Part
	// warning is a fault that leaves the file usable.
	warning string
	// unfinished says that another look will find more parts.
	unfinished bool
}

// localPath returns a file's path on this machine. A file in a bucket has none.
func (c *Catalog) localPath(path string) (string, bool) {
	return filepath.Join(c.options.Images, filepath.FromSlash(path)), !isBucket(c.options.Images)
}

// eachPicture is media.pictures for any parts. It decodes a picture once for all its boxes.
func eachPicture(ctx context.Context, file media, parts []question.Part, visit func(i int, picture *imagefile.Picture) error) error {
	var unboxed []question.Part
	within := map[question.Part][]int{}
	for i, part := range parts {
		if within[part.Unboxed()] == nil {
			unboxed = append(unboxed, part.Unboxed())
		}
		within[part.Unboxed()] = append(within[part.Unboxed()], i)
	}
	slices.SortFunc(unboxed, func(a, b question.Part) int { return cmp.Compare(a.Frame, b.Frame) })
	return file.pictures(ctx, unboxed, func(at int, whole *imagefile.Picture) error {
		decode := sync.OnceValues(func() (*image.NRGBA, error) { return whole.Decode(ctx) })
		for _, i := range within[unboxed[at]] {
			picture := whole
			if parts[i].IsBox() {
				pixels, err := decode()
				if err != nil {
					return err
				}
				picture = imagefile.Crop(pixels, parts[i].Box)
			}
			if err := visit(i, picture); err != nil {
				return err
			}
		}
		return nil
	})
}
