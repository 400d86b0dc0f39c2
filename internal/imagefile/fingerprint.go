package imagefile

import (
	"context"
	"crypto/sha256"
	"fmt"
)

// Fingerprint returns a digest of the picture as it is stored, which no change of metadata alters, not even
// of the orientation. Projects store it, so it must stay the same from release to release.
//
// A JPEG is known by its coded data. The other formats are decoded for it, and same then holds the pixels,
// which spares decoding them again.
func (p *Picture) Fingerprint(ctx context.Context) (digest [sha256.Size]byte, same *Picture, err error) {
	sum := sha256.New()
	if p.jpeg != nil {
		p.jpeg.WriteCoded(sum)
		return [sha256.Size]byte(sum.Sum(nil)), p, nil
	}
	pixels := int64(p.Width * p.Height)
	if err := decoding.Acquire(ctx, pixels); err != nil {
		return digest, nil, err
	}
	defer decoding.Release(pixels)
	defer recoverDamaged(&err)
	stored, _, err := p.decodeStored(1, nil)
	if err != nil {
		return digest, nil, p.format.explain(err)
	}
	fmt.Fprintln(sum, stored.Rect.Dx(), stored.Rect.Dy())
	for y := range stored.Rect.Dy() {
		sum.Write(row(stored, y))
	}
	same = new(*p)
	same.format = heldFormat(stored)
	return [sha256.Size]byte(sum.Sum(nil)), same, nil
}
