package catalog

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"labeler/internal/db"
	"labeler/internal/imagefile"
	"labeler/internal/imagefile/bands"
)

// Scales maps samples of more than 8 bits to brightness, for each kind of image (see bands.Layout.Kind).
// All images of a kind share one scale, so that their brightness can be compared.
type Scales map[string]bands.Scale

const (
	scalesDocument = "scales"
	// A scale is fitted to scaleFiles images, found among at most scaleCandidates files, and to scalePages of each stack.
	scaleFiles      = 48
	scaleCandidates = 512
	scalePages      = 4
)

// scaleStore holds the scales that are known so far. Once made, a scale never changes.
type scaleStore struct {
	mu    sync.Mutex
	known Scales
}

// Scales returns those of the kinds that the project has.
func (c *Catalog) Scales(ctx context.Context) (Scales, error) {
	return db.Document[Scales](ctx, c.db, scalesDocument)
}

// UseScales has images of these kinds read as a model was taught them. Other kinds get a scale from the reader's folder.
func (r *Reader) UseScales(scales Scales) { r.catalog.scales.known = maps.Clone(scales) }

func (c *Catalog) scaled(ctx context.Context, picture *imagefile.Picture) (*imagefile.Picture, error) {
	kind := picture.Layout().Kind()
	if kind == "" {
		return picture, nil
	}
	s := &c.scales
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.known[kind] == nil {
		scale, err := c.settleScale(ctx, picture)
		if err != nil {
			return nil, err
		}
		s.known = withScale(s.known, kind, scale)
	}
	return picture.WithScale(s.known[kind]), nil
}

// withScale leaves a scale that is there already.
func withScale(scales Scales, kind string, scale bands.Scale) Scales {
	all := Scales{kind: scale}
	maps.Copy(all, scales)
	return all
}

// settleScale measures a kind that the project has not met, and keeps whichever scale is stored first. A Reader has no database.
func (c *Catalog) settleScale(ctx context.Context, example *imagefile.Picture) (bands.Scale, error) {
	if c.db == nil {
		return c.measureScale(ctx, example)
	}
	kind := example.Layout().Kind()
	stored, err := c.Scales(ctx)
	if err != nil {
		return nil, passError{err}
	}
	if stored[kind] != nil {
		return stored[kind], nil
	}
	scale, err := c.measureScale(ctx, example)
	if err != nil {
		return nil, err
	}
	stored, err = db.ChangeDocument(ctx, c.db, scalesDocument, func(scales *Scales) error {
		*scales = withScale(*scales, kind, scale)
		return nil
	})
	if err != nil {
		return nil, passError{err}
	}
	return stored[kind], nil
}

// measureScale draws its files by their names, so that every shard of a run comes to the same scale.
func (c *Catalog) measureScale(ctx context.Context, example *imagefile.Picture) (bands.Scale, error) {
	candidates, err := c.deepCandidates(ctx)
	if err != nil {
		return nil, passError{err}
	}
	var measured []bands.Scale
	files := 0
	for _, candidate := range candidates {
		extremes, alike, err := c.measureFile(ctx, candidate, example.Layout())
		if errors.Is(err, imagefile.ErrUnavailable) || ctx.Err() != nil {
			return nil, passError{cmp.Or(ctx.Err(), err)}
		}
		if alike {
			measured = append(measured, extremes...)
			files++
		}
		if files == scaleFiles {
			break
		}
	}
	if len(measured) == 0 {
		own, err := example.Extremes(ctx)
		if err != nil {
			return nil, err
		}
		measured = append(measured, own)
	}
	return example.Layout().Fit(measured), ctx.Err()
}

// measureFile measures a file only if it has that layout.
func (c *Catalog) measureFile(ctx context.Context, path string, layout bands.Layout) (extremes []bands.Scale, alike bool, err error) {
	file, stamp, err := c.source.Open(ctx, path)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	picture, err := parseTIFFInPlace(file, stamp)
	if errors.Is(err, imagefile.ErrNotTIFF) {
		var data []byte
		if data, err = imagefile.ReadAll(io.NopCloser(file), stamp); err == nil {
			picture, err = imagefile.Parse(data)
		}
	}
	if err != nil || picture.Layout() != layout {
		return nil, false, err
	}
	return extremesOf(ctx, picture), true, nil
}

// extremesOf passes over pages that cannot be decoded.
func extremesOf(ctx context.Context, file *imagefile.Picture) (measured []bands.Scale) {
	count := min(file.Pages(), scalePages)
	for i := range count {
		page, err := file.Page((2*i + 1) * file.Pages() / (2 * count))
		if err != nil || page.Layout() != file.Layout() {
			continue
		}
		if extremes, err := page.Extremes(ctx); err == nil {
			measured = append(measured, extremes)
		}
	}
	return measured
}

// deepCandidates draws among the files whose format can hold more than 8 bits.
func (c *Catalog) deepCandidates(ctx context.Context) (paths []string, err error) {
	trim := func() {
		slices.SortFunc(paths, func(a, b string) int { return cmp.Compare(draw(0, a), draw(0, b)) })
		paths = paths[:min(len(paths), scaleCandidates)]
	}
	bar := 1.0
	err = c.source.Walk(ctx, func(entry imagefile.Entry) {
		if deep := IsTIFF(entry.Path) || strings.EqualFold(path.Ext(entry.Path), ".png"); !deep || draw(0, entry.Path) > bar {
			return
		}
		if paths = append(paths, entry.Path); len(paths) == 2*scaleCandidates {
			trim()
			bar = draw(0, paths[len(paths)-1])
		}
	})
	trim()
	return paths, err
}

// IsTIFF goes by a file's name.
func IsTIFF(file string) bool { return strings.HasPrefix(strings.ToLower(path.Ext(file)), ".tif") }
