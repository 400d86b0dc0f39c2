package catalog

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"labeler/internal/imagefile"
	"labeler/internal/question"
	"labeler/internal/video"
)

// jpegHeadBytes holds the metadata of nearly every camera's JPEG files.
const jpegHeadBytes = 128 << 10

// Outline is what a file tells of itself before any picture is decoded.
type Outline struct {
	Path       string
	CapturedAt time.Time
	Camera     string
	Sequence   int
	// Length is the time from its first item to its last.
	Length time.Duration
	// Stack says that it has several pages, and HasParts that its items are pages, frames, a clip or boxes.
	Stack, HasParts bool
}

// Image returns the file as a source, with no id.
func (o Outline) Image() question.Image {
	return question.Image{Path: o.Path, CapturedAt: o.CapturedAt, Camera: o.Camera, Sequence: o.Sequence}
}

// CanOutline is false for a video in a bucket, which would have to be downloaded whole.
func (r *Reader) CanOutline(path string) bool {
	_, local := r.catalog.localPath(path)
	return local || imagefile.KindOf(path) != imagefile.Video
}

// Outline reads as little of a file as it can. See CanOutline.
func (r *Reader) Outline(ctx context.Context, path string) (Outline, error) {
	outline := Outline{Path: path}
	if file := r.boxes[path]; file != nil {
		outline.HasParts = len(file.Boxes) > 0
	}
	if imagefile.KindOf(path) == imagefile.Video {
		local, _ := r.catalog.localPath(path)
		header, err := video.Probe(ctx, local)
		if err != nil {
			return outline, err
		}
		outline.CapturedAt = header.CapturedAt
		outline.HasParts = true
		if !r.catalog.isClip(header.Duration) {
			outline.Length = time.Duration(header.Duration * float64(time.Second))
		}
		return outline, nil
	}
	file, stamp, err := r.catalog.source.Open(ctx, path)
	if err != nil {
		return outline, err
	}
	defer file.Close()
	picture, err := parseHeader(file, stamp)
	if err != nil {
		return outline, err
	}
	outline.CapturedAt = picture.CapturedAt
	outline.Camera = picture.Camera()
	outline.Sequence = picture.Sequence()
	outline.Stack = picture.Pages() > 1
	outline.HasParts = outline.HasParts || outline.Stack
	return outline, nil
}

// parseHeader returns a picture that may lack its pixels. Only a JPEG is sure to have its metadata before them.
func parseHeader(file io.Reader, stamp imagefile.Stamp) (*imagefile.Picture, error) {
	if picture, err := parseTIFFInPlace(file, stamp); !errors.Is(err, imagefile.ErrNotTIFF) {
		return picture, err
	}
	head := make([]byte, min(stamp.Size, jpegHeadBytes))
	if _, err := io.ReadFull(file, head); err != nil {
		return nil, err
	}
	if bytes.HasPrefix(head, []byte{0xff, 0xd8}) {
		if picture, err := imagefile.Parse(head); err == nil {
			return picture, nil
		}
	}
	data, err := imagefile.ReadAll(io.NopCloser(io.MultiReader(bytes.NewReader(head), file)), stamp)
	if err != nil {
		return nil, err
	}
	return imagefile.Parse(data)
}

// Detections says whether any of the reader's boxes has a category, and whether any has a confidence other than 1.
func (r *Reader) Detections() (categories, doubts bool) {
	for _, file := range r.boxes {
		for _, box := range file.Boxes {
			categories = categories || box.Category != ""
			doubts = doubts || box.Confidence != 1
		}
	}
	return categories, doubts
}
