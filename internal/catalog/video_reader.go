package catalog

import (
	"context"
	"image"

	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
	"labeler/internal/video"
)

// LooseFilm is a video whose every frame is to be read, whether or not it is an item.
type LooseFilm struct {
	*video.Film
	// Name is its path within the image folder.
	Name string
	// Content is the same for any copy of it. See Catalog.ContentOf.
	Content features.Hash

	source features.Hash
}

func (f videoFile) loose(ctx context.Context, name string) (*LooseFilm, error) {
	header, err := f.header(ctx)
	if err != nil {
		return nil, err
	}
	film, err := f.film(ctx)
	return &LooseFilm{Film: film, Name: name, Content: f.content(header), source: f.wholeHash}, err
}

// LooseFilm opens one of the project's videos.
func (c *Catalog) LooseFilm(ctx context.Context, source question.ImageID) (*LooseFilm, error) {
	file, err := c.videoOf(ctx, source)
	if err != nil {
		return nil, err
	}
	described, _ := c.Image(source)
	return file.loose(ctx, described.Path)
}

// VideoReader returns a reader of one of the project's videos alone.
func (c *Catalog) VideoReader(ctx context.Context, source question.ImageID) (*Reader, error) {
	film, err := c.LooseFilm(ctx, source)
	if err != nil {
		return nil, err
	}
	return &Reader{catalog: &Catalog{options: Options{Images: c.options.Images, CacheDir: c.options.CacheDir}, source: c.source}, only: film.Name}, nil
}

// ContentOf returns what knows a source whatever its name and metadata.
func (c *Catalog) ContentOf(source question.ImageID) features.Hash {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.index.sourceOf(int32(source)).picture
}

// Item returns frame n, with a picture unless pixels is nil.
func (f *LooseFilm) Item(n int, pixels *image.NRGBA) Loose {
	item := Loose{Image: question.Image{Part: FramePart(f.Film, n), Path: f.Name, Width: f.Width, Height: f.Height}}
	item.Key = keyOf(f.source, item.Part)
	if !f.CapturedAt.IsZero() {
		item.CapturedAt = f.CapturedAt.Add(item.Time)
	}
	if pixels != nil {
		item.Picture = imagefile.FromPixels(pixels)
	}
	return item
}

// ClipSeconds returns the length up to which the project asks about a video whole, or 0 if it never does.
func (c *Catalog) ClipSeconds() float64 {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.index.longestClip
}

// SetVideoMode says which videos are read as one item. Under Auto it is those of up to usual seconds.
// It must be called before the first is read.
func (r *Reader) SetVideoMode(mode VideoMode, usual float64, questions question.Questions) {
	longest := videoSettings{Mode: mode}.longestClip(questions)
	if mode != Frames && mode != Clips {
		longest = usual
	}
	r.catalog.index = &index{longestClip: longest}
}
