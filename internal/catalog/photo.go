package catalog

import (
	"context"

	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// photoFile is a file that holds one picture.
type photoFile struct {
	data   []byte
	parsed *imagefile.Picture
}

func openPhoto(ctx context.Context, c *Catalog, path string) (media, imagefile.Stamp, error) {
	file, stamp, err := c.source.Open(ctx, path)
	if err != nil {
		return nil, stamp, err
	}
	data, err := imagefile.ReadAll(file, stamp)
	return &photoFile{data: data}, stamp, err
}

func (f *photoFile) hash() features.Hash { return features.HashOf(f.data) }

func (f *photoFile) parse() (err error) {
	if f.parsed == nil {
		f.parsed, err = imagefile.Parse(f.data)
	}
	return err
}

func (f *photoFile) describe(ctx context.Context) (description, error) {
	if err := f.parse(); err != nil {
		return description{}, err
	}
	digest, p, err := f.parsed.Fingerprint(ctx)
	if err != nil {
		return description{}, err
	}
	f.parsed = p
	return description{
		picture: features.Hash(digest[:]), width: p.Width, height: p.Height, orientation: p.Orientation(),
		capturedAt: p.CapturedAt, camera: p.Camera(), sequence: p.Sequence(),
	}, nil
}

func (f *photoFile) pictures(_ context.Context, _ []question.Part, visit func(int, *imagefile.Picture) error) error {
	if err := f.parse(); err != nil {
		return err
	}
	return visit(0, f.parsed)
}
