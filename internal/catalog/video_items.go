package catalog

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"labeler/internal/db"
	"labeler/internal/imagefile"
	"labeler/internal/question"
	"labeler/internal/video"
)

// chosenDraw is the draw of a frame that a person chose, which must never be an audit.
const chosenDraw = 1

// markChosenFrames gives chosenDraw to the frames among parts that have just been added.
func (m *rowMaker) markChosenFrames(parts []db.PartRow) {
	images := m.rows.Images[len(m.rows.Images)-len(parts):]
	for i, part := range parts {
		if part.Kind == question.Frame && !part.IsBox() {
			images[i].Draw = chosenDraw
		}
	}
}

// Videos lists the sources that are videos and are in the folder, in path order.
func (c *Catalog) Videos() (videos []question.Image) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for source := range c.index.partsOf {
		if item := c.index.item(source); item.isVideo && item.present {
			videos = append(videos, c.index.describe(question.ImageID(source)))
		}
	}
	slices.SortFunc(videos, func(a, b question.Image) int { return cmp.Compare(a.Path, b.Path) })
	return videos
}

// HasVideos reports whether any video has been read.
func (c *Catalog) HasVideos() bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.index.hasVideos
}

func (c *Catalog) videoOf(ctx context.Context, source question.ImageID) (videoFile, error) {
	opened, err := c.openSource(ctx, source)
	file, ok := opened.(videoFile)
	if err == nil && !ok {
		err = question.Errorf(question.NotFound, "image %d is not of a video", source)
	}
	return file, err
}

// Film returns the film of a video, or of one of its parts.
func (c *Catalog) Film(ctx context.Context, id question.ImageID) (*video.Film, error) {
	file, err := c.videoOf(ctx, id)
	if err != nil {
		return nil, err
	}
	return file.film(ctx)
}

// AddFrames makes items of frames of a video, unless they are already, and has them embedded next.
func (c *Catalog) AddFrames(ctx context.Context, source question.ImageID, numbers ...int) ([]question.ImageID, error) {
	film, err := c.Film(ctx, source)
	if err != nil {
		return nil, err
	}
	parts := make([]question.Part, len(numbers))
	for i, n := range numbers {
		if err := checkFrame(film, n); err != nil {
			return nil, err
		}
		parts[i] = FramePart(film, n)
	}
	ids, err := c.AddParts(ctx, source, parts...)
	if c.films.serving.Load() {
		c.Want(ids...)
		c.Rescan()
	}
	return ids, err
}

// FrameCount returns how many frames a video has that can be added: none if it is gone, or is asked about whole.
func (c *Catalog) FrameCount(ctx context.Context, source question.ImageID) (int, error) {
	if !slices.ContainsFunc(c.Parts(source), func(part question.Image) bool { return !part.Missing && part.Kind == question.Frame }) {
		return 0, nil
	}
	film, err := c.Film(ctx, source)
	if err != nil {
		return 0, err
	}
	return film.Frames, nil
}

func checkFrame(film *video.Film, n int) error {
	if n < 0 || n >= film.Frames {
		return question.Invalidf("frame", "the video has frames 0 to %d, and no frame %d", film.Frames-1, n)
	}
	return nil
}

// RenderFrame returns any frame of a video for a browser, whether or not it is an item.
func (c *Catalog) RenderFrame(ctx context.Context, source question.ImageID, n int) ([]byte, error) {
	film, err := c.Film(ctx, source)
	if err == nil {
		err = checkFrame(film, n)
	}
	if err != nil {
		return nil, err
	}
	pixels, err := film.Frame(ctx, n)
	if err != nil {
		return nil, question.Errorf(question.Unavailable, "%v", err)
	}
	return imagefile.FromPixels(pixels).Render(ctx, Screen)
}

func (c *Catalog) clipFile(ctx context.Context, source question.ImageID) ([]byte, error) {
	file, err := c.videoOf(ctx, source)
	if err != nil {
		return nil, err
	}
	opened, err := os.Open(file.path)
	if err != nil {
		return nil, err
	}
	return imagefile.ReadAll(opened, file.stamp)
}

// Playable returns the path of an MP4 file of a whole clip, which browsers play.
func (c *Catalog) Playable(ctx context.Context, id question.ImageID) (string, error) {
	if item, _ := c.Image(id); item.Kind != question.Clip {
		return "", question.Errorf(question.NotFound, "image %d is not a clip", id)
	}
	file, err := c.videoOf(ctx, id)
	if err != nil {
		return "", err
	}
	header, err := file.header(ctx)
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf("%x.mp4", file.wholeHash)
	path, err, _ := c.rendering.Do(name, func() (any, error) {
		return c.cachedFile("playable", name, renderCacheBytes, func(w io.Writer) error { return header.Playable(context.WithoutCancel(ctx), w) })
	})
	return path.(string), err
}

// PlayableStretch returns the path of an MP4 file of the frames from first up to end, no longer than side,
// with rate of them a second.
func (c *Catalog) PlayableStretch(ctx context.Context, source question.ImageID, first, end, side int, rate float64) (string, error) {
	file, err := c.videoOf(ctx, source)
	if err != nil {
		return "", err
	}
	film, err := file.film(ctx)
	if err != nil {
		return "", err
	}
	if err := checkFrame(film, first); err != nil {
		return "", err
	}
	end = min(end, film.Frames)
	name := fmt.Sprintf("%x-%d-%d-%d-%g.mp4", file.wholeHash, first, end, side, rate)
	size := film.Within(side)
	return c.cachedFile("playable", name, renderCacheBytes, func(w io.Writer) error {
		return video.Encode(ctx, w, size, rate, film.Range(ctx, first, end, size))
	})
}
