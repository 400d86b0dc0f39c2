package question

import (
	"fmt"
	"image"
	"time"
)

// ImageID names an item. Ids are dense from 1, in the order of first sight, and never reused.
type ImageID int64

// Image is an item: a photo, a frame of a video, a whole clip, or a box in one of them.
// It is one item however many files hold it.
type Image struct {
	ID ImageID
	// Source stands for all that the item's file holds. A photo is its own source.
	Source ImageID
	Part
	// Path is one file that holds the image, or the last that did: relative, with forward slashes.
	Path string
	// Width and Height are those of the item itself, upright and at full size.
	Width, Height int
	// WholeSize is that of the picture that a box is cut from, and Detection what the detector said of the box.
	WholeSize image.Point
	Detection Detection
	// CapturedAt is the camera's clock reading, or zero.
	CapturedAt time.Time
	// Camera is the make, model and serial number, as far as the file gives them.
	Camera string
	// Sequence is the place in a burst, from 1, or 0 if the camera does not say.
	Sequence int
	// Draw is uniform in [0, 1), fixed at first sight. The lowest draws are the audit images.
	Draw float64
	// Missing says that the item is not on offer: no file holds it any more, or it is Withdrawn.
	Missing bool
	// Withdrawn says that it is not asked about, though its file may be there: a video is asked
	// about by its parts, and so is a photo once there are boxes.
	Withdrawn bool
}

// Detection is a detector's word on a box. It is never taken for a label.
type Detection struct {
	Category   string
	Confidence float64
}

// Name tells the item from the others of its file. A photo's name is its path.
func (i Image) Name() string { return i.Path + i.Suffix() }

// PartKind says which picture of a file an item shows.
type PartKind uint8

// The kinds of part. Projects store their numbers.
const (
	// Whole is the one picture of a photo.
	Whole PartKind = iota
	// Frame is one frame of a video.
	Frame
	// Clip is a short video as a whole.
	Clip
	// Page is one picture of a stack. The first is its file's source too, as a photo is.
	Page
)

// Part says where in its file an item lies. The zero Part is a whole photo.
type Part struct {
	Kind PartKind
	// Frame counts from 0, and Time is when that frame shows.
	Frame int
	Time  time.Duration
	// Box, unless it is empty, is the item's area in the upright picture.
	Box image.Rectangle
}

// IsBox says that the item is an area of a larger picture.
func (p Part) IsBox() bool { return !p.Box.Empty() }

// IsNumbered says that Frame tells the item from the others of its file.
func (p Part) IsNumbered() bool { return p.Kind == Frame || p.Kind == Page }

// Unboxed returns the part that a box is cut from.
func (p Part) Unboxed() Part {
	p.Box = image.Rectangle{}
	return p
}

// Suffix is what the part adds to the path of its file. Features are stored under it, so it must not change.
func (p Part) Suffix() (suffix string) {
	switch {
	case p.Kind == Frame, p.Kind == Page && p.Frame > 0:
		suffix = fmt.Sprintf("#frame=%d", p.Frame)
	case p.Kind == Clip:
		suffix = "#clip"
	}
	if p.IsBox() {
		suffix += fmt.Sprintf("#box=%d,%d,%d,%d", p.Box.Min.X, p.Box.Min.Y, p.Box.Dx(), p.Box.Dy())
	}
	return suffix
}

// File is a path in the image folder and an image that it holds, 0 if not yet known.
type File struct {
	Path  string
	Image ImageID
}
