package catalog

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/scratch"
	"labeler/internal/video"
)

const (
	// openFilms is how many films' indexes stay in memory.
	openFilms = 64
	// downloadedBytes is the size at which the oldest copies of a bucket's videos and stacks are dropped.
	downloadedBytes = 32 << 30
)

// filmStore remembers what has been learnt of video files. Its zero value is ready.
type filmStore struct {
	once  sync.Once
	films *lru.Cache[fileKey, *openFilm]
	// disks holds a renderCache for each kind of thing that is made from films.
	disks sync.Map
	// serving says that Run is reading the folder, and so will look at a file again.
	serving atomic.Bool
}

// fileKey names a file as it is now.
type fileKey struct {
	path  string
	stamp imagefile.Stamp
}

// openFilm is one video file as it is now. It is probed and indexed when first needed.
type openFilm struct {
	catalog               *Catalog
	path                  string
	stamp                 imagefile.Stamp
	wholeHash, framesHash features.Hash
	// glanced says that its first frame has been offered.
	glanced atomic.Bool

	probed  lazy[video.Header]
	indexed lazy[video.Film]
}

// lazy is a value that is made once. A failure is not kept, and nobody waits beyond their context.
type lazy[T any] struct {
	turn  *semaphore.Weighted
	value *T
}

func (l *lazy[T]) get(ctx context.Context, build func() (*T, error)) (_ *T, err error) {
	if err := l.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer l.turn.Release(1)
	if l.value == nil {
		l.value, err = build()
	}
	return l.value, err
}

func (s *filmStore) open(ctx context.Context, c *Catalog, path string) (*openFilm, error) {
	s.once.Do(func() { s.films, _ = lru.New[fileKey, *openFilm](openFilms) }) // It fails only for a size below 1.
	file, stamp, err := c.source.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	key := fileKey{path, stamp}
	local, err := c.localCopy(file, key)
	if err != nil {
		return nil, err
	}
	if film, ok := s.films.Get(key); ok {
		return film, nil
	}
	film := &openFilm{catalog: c, path: local, stamp: stamp}
	film.probed.turn = semaphore.NewWeighted(1)
	film.indexed.turn = semaphore.NewWeighted(1)
	if err := film.fingerprint(); err != nil {
		return nil, err
	}
	if earlier, ok, _ := s.films.PeekOrAdd(key, film); ok {
		return earlier, nil
	}
	return film, nil
}

// localCopy returns the path of an open file on this machine. One in a bucket is downloaded, unless it has been.
func (c *Catalog) localCopy(file io.Reader, key fileKey) (string, error) {
	if local, isLocal := c.localPath(key.path); isLocal {
		return local, nil
	}
	name := fmt.Sprintf("%x", features.HashOf(fmt.Append(nil, c.options.Images, key)))
	return c.cachedFile("videos", name, downloadedBytes, func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
}

func (f *openFilm) fingerprint() error {
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	whole, frames, err := video.Fingerprints(file, f.stamp.Size)
	f.wholeHash = features.HashOf(whole[:])
	f.framesHash = features.HashOf(frames[:])
	return err
}

func (f *openFilm) header(ctx context.Context) (*video.Header, error) {
	return f.probed.get(ctx, func() (*video.Header, error) { return video.Probe(ctx, f.path) })
}

func (f *openFilm) film(ctx context.Context) (*video.Film, error) {
	header, err := f.header(ctx)
	if err != nil {
		return nil, err
	}
	return f.indexed.get(ctx, func() (*video.Film, error) {
		// The hash samples a long file, so only with the time of its last change does it vouch for every frame.
		stored, err := f.catalog.cached("indexes", fmt.Sprintf("%x-%d", f.wholeHash, f.stamp.Modified), func() ([]byte, error) {
			film, err := header.Open(ctx)
			if err != nil {
				return nil, err
			}
			var out bytes.Buffer
			err = gob.NewEncoder(&out).Encode(film.Index)
			return out.Bytes(), err
		})
		var index video.Index
		if err == nil {
			err = gob.NewDecoder(bytes.NewReader(stored)).Decode(&index)
		}
		if err != nil {
			return nil, err
		}
		return header.With(&index), nil
	})
}

// cached returns what build makes, from the project's cache if it has it. Each kind has its own room.
func (c *Catalog) cached(kind, key string, build func() ([]byte, error)) ([]byte, error) {
	if c.options.CacheDir == "" {
		return build()
	}
	disk, _ := c.films.disks.LoadOrStore(kind, renderCache{filepath.Join(c.options.CacheDir, kind), renderCacheBytes, new(atomic.Int64)})
	return disk.(renderCache).get(key, build)
}

// cachedFile returns the path of a file in the cache, which write fills if it is not there.
func (c *Catalog) cachedFile(kind, name string, limit int64, write func(io.Writer) error) (string, error) {
	dir := filepath.Join(c.options.CacheDir, kind)
	path := filepath.Join(dir, name)
	if exists(path) {
		return path, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	renderCache{dir: dir, limit: limit}.trim()
	unfinished, err := scratch.Beside(path)
	if err != nil {
		return "", err
	}
	defer unfinished.Close()
	file, err := os.Create(unfinished.Path(name))
	if err != nil {
		return "", err
	}
	if err := errors.Join(write(file), file.Close()); err != nil {
		return "", err
	}
	return path, scratch.Replace(file.Name(), path)
}
