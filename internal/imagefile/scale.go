package imagefile

import (
	"context"

	"labeler/internal/imagefile/bands"
)

// Layout tells of the picture's samples. Where its Kind is not empty, they must be scaled to be seen.
func (p *Picture) Layout() bands.Layout { return p.layout }

// WithScale returns the picture with its samples mapped to brightness by a scale that others share.
// Without one, a picture that needs a scale gets the one that fits it alone.
func (p *Picture) WithScale(scale bands.Scale) *Picture {
	scaled := *p
	scaled.scale = scale
	return &scaled
}

// Extremes measures a picture that needs a scale, for [bands.Layout.Fit].
func (p *Picture) Extremes(ctx context.Context) (extremes bands.Scale, err error) {
	r := request{stored: p.storedSize(), size: p.storedSize()}
	err = p.withMemory(ctx, p.pixels.cost(r), func() error {
		d, err := p.pixels.decode(r)
		if err != nil {
			return err
		}
		if samples := d.asSamples(); samples != nil {
			extremes = samples.Extremes()
		}
		return nil
	})
	return extremes, err
}

// asSamples returns nil for an image that is ready for a screen.
func (d raster) asSamples() *bands.Image {
	if d.samples != nil {
		return d.samples
	}
	return bands.FromImage(d.whole)
}

func (p *Picture) scaleFor(samples *bands.Image) bands.Scale {
	if p.scale != nil || samples.Kind() == "" {
		return p.scale
	}
	return samples.Fit([]bands.Scale{samples.Extremes()})
}
