package foreground

import (
	"cmp"
	"context"
	"image"
	"slices"

	"labeler/internal/al"
	"labeler/internal/imagefile"
	"labeler/internal/stats"
)

const (
	// ProbeFrames is how many frames of a folder tell whether its cameras are fixed.
	ProbeFrames = 16
	// sameScene is the share of chance's novelty under which frames show one scene.
	sameScene = 0.8
	// leastTexture is the share of a frame's cells that must show something, for it to have a say.
	leastTexture = 0.03
)

var probeSize = image.Pt(128, 96)

// Miniature is as much of a photo as tells whether its camera is fixed.
type Miniature struct {
	camera string
	pixels *image.NRGBA
}

// miniatureOf has no pixels if the picture cannot be decoded.
func miniatureOf(ctx context.Context, picture *imagefile.Picture, camera string) Miniature {
	pixels, _ := picture.Resized(ctx, probeSize.X, probeSize.Y)
	return Miniature{camera, pixels}
}

// Miniature shrinks the encoder's input, which spares decoding the photo again.
func (f Frame) Miniature(ctx context.Context) Miniature {
	return miniatureOf(ctx, imagefile.FromPixels(f.Input), f.Picture.Camera())
}

// Unrelated reports whether [ProbeFrames] photos, drawn at random from a folder, prove that it has no fixed camera.
// No two may share a scene. That is far stricter than [Cameras.Fixed], so that the draw does not decide the outcome.
func Unrelated(photos []Miniature) bool {
	var frames []grid
	for _, photo := range photos {
		if photo.pixels != nil && photo.camera == photos[0].camera {
			frames = append(frames, pixelCells(photo.pixels))
		}
	}
	if len(frames) < ProbeFrames {
		return false
	}
	ratios := noveltyAgainstChance(frames)
	return len(ratios) >= len(frames)*3/4 && slices.Min(ratios) >= sameScene
}

// probe takes the frames of whichever camera first has enough, since those of two cameras share nothing.
func (c *Cameras) probe(ctx context.Context, f *folder) (most []grid, _ error) {
	const patience = 8 * ProbeFrames
	byCamera := map[string][]grid{}
	for rest := f.files[:min(len(f.files), patience)]; len(rest) > 0 && len(most) < ProbeFrames; {
		wanted := min(ProbeFrames-len(most), len(rest))
		photos, err := c.readMiniatures(ctx, rest[:wanted])
		if err != nil {
			return nil, err
		}
		rest = rest[wanted:]
		for _, photo := range photos {
			if photo.pixels == nil {
				continue
			}
			byCamera[photo.camera] = append(byCamera[photo.camera], pixelCells(photo.pixels))
			if len(byCamera[photo.camera]) > len(most) {
				most = byCamera[photo.camera]
			}
		}
	}
	return most, ctx.Err()
}

// readMiniatures uses every core, since the others are soon waiting for the outcome.
func (c *Cameras) readMiniatures(ctx context.Context, files []listedFile) ([]Miniature, error) {
	photos, errs := make([]Miniature, len(files)), make([]error, len(files))
	al.Parallel(len(files), 1, func(i, _ int) {
		var picture *imagefile.Picture
		if picture, errs[i] = c.readIfSound(ctx, files[i]); picture != nil {
			photos[i] = miniatureOf(ctx, picture, picture.Camera())
		}
	})
	return photos, cmp.Or(errs...)
}

// areFixed reports whether the typical frame's texture matches that of other frames better in place than shifted by a cell.
// Aligned portraits share their outlines alone, and photos on a plain ground have no texture to share.
func areFixed(frames []grid) bool {
	if len(frames) < leastFrames/2 {
		return false
	}
	ratios := noveltyAgainstChance(frames)
	return len(ratios) >= len(frames)/4 && stats.Median(ratios) < sameScene
}

// noveltyAgainstChance has a ratio for each frame that has enough texture.
func noveltyAgainstChance(frames []grid) (ratios []float32) {
	all := newReferences(frames)
	for own, frame := range frames {
		shifted := grid{frame.size, frame.cells.RowRange(1, frame.cells.Rows)}
		inPlace := texturedNovelty(all, frame, own)
		if float64(len(inPlace)) >= leastTexture*float64(frame.cells.Rows) {
			ratios = append(ratios, (stats.Median(inPlace)+leastUnrest)/(stats.Median(texturedNovelty(all, shifted, own))+leastUnrest))
		}
	}
	return ratios
}

func texturedNovelty(all *references, frame grid, own int) (shown []float32) {
	for cell, novelty := range all.novelty(frame, own, 1) {
		if textured(frame.cells.Row(cell)) {
			shown = append(shown, novelty)
		}
	}
	return shown
}
