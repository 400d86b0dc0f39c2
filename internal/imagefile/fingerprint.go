package imagefile

import (
	"context"
	"hash"
)

// Fingerprint writes to a digest the picture as it is stored, which no change of metadata alters, not even
// of the orientation. Projects store it, so it must stay the same from release to release.
//
// A JPEG, TIFF or HEIC file is known by its coded data. The other formats are decoded for it, and same
// then holds the pixels, which spares decoding them again.
func (p *Picture) Fingerprint(ctx context.Context, digest hash.Hash) (same *Picture, err error) {
	same = new(*p)
	var cost int64
	if _, decodes := p.pixels.(plainPixels); decodes {
		cost = int64(p.Width * p.Height)
	}
	err = p.withMemory(ctx, cost, func() (err error) {
		same.pixels, err = p.pixels.identify(digest)
		return err
	})
	if err != nil {
		return nil, err
	}
	return same, nil
}

// Translucent reports, of the picture that Fingerprint returned, whether it has pixels that are not opaque.
func (p *Picture) Translucent() bool {
	held, _ := p.pixels.(heldPixels)
	img, knows := held.img.(interface{ Opaque() bool })
	return knows && !img.Opaque()
}
