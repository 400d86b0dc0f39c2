package catalog

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// photoFile is a file that holds one picture, or a stack of them.
type photoFile struct {
	catalog *Catalog
	key     fileKey
	data    []byte
	// wholeHash is made when it is first needed.
	wholeHash features.Hash
	parsed    *imagefile.Picture
}

func openPhoto(ctx context.Context, c *Catalog, path string) (media, imagefile.Stamp, error) {
	file, stamp, err := c.source.Open(ctx, path)
	if err != nil {
		return nil, stamp, err
	}
	key := fileKey{path, stamp}
	if stack, known := c.knownStack(key); known {
		defer file.Close()
		stack.local, err = c.localCopy(file, key)
		return stack, stamp, err
	}
	data, err := imagefile.ReadInto(*spareBuffers.Get().(*[]byte), file, stamp)
	return &photoFile{catalog: c, key: key, data: data}, stamp, err
}

// spareBuffers saves clearing fresh memory for each photo, which takes as long as reading it.
var spareBuffers = sync.Pool{New: func() any { return new([]byte) }}

// recycle hands the file's memory to the next. Its pictures must no longer be in use.
func (f *photoFile) recycle() {
	const largestKept = 64 << 20
	if cap(f.data) <= largestKept {
		spareBuffers.Put(new(f.data))
	}
}

func (f *photoFile) hash() features.Hash {
	if f.wholeHash == (features.Hash{}) {
		f.wholeHash = features.HashOf(f.data)
	}
	return f.wholeHash
}

func (f *photoFile) parse() (err error) {
	if f.parsed == nil {
		// What lies beyond its end is another file's.
		f.parsed, err = imagefile.Parse(slices.Clip(f.data))
	}
	return err
}

func (f *photoFile) describe(ctx context.Context) (description, error) {
	if err := f.parse(); err != nil {
		return description{}, err
	}
	digest := newPairedDigest(f.data)
	p, err := f.parsed.Fingerprint(ctx, digest)
	if err != nil {
		return description{}, err
	}
	f.parsed = p
	f.wholeHash = digest.fileHash()
	found := description{
		picture: features.Hash(digest.Sum(nil)), width: p.Width, height: p.Height, orientation: p.Orientation(),
		capturedAt: p.CapturedAt, camera: p.Camera(), sequence: p.Sequence(),
		redrawn: p.Layout().Kind() != "" || p.Translucent(),
	}
	for n := 1; n < p.Pages(); n++ {
		if page, err := p.Page(n); err == nil && page.Width == p.Width && page.Height == p.Height {
			found.parts = append(found.parts, question.Part{Kind: question.Page, Frame: n})
		}
	}
	if others := p.Pages() - 1 - len(found.parts); others > 0 {
		found.warning = fmt.Sprintf("%d of its pages differ in size from the first, and are left out", others)
	}
	if len(found.parts) > 0 {
		f.catalog.stacks.ready().described.Add(f.key, stackFile{catalog: f.catalog, key: f.key, wholeHash: f.hash(), found: found})
	}
	return found, nil
}

func (f *photoFile) pictures(ctx context.Context, parts []question.Part, visit func(int, *imagefile.Picture) error) error {
	if err := f.parse(); err != nil {
		return err
	}
	return f.catalog.visitPages(ctx, parts, f.parsed.Page, visit)
}

func (c *Catalog) visitPages(ctx context.Context, parts []question.Part, read func(n int) (*imagefile.Picture, error), visit func(int, *imagefile.Picture) error) error {
	for i, part := range parts {
		page, err := read(part.Frame)
		if err == nil {
			page, err = c.scaled(ctx, page)
		}
		if err == nil {
			err = visit(i, page)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
