// Package boxes reads a detector's boxes: MegaDetector's JSON, COCO, or YOLO's text files. It knows no project.
package boxes

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"

	"labeler/internal/question"
)

const (
	// DefaultConfidence is the threshold for a list that recommends none.
	DefaultConfidence = 0.2
	// maxFileBytes holds MegaDetector's results for some millions of images.
	maxFileBytes = 4 << 30
	// maxBoxes is for one file of the image folder.
	maxBoxes = 50_000
)

// List is the boxes of many files.
type List struct {
	Files []File
	// Confidence is the threshold that suits the detector.
	Confidence float64
}

// File is what a list says of one photo or video. Projects store it until the file has been read.
type File struct {
	// Path is as the list spells it.
	Path string `json:"-"`
	// Relative says that the boxes are in fractions of the picture, and not in pixels.
	Relative bool `json:"relative,omitempty"`
	// Width and Height are those of the picture that the boxes were drawn on, if the list says.
	Width  int   `json:"width,omitempty"`
	Height int   `json:"height,omitempty"`
	Boxes  []Box `json:"boxes,omitempty"`
	// Failure says why the detector could not look at the file, which is therefore not known to be empty.
	Failure string `json:"-"`
}

// Box is one detection.
type Box struct {
	// Area is its left, top, width and height.
	Area       [4]float64 `json:"area"`
	Confidence float64    `json:"confidence"`
	Category   string     `json:"category,omitempty"`
	// Frame is given for a box in a video.
	Frame *int `json:"frame,omitempty"`
}

// Placed is a box in the pixels of the upright picture.
type Placed struct {
	Box
	Pixels image.Rectangle
}

func invalid(format string, args ...any) error { return question.Invalidf("boxes", format, args...) }

// Read reads a JSON file, or YOLO's text files: their folder, a zip of it, or the data.yaml in it.
func Read(path string) (*List, error) {
	info, err := os.Stat(path)
	switch extension := filepath.Ext(path); {
	case err != nil:
		return nil, invalid("%v", err)
	case info.IsDir():
		return readYOLO(os.DirFS(path), "")
	case extension == ".yaml" || extension == ".yml":
		return readYOLO(os.DirFS(filepath.Dir(path)), "")
	case extension == ".txt":
		return readYOLO(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	case info.Size() > maxFileBytes:
		return nil, invalid("%s is over the limit of %d GiB; give it in parts", path, maxFileBytes>>30)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, invalid("%v", err)
	}
	return Parse(data)
}

// Parse reads a JSON file, or a zip of YOLO's text files.
func Parse(data []byte) (*List, error) {
	if !bytes.HasPrefix(data, []byte("PK")) {
		return readJSON(data)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, invalid("the zip file is damaged (%v)", err)
	}
	return readYOLO(archive, "")
}

// add refuses a box that cannot be what its format says.
func (f *File) add(box Box) error {
	// Detectors overshoot the edge a little; pixels where fractions belong do so by far.
	const (
		largestFraction = 2
		largestPixel    = 1e9
	)
	limit := largestPixel
	if f.Relative {
		limit = largestFraction
	}
	outside := slices.ContainsFunc(box.Area[:], func(x float64) bool { return !(math.Abs(x) <= limit) })
	switch {
	case outside && f.Relative:
		return fmt.Errorf("the box %v is not in fractions of the image, from 0 to 1", box.Area)
	case outside || box.Area[2] < 0 || box.Area[3] < 0:
		return fmt.Errorf("%v is not a box's left, top, width and height", box.Area)
	case !(box.Confidence <= 1):
		return fmt.Errorf("the confidence %v is not between 0 and 1", box.Confidence)
	case box.Frame != nil && *box.Frame < 0:
		return fmt.Errorf("there is no frame %d", *box.Frame)
	case len(f.Boxes) == maxBoxes:
		return fmt.Errorf("there are over %d boxes", maxBoxes)
	}
	// MegaDetector's tools strike a detection out by making its confidence negative.
	if box.Confidence >= 0 {
		box.Category = question.CleanName(box.Category)
		f.Boxes = append(f.Boxes, box)
	}
	return nil
}

// Place puts the boxes on an upright picture that has an EXIF orientation, the most confident first. They are
// cut to its edges, and those wholly outside are left out. It fails if they were drawn on another picture.
func (f *File) Place(width, height, orientation int) ([]Placed, error) {
	var turn question.Turn
	sameShape := func(w, h int) bool {
		const tolerance = 0.02
		return math.Abs(math.Log(float64(f.Width)*float64(h)/float64(f.Height)/float64(w))) < tolerance
	}
	sized := f.Width > 0 && f.Height > 0 && !f.Relative
	if sized && !sameShape(width, height) {
		if orientation < 5 || !sameShape(height, width) {
			return nil, fmt.Errorf("its boxes were drawn on a picture of %d by %d pixels, and it is %d by %d", f.Width, f.Height, width, height)
		}
		// The detector saw the pixels as they are stored.
		width, height = height, width
		turn = question.Turn{From: 1, To: orientation, Width: width, Height: height}
	}
	across := 1.0
	down := 1.0
	if f.Relative {
		across = float64(width)
		down = float64(height)
	} else if sized {
		across = float64(width) / float64(f.Width)
		down = float64(height) / float64(f.Height)
	}
	var placed []Placed
	for _, box := range f.Boxes {
		left, right := span(box.Area[0], box.Area[2], across)
		top, bottom := span(box.Area[1], box.Area[3], down)
		if pixels := image.Rect(left, top, right, bottom).Intersect(image.Rect(0, 0, width, height)); !pixels.Empty() {
			placed = append(placed, Placed{box, turn.Box(pixels)})
		}
	}
	slices.SortStableFunc(placed, func(a, b Placed) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return placed, nil
}

// span returns the nearest whole pixels, and at least one.
func span(start, length, scale float64) (from, to int) {
	from = int(math.Round(start * scale))
	return from, max(from+1, int(math.Round((start+length)*scale)))
}
