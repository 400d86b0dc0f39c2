package catalog

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// A pass takes turns among all stacks, and describing one again means reading it whole. Its header is quick to read again.
const (
	describedStacks = 1 << 16
	stackHeaders    = 64
)

// stackStore remembers what has been learnt of TIFF stacks, so that a page costs only its own bytes. Its zero value is ready.
type stackStore struct {
	once      sync.Once
	described *lru.Cache[fileKey, stackFile]
	headers   *lru.Cache[fileKey, *imagefile.Picture]
}

func (s *stackStore) ready() *stackStore {
	s.once.Do(func() {
		// These fail only for a size below 1.
		s.described, _ = lru.New[fileKey, stackFile](describedStacks)
		s.headers, _ = lru.New[fileKey, *imagefile.Picture](stackHeaders)
	})
	return s
}

// stackFile is a stack that has been read whole before, and has not changed since.
type stackFile struct {
	catalog   *Catalog
	key       fileKey
	wholeHash features.Hash
	found     description
	// local is where its bytes are on this machine.
	local string
}

// knownStack returns what a file was found to be, if that is a stack. One in a bucket needs a folder for its copy.
func (c *Catalog) knownStack(key fileKey) (stackFile, bool) {
	_, local := c.localPath(key.path)
	stack, known := c.stacks.ready().described.Get(key)
	return stack, known && (local || c.options.CacheDir != "")
}

// unchangedStack opens a source's file without reading it, if its stamp is still the one that was stored with it.
// The result cannot describe itself.
func (c *Catalog) unchangedStack(ctx context.Context, source item) (media, bool) {
	if !source.isStack || !source.present {
		return nil, false
	}
	held := c.file(source.file)
	file, stamp, err := c.source.Open(ctx, held.path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	if held.stale || !held.stamp.Matches(stamp) {
		return nil, false
	}
	stack := stackFile{catalog: c, key: fileKey{held.path, stamp}, wholeHash: source.hash}
	stack.local, err = c.localCopy(file, stack.key)
	return stack, err == nil
}

func (f stackFile) hash() features.Hash { return f.wholeHash }

func (f stackFile) describe(context.Context) (description, error) { return f.found, nil }

func (f stackFile) pictures(ctx context.Context, parts []question.Part, visit func(int, *imagefile.Picture) error) error {
	return f.catalog.visitPages(ctx, parts, func(n int) (*imagefile.Picture, error) { return f.page(ctx, n) }, visit)
}

func (f stackFile) page(ctx context.Context, n int) (*imagefile.Picture, error) {
	opened, err := os.Open(f.local)
	file := &watchedFile{file: opened, err: err}
	var page *imagefile.Picture
	if err == nil {
		defer opened.Close()
		page, err = f.readPage(ctx, file, n)
	}
	// A drive that drops out must not make the file look damaged.
	if file.err != nil {
		return nil, passError{fmt.Errorf("%w: %s: %s", imagefile.ErrUnavailable, f.key.path, reason(file.err))}
	}
	return page, err
}

func (f stackFile) readPage(ctx context.Context, file *watchedFile, n int) (*imagefile.Picture, error) {
	headers := f.catalog.stacks.ready().headers
	header, known := headers.Get(f.key)
	if !known {
		var err error
		if header, err = imagefile.ParseTIFF(file, f.key.stamp.Size); err != nil || file.err != nil {
			return nil, err
		}
		headers.Add(f.key, header)
	}
	return header.ReadPage(ctx, file, f.key.stamp.Size, n)
}

// watchedFile keeps the error of a read, which a decoder would take for missing bytes.
type watchedFile struct {
	file io.ReaderAt
	err  error
}

func (w *watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := w.file.ReadAt(p, offset)
	if n < len(p) {
		w.err = err
	}
	return n, err
}

// parseTIFFInPlace reads the header of a TIFF file in a folder. The picture is good while the file is open.
// For any other file it leaves the position alone, and returns imagefile.ErrNotTIFF.
func parseTIFFInPlace(file io.Reader, stamp imagefile.Stamp) (*imagefile.Picture, error) {
	if seekable, ok := file.(io.ReaderAt); ok && stamp.Size <= imagefile.MaxFileBytes {
		return imagefile.ParseTIFF(seekable, stamp.Size)
	}
	return nil, imagefile.ErrNotTIFF
}
