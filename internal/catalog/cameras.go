package catalog

import (
	"context"
	"encoding/json"
	"hash/maphash"
	"io"
	"path/filepath"
	"sync"

	"labeler/internal/cachefile"
	"labeler/internal/foreground"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// cameraFinder tells which of the project's folders are those of fixed cameras.
type cameraFinder struct {
	catalog *Catalog

	relisting sync.Mutex
	// listed sums the hashes of the paths that cameras was made from.
	listed uint64

	mu      sync.Mutex
	cameras *foreground.Cameras
	// ordinary has the digest of each folder that proved to be of no fixed camera, which spares the next start a look.
	// It is read when it is first needed, and unsaved says that it has grown since.
	ordinary map[string]uint64
	unsaved  bool
}

var pathSeed = maphash.MakeSeed()

// current is nil until the first relist.
func (f *cameraFinder) current() *foreground.Cameras {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.cameras
}

// relist takes in the files of the last scan. What was learnt is kept if they are the same.
func (f *cameraFinder) relist() *foreground.Cameras {
	f.relisting.Lock()
	defer f.relisting.Unlock()
	var listed uint64
	f.catalog.eachPhoto(func(path string) { listed += maphash.String(pathSeed, path) })
	if cameras := f.current(); cameras != nil && listed == f.listed {
		return cameras
	}
	var listing foreground.Listing
	f.catalog.eachPhoto(listing.Add)
	cameras := foreground.NewCameras(&listing, f.catalog.readPhoto)
	f.listed = listed
	f.mu.Lock()
	defer f.mu.Unlock()
	f.cameras = cameras
	return cameras
}

// eachPhoto visits the paths of the image files that are there. It holds the lock for one at a time.
func (c *Catalog) eachPhoto(visit func(path string)) {
	for n := int32(0); ; n++ {
		file, ok := c.fileIfAny(n)
		if !ok {
			return
		}
		if file.state != gone && imagefile.KindOf(file.path) == imagefile.Image {
			visit(file.path)
		}
	}
}

func (c *Catalog) fileIfAny(n int32) (file, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if int(n) >= len(c.index.files) {
		return file{}, false
	}
	return c.index.file(n), true
}

func (c *Catalog) readPhoto(ctx context.Context, path string) (picture *imagefile.Picture, err error) {
	opened, _, err := openPhoto(ctx, c, path)
	if err != nil {
		return nil, err
	}
	err = opened.pictures(ctx, []question.Part{{}}, func(_ int, found *imagefile.Picture) error {
		picture = found
		return nil
	})
	return picture, err
}

func (f *cameraFinder) ordinaryPath() string {
	return filepath.Join(f.catalog.options.CacheDir, "ordinary-folders")
}

// fixed reports whether a photo is in a folder of fixed cameras.
func (f *cameraFinder) fixed(ctx context.Context, cameras *foreground.Cameras, path string) (bool, error) {
	folder, photos := cameras.Folder(path)
	if photos == 0 || f.isOrdinary(cameras, folder) {
		return false, nil
	}
	fixed, err := cameras.Fixed(ctx, path)
	if err == nil && !fixed {
		f.markOrdinary(cameras, folder)
	}
	return fixed, err
}

func (f *cameraFinder) isOrdinary(cameras *foreground.Cameras, folder string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.ordinaryFolders()[folder] == cameras.Digest(folder)
}

func (f *cameraFinder) markOrdinary(cameras *foreground.Cameras, folder string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ordinaryFolders()[folder] = cameras.Digest(folder)
	f.unsaved = true
}

// ordinaryFolders needs the lock. If the stored list is missing or damaged, the folders are looked at again.
func (f *cameraFinder) ordinaryFolders() map[string]uint64 {
	if f.ordinary == nil {
		f.ordinary = map[string]uint64{}
		_ = cachefile.Read(f.ordinaryPath(), func(data []byte) error { return json.Unmarshal(data, &f.ordinary) })
	}
	return f.ordinary
}

// remember is no more than an economy, so a cache that cannot be written is no fault.
func (f *cameraFinder) remember() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.unsaved && f.catalog.options.ShardDir == "" {
		f.unsaved = cachefile.Write(f.ordinaryPath(), func(w io.Writer) error { return json.NewEncoder(w).Encode(f.ordinary) }) != nil
	}
}
