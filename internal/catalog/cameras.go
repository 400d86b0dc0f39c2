package catalog

import (
	"context"
	"encoding/json"
	"hash/maphash"
	"os"
	"path/filepath"
	"sync"

	"labeler/internal/foreground"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// cameraFinder tells which of the project's folders are those of fixed cameras.
type cameraFinder struct {
	catalog *Catalog

	mu      sync.Mutex
	cameras *foreground.Cameras
	// listed sums the hashes of the paths that cameras was made from.
	listed uint64
	// ordinary has the number of photos in each folder that proved to be of no fixed camera, which spares the next start a look.
	ordinary map[string]int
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
	var listing foreground.Listing
	var listed uint64
	for n := int32(0); ; n++ {
		file, ok := f.catalog.fileIfAny(n)
		if !ok {
			break
		}
		if file.state != gone && imagefile.KindOf(file.path) == imagefile.Image {
			listing.Add(file.path)
			listed += maphash.String(pathSeed, file.path)
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.cameras == nil || listed != f.listed {
		f.cameras = foreground.NewCameras(&listing, f.catalog.readPhoto)
		f.listed = listed
	}
	return f.cameras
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
	return filepath.Join(f.catalog.options.CacheDir, "ordinary-folders.json")
}

// fixed reports whether a photo is in a folder of fixed cameras.
func (f *cameraFinder) fixed(ctx context.Context, cameras *foreground.Cameras, path string) (bool, error) {
	folder, photos := cameras.Folder(path)
	f.mu.Lock()
	if f.ordinary == nil {
		f.ordinary = map[string]int{}
		// If the list is missing or damaged, the folders are looked at again.
		stored, _ := os.ReadFile(f.ordinaryPath())
		if json.Unmarshal(stored, &f.ordinary) != nil || f.ordinary == nil {
			f.ordinary = map[string]int{}
		}
	}
	known := f.ordinary[folder] == photos
	f.mu.Unlock()
	if known {
		return false, nil
	}
	fixed, err := cameras.Fixed(ctx, path)
	if err == nil && !fixed {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.ordinary[folder] = photos
	}
	return fixed, err
}

// remember is no more than an economy, so a cache that cannot be written is no fault.
func (f *cameraFinder) remember() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if stored, err := json.Marshal(f.ordinary); err == nil && len(f.ordinary) > 0 && f.catalog.options.ShardDir == "" {
		_ = os.WriteFile(f.ordinaryPath(), stored, 0o600)
	}
}
