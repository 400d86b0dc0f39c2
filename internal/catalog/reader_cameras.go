package catalog

import (
	"context"
	"os"
	"sync"

	"labeler/internal/encoder"
	"labeler/internal/features"
	"labeler/internal/foreground"
	"labeler/internal/imagefile"
)

// ForegroundFunc describes a frame against its camera's background. It gives no views if there is none.
type ForegroundFunc func(context.Context, *encoder.Model, foreground.Frame) ([]features.Vector, error)

// readerCameras lists a Reader's photos when the first of them needs its background.
type readerCameras struct {
	listing sync.Once
	cameras *foreground.Cameras
	err     error
}

func (r *Reader) foregroundOf(path string) ForegroundFunc {
	return func(ctx context.Context, model *encoder.Model, frame foreground.Frame) ([]features.Vector, error) {
		fixed := &r.fixed
		fixed.listing.Do(func() {
			var listing foreground.Listing
			fixed.err = r.eachNeighbour(ctx, func(path string) {
				if imagefile.KindOf(path) == imagefile.Image && !imagefile.Clutter(path) {
					listing.Add(path)
				}
			})
			fixed.cameras = foreground.NewCameras(&listing, r.catalog.readPhoto)
		})
		if fixed.err != nil {
			return nil, fixed.err
		}
		return fixed.cameras.Describe(ctx, model, path, frame)
	}
}

// eachNeighbour visits every file of the folder. For one file, those beside it will do.
func (r *Reader) eachNeighbour(ctx context.Context, visit func(path string)) error {
	dir, local := r.catalog.localPath(".")
	if r.only == "" || !local {
		return r.catalog.source.Walk(ctx, func(entry imagefile.Entry) { visit(entry.Path) })
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if mode := entry.Type(); mode.IsRegular() || mode&os.ModeSymlink != 0 {
			visit(entry.Name())
		}
	}
	return err
}
