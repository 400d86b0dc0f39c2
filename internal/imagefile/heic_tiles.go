package imagefile

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	"slices"

	"github.com/gen2brain/heic"
	"golang.org/x/sync/errgroup"

	"labeler/internal/cores"
	"labeler/internal/imagefile/heiffile"
)

// ffmpegPixels is about how many the library decodes in the time that ffmpeg takes to start.
const ffmpegPixels = 600_000

// tileVisitor may be called from several goroutines. The planes have 8 bits, and are good until it returns.
type tileVisitor func(tile heiffile.Tile, planes *image.YCbCr)

// decodeHEIC returns an area of an image, from the tiles that it touches.
func decodeHEIC(img heiffile.Image, area image.Rectangle, toRGB func(planes *image.YCbCr) *image.NRGBA) (*image.NRGBA, error) {
	tiles := slices.DeleteFunc(slices.Clone(img.Tiles), func(tile heiffile.Tile) bool { return !tile.Area.Overlaps(area) })
	if len(tiles) == 0 {
		return nil, errWrongSize
	}
	format := tiles[0].Format()
	if slices.ContainsFunc(tiles, func(tile heiffile.Tile) bool { return tile.Format() != format }) {
		return nil, errors.New("its tiles differ in kind")
	}
	// libheif pads narrower planes to a stride of 64, and the library then mislays their rows.
	if narrowest := 64 - 15; format.Size.X < narrowest || (format.Deep && format.Size.X < 2*narrowest) {
		return nil, errors.New("it is too narrow")
	}
	if err := errors.Join(checkSize(area.Size()), checkSize(image.Pt(format.Size.X*len(tiles), format.Size.Y))); err != nil {
		return nil, err
	}
	out := image.NewNRGBA(image.Rectangle{Max: area.Size()})
	paint := func(tile heiffile.Tile, planes *image.YCbCr) {
		mendEdges(planes, format)
		draw.Draw(out, tile.Area.Sub(area.Min), toRGB(planes), image.Point{}, draw.Src)
	}
	// The library has the last word on whatever ffmpeg finds fault with.
	if !format.Deep && len(tiles)*format.Size.X*format.Size.Y > ffmpegPixels && decodeWithFFmpeg(tiles, format, paint) == nil {
		return out, nil
	}
	return out, decodeWithLibrary(tiles, format, paint)
}

func decodeWithLibrary(tiles []heiffile.Tile, format heiffile.Format, visit tileVisitor) error {
	// libheif always makes 4:4:4 first, and cuts samples to 8 bits only on its way to something else.
	chroma := heiffile.Chroma444
	if format.Deep {
		chroma = heiffile.Chroma422
	}
	var group errgroup.Group
	group.SetLimit(cores.Count())
	for _, tile := range tiles {
		group.Go(cores.AtThisPriority(func() (err error) {
			defer recoverDamaged(&err)
			raw, err := heic.Decode(bytes.NewReader(tile.File(chroma)))
			if err != nil {
				return err
			}
			planes, ok := raw.(*image.YCbCr)
			if !ok || planes.Rect.Size() != format.Size {
				return errWrongSize
			}
			visit(tile, planes)
			return nil
		}))
	}
	return group.Wait()
}

// mendEdges replaces the samples that the library gets wrong with their neighbours.
// It is done after ffmpeg too, so that features do not depend on the decoder.
func mendEdges(planes *image.YCbCr, format heiffile.Format) {
	width, height := planes.Rect.Dx(), planes.Rect.Dy()
	if height < 2 {
		return
	}
	// The library frees its buffer before returning it, which scribbles over the first samples.
	copy(planes.Y[:32], planes.Y[planes.YStride:])
	if format.Chroma == heiffile.Chroma444 {
		return
	}
	// It interpolates the outermost chroma from the wrong places.
	last, stride := planes.COffset(width-1, 0), planes.CStride
	for _, plane := range [][]uint8{planes.Cb, planes.Cr} {
		copy(plane[:stride], plane[stride:])
		copy(plane[(height-1)*stride:][:stride], plane[(height-2)*stride:])
		for y := range height {
			line := plane[y*stride:]
			line[0] = line[1]
			line[last] = line[last-1]
		}
	}
}
