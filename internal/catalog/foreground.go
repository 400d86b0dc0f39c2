package catalog

import (
	"context"
	"math"

	"labeler/internal/al"
	"labeler/internal/encoder"
	"labeler/internal/features"
	"labeler/internal/foreground"
	"labeler/internal/imagefile"
	"labeler/internal/question"
	"labeler/internal/simd"
)

// ForegroundShards is where, among a run's shards, the views of fixed cameras lie.
const ForegroundShards = "foreground"

// foregrounds holds the views of the frames of fixed cameras. Other items have no row.
type foregrounds struct {
	cameraFinder
	layer  *Layer
	origin features.Origin
}

// openForegrounds returns nil for features from an unknown encoder.
func (c *Catalog) openForegrounds() (f *foregrounds, err error) {
	origin, known := c.Origin()
	if !known {
		return nil, nil
	}
	f = &foregrounds{cameraFinder: cameraFinder{catalog: c}, origin: origin}
	origin.Model += "-" + ForegroundShards
	f.layer, err = c.openLayer(ForegroundShards, origin, f.embed)
	return f, err
}

func (f *foregrounds) encoder(ctx context.Context) (*encoder.Model, error) {
	return f.catalog.encoder(ctx, precisions[f.origin.Precision])
}

// embed leaves a picture that cannot be decoded without a row.
func (f *foregrounds) embed(ctx context.Context, item question.Image, picture *imagefile.Picture) ([]features.Vector, error) {
	model, err := f.encoder(ctx)
	if err != nil {
		return nil, err
	}
	frame, undecodable := foreground.Look(ctx, model, picture)
	if undecodable != nil {
		return nil, ctx.Err()
	}
	return f.describe(ctx, model, item.Path, frame)
}

// describe gives a frame that has no background a row of zeros, so that it is not tried at every start.
func (f *foregrounds) describe(ctx context.Context, model *encoder.Model, path string, frame foreground.Frame) ([]features.Vector, error) {
	cameras := f.current()
	if cameras == nil {
		cameras = f.relist()
	}
	views, err := cameras.Describe(ctx, model, path, frame)
	if views == nil && err == nil {
		views = foreground.Absent(model.Width())
	}
	return views, err
}

// views describes the items of a pool, once any of them has a row. f may be nil.
func (f *foregrounds) views(pool []int32, arriving bool) (views []al.View) {
	if f == nil {
		return nil
	}
	missing := 0
	if f.layer.imported == nil {
		missing = max(len(pool)-f.layer.cache.Len(), 0)
	}
	for view, shape := range f.layer.Shapes() {
		if shape.Name != foreground.RegionView {
			row := func(i int) []float32 { return f.layer.Row(question.ImageID(pool[i]), view) }
			views = append(views, al.View{Name: shape.Name, Width: shape.Width, Row: row, Missing: missing, Arriving: arriving})
		}
	}
	return views
}

// NovelRegion returns where a fixed camera's frame clearly differs from its background, if it does.
func (c *Catalog) NovelRegion(id question.ImageID) (foreground.Region, bool) {
	if c.foregrounds == nil {
		return foreground.Region{}, false
	}
	layer := c.foregrounds.layer
	for view, shape := range layer.Shapes() {
		if shape.Name == foreground.RegionView && layer.Has(id) {
			region := foreground.RegionOf(layer.Row(id, view))
			return region, region.Clear
		}
	}
	return foreground.Region{}, false
}

// ForegroundOf describes a photo from outside against the background of the project's
// frame that is most like it, among some of those of its size and camera.
func (c *Catalog) ForegroundOf(ctx context.Context, model *encoder.Model, frame foreground.Frame) ([]features.Vector, error) {
	const candidates = 4096
	pool := c.ownFeatures()
	p := frame.Picture
	token := frame.Embedding.View(features.ClassView)
	nearest := ""
	best := float32(math.Inf(-1))
	for _, row := range al.Sample(pool.Len(), candidates, 0) {
		item, _ := c.Image(pool.Image(row))
		if c.foregrounds == nil || item.Width != p.Width || item.Height != p.Height || item.Camera != p.Camera() || !c.foregrounds.layer.Has(item.ID) {
			continue
		}
		other := pool.views[0].Row(row)
		if closeness := 2*simd.Dot(token, other) - simd.Dot(other, other); closeness > best {
			nearest = item.Path
			best = closeness
		}
	}
	if nearest == "" {
		return nil, nil
	}
	return c.foregrounds.describe(ctx, model, nearest, frame)
}
