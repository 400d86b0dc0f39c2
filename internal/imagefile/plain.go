package imagefile

import (
	"bytes"
	"fmt"
	"hash"
	"image"
	"image/draw"
	"image/gif"
	"image/png"
	"io"

	"github.com/kovidgoyal/imaging/prism/meta/pngmeta"

	"labeler/internal/imagefile/bands"
)

// plainPixels are those of a format that a library decodes whole.
type plainPixels struct {
	data []byte
	read func(io.Reader) (image.Image, error)
}

func openPlain(data []byte, readConfig func(io.Reader) (image.Config, error), read func(io.Reader) (image.Image, error)) (header, error) {
	config, err := readConfig(bytes.NewReader(data))
	return header{size: image.Pt(config.Width, config.Height), layout: bands.LayoutOf(config.ColorModel), pixels: plainPixels{data, read}}, err
}

func (plainPixels) cost(r request) int64 { return r.allPixels() }

func (p plainPixels) decode(request) (raster, error) {
	img, err := p.read(bytes.NewReader(p.data))
	return raster{whole: img}, err
}

func (p plainPixels) identify(digest hash.Hash) (pixels, error) {
	img, err := p.read(bytes.NewReader(p.data))
	if err != nil {
		return nil, err
	}
	return heldPixels{img}.identify(digest)
}

// heldPixels are at hand already.
type heldPixels struct{ img image.Image }

func (heldPixels) cost(r request) int64 { return r.allPixels() }

func (p heldPixels) decode(request) (raster, error) {
	// This is the one type that is not copied on its way to the caller.
	if img, ok := p.img.(*image.NRGBA); ok {
		return raster{whole: crop(img, img.Rect)}, nil
	}
	return raster{whole: p.img}, nil
}

func (p heldPixels) identify(digest hash.Hash) (pixels, error) {
	bounds := p.img.Bounds()
	fmt.Fprintln(digest, bounds.Dx(), bounds.Dy())
	if deep := bands.FromImage(p.img); deep != nil {
		digest.Write(deep.Bands[0].Data)
		return p, nil
	}
	line := image.NewRGBA(image.Rect(0, 0, bounds.Dx(), 1))
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		draw.Draw(line, line.Rect, p.img, image.Pt(bounds.Min.X, y), draw.Src)
		digest.Write(line.Pix)
	}
	return p, nil
}

func openPNG(data []byte) (header, error) {
	h, err := openPlain(data, png.DecodeConfig, png.Decode)
	if err != nil {
		return h, err
	}
	if bytes.LastIndex(data, []byte("IEND")) < 0 {
		return h, io.ErrUnexpectedEOF
	}
	if metadata, damaged := pngmeta.ExtractMetadata(bytes.NewReader(data)); damaged == nil && metadata != nil {
		h.exif = metadata.ExifData()
		h.profile, _ = metadata.ICCProfileData()
	}
	return h, nil
}

func openGIF(data []byte) (header, error) { return openPlain(data, gif.DecodeConfig, decodeGIF) }

// decodeGIF places the first frame, which may be smaller than the image.
func decodeGIF(r io.Reader) (image.Image, error) {
	var head bytes.Buffer
	config, err := gif.DecodeConfig(io.TeeReader(r, &head))
	if err != nil {
		return nil, err
	}
	frame, err := gif.Decode(io.MultiReader(&head, r))
	if err != nil {
		return nil, err
	}
	out := image.NewRGBA(image.Rect(0, 0, config.Width, config.Height))
	draw.Draw(out, frame.Bounds(), frame, frame.Bounds().Min, draw.Src)
	return out, nil
}
