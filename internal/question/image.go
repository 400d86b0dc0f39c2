package question

import "time"

// ImageID names a distinct image content. Ids are dense from 1 and never reused.
type ImageID int64

// Image is one content, however many files hold it.
type Image struct {
	ID ImageID
	// Path is one file that holds the image, or the last that did: relative, with forward slashes.
	Path string
	// Width and Height are those of the upright, full-size image.
	Width, Height int
	// CapturedAt is the camera's clock reading, or zero.
	CapturedAt time.Time
	// Draw is uniform in [0, 1), fixed at first sight. The lowest draws are the audit images.
	Draw float64
	// Missing says that no file holds the image any more.
	Missing bool
}

// File is a path in the image folder and the image that it holds, 0 if not yet known.
type File struct {
	Path  string
	Image ImageID
}
