package foreground

import (
	"cmp"
	"context"
	"errors"
	"image"
	"path"
	"sync"

	"labeler/internal/encoder"
	"labeler/internal/imagefile"
)

const (
	// One in referenceEvery of a camera's frames is a reference, within these bounds.
	referenceEvery  = 8
	leastReferences = 32
	mostReferences  = 128
	// maxBytes bounds the backgrounds that are in memory at once.
	maxBytes = 512 << 20
)

// Read returns the photo at a path. One that cannot be read is nil, and is passed over.
type Read func(ctx context.Context, path string) (*imagefile.Picture, error)

// Cameras finds the fixed cameras among some photos, and learns their backgrounds when they are first needed.
// The same photos always give the same backgrounds. It is safe for concurrent use.
type Cameras struct {
	folders map[string]*folder
	read    Read

	mu sync.Mutex
	// learnt lists the backgrounds in memory, the least recently used first.
	learnt []*scene
	bytes  int
}

// folder is a group of photos that may come from a few cameras.
type folder struct {
	*folderList

	mu            sync.Mutex
	probed, fixed bool
	scenes        map[sceneKey]*scene
}

// sceneKey tells apart the cameras of one folder, and each one's day and night.
type sceneKey struct {
	camera     string
	size       image.Point
	monochrome bool
}

func keyOf(picture *imagefile.Picture, input *image.NRGBA) sceneKey {
	return sceneKey{picture.Camera(), image.Pt(picture.Width, picture.Height), monochrome(input)}
}

// scene is the place for one background.
type scene struct {
	// learning is held while the background is learnt. The other fields are under the lock of the Cameras.
	learning   sync.Mutex
	background *background
	bytes      int
	// hopeless says that there are too few frames to learn from.
	hopeless bool
}

// NewCameras uses up the listing.
func NewCameras(listing *Listing, read Read) *Cameras {
	c := &Cameras{folders: map[string]*folder{}, read: read}
	for name, list := range listing.gather() {
		c.folders[name] = &folder{folderList: list, scenes: map[sceneKey]*scene{}}
	}
	return c
}

// Folder names the group that a photo is in, and gives the number of photos in that. The number is 0 if it is in none.
func (c *Cameras) Folder(file string) (name string, photos int) {
	for name = path.Dir(file); ; name = path.Dir(name) {
		if f := c.folders[name]; f != nil {
			return name, f.count
		}
		if name == path.Dir(name) {
			return name, 0
		}
	}
}

// Digest stands for the names of the photos in a group that Folder named. It is the same from run to run.
func (c *Cameras) Digest(name string) uint64 {
	if f := c.folders[name]; f != nil {
		return f.names
	}
	return 0
}

// Fixed reports whether a photo's folder is that of fixed cameras. The first call for a folder reads a few of its photos.
func (c *Cameras) Fixed(ctx context.Context, file string) (bool, error) {
	name, photos := c.Folder(file)
	if photos < leastFrames {
		return false, nil
	}
	f := c.folders[name]
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.probed {
		frames, err := c.probe(ctx, f)
		if err != nil {
			return false, err
		}
		f.fixed = areFixed(frames)
		f.probed = true
	}
	return f.fixed, nil
}

// readIfSound returns nil for a photo that cannot be read. An error is no fault of the photo, and may pass.
func (c *Cameras) readIfSound(ctx context.Context, file listedFile) (*imagefile.Picture, error) {
	picture, err := c.read(ctx, file.path)
	if errors.Is(err, imagefile.ErrUnavailable) || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return picture, nil
}

// Describe returns the views of a frame against the background of the photos beside file, or none if it has no such.
func (c *Cameras) Describe(ctx context.Context, model encoder.Encoder, file string, frame Frame) ([]encoder.Vector, error) {
	if fixed, err := c.Fixed(ctx, file); !fixed || err != nil {
		return nil, err
	}
	name, _ := c.Folder(file)
	b, err := c.backgroundOf(ctx, model, c.folders[name], keyOf(frame.Picture, frame.Input))
	if b == nil {
		return nil, err
	}
	return b.describe(ctx, model, file, frame)
}

// HasRoom reports whether a photo can be described without putting another folder's background out of memory.
// Where it cannot, working through the folders one by one is quicker.
func (c *Cameras) HasRoom(file string) bool {
	name, photos := c.Folder(file)
	if photos == 0 {
		return false
	}
	f := c.folders[name]
	f.mu.Lock()
	defer f.mu.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	// Those that have begun need room for their nights too.
	return len(f.scenes) > 0 || c.bytes < maxBytes/2
}

func (c *Cameras) backgroundOf(ctx context.Context, model encoder.Encoder, f *folder, key sceneKey) (*background, error) {
	f.mu.Lock()
	if f.scenes[key] == nil {
		f.scenes[key] = &scene{}
	}
	s := f.scenes[key]
	f.mu.Unlock()

	s.learning.Lock()
	defer s.learning.Unlock()
	if b := c.use(s); b != nil || s.hopeless {
		return b, nil
	}
	samples, err := c.sample(ctx, model, f, key)
	if err != nil {
		return nil, err
	}
	if s.hopeless = len(samples) < leastFrames/2; s.hopeless {
		return nil, nil
	}
	b := newBackground(samples)
	c.keep(s, b, b.bytes(samples[0].patches.cells.Cols))
	return b, nil
}

// sample looks at the first frames of a scene, in the folder's random order, until it has its share of them.
func (c *Cameras) sample(ctx context.Context, model encoder.Encoder, f *folder, key sceneKey) (samples []sample, _ error) {
	size := model.InputSize(key.size.X, key.size.Y)
	for tried, file := range f.files {
		if len(samples) == mostReferences || (len(samples) >= leastReferences && tried*referenceEvery >= f.count) {
			break
		}
		picture, err := c.readIfSound(ctx, file)
		if err != nil {
			return nil, err
		}
		if picture == nil || picture.Camera() != key.camera || image.Pt(picture.Width, picture.Height) != key.size {
			continue
		}
		if input, err := picture.Resized(ctx, size.X, size.Y); err == nil && keyOf(picture, input) == key {
			samples = append(samples, sample{file.path, patchCells(model.Embed(input)), pixelCells(input)})
		}
	}
	return samples, ctx.Err()
}
