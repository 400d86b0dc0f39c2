package imagefile

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	"image/gif"
	"io"

	"github.com/gen2brain/heic"
	"golang.org/x/image/webp"
)

// decodeWebP mends the colours of lossy files: they use video's range, which Go takes for JPEG's.
func decodeWebP(r io.Reader) (image.Image, error) {
	decoded, err := webp.Decode(r)
	switch img := decoded.(type) {
	case *image.YCbCr:
		return fromYCbCr(img, newColourMatrix(bt601, false)), err
	case *image.NYCbCrA:
		out := fromYCbCr(&img.YCbCr, newColourMatrix(bt601, false))
		for i := range len(out.Pix) / 4 {
			out.Pix[4*i+3] = img.A[i/out.Rect.Dx()*img.AStride+i%out.Rect.Dx()]
		}
		return out, err
	}
	return decoded, err
}

// decodeHEIC converts the decoder's raw planes by the matrix and range that the file names.
func decodeHEIC(r io.Reader) (image.Image, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	decoded, err := heic.Decode(bytes.NewReader(data))
	img, ok := decoded.(*image.YCbCr)
	if !ok {
		return decoded, err
	}
	// libheif pads narrower planes to this stride, and the decoder then mislays their rows.
	if img.CStride < 64 {
		return nil, errors.New("it is too narrow")
	}
	// The decoder frees its buffer before returning it, which scribbles over the first samples.
	if scribbled := min(32, img.YStride); img.Rect.Dy() > 1 {
		copy(img.Y[:scribbled], img.Y[img.YStride:])
	}
	return fromYCbCr(img, heicMatrix(data)), nil
}

// heicMatrix reads the nclx box. Without one, an iPhone's photo has a profile and full range,
// and other files have HEVC's default, video range.
func heicMatrix(data []byte) colourMatrix {
	_, box, ok := bytes.Cut(data, []byte("colrnclx"))
	if !ok || len(box) < 7 {
		return newColourMatrix(bt601, bytes.Contains(data, []byte("colrprof")))
	}
	weights, ok := map[byte]lumaWeights{1: bt709, 9: bt2020}[box[5]] // the codes of ITU-T H.273
	if !ok {
		weights = bt601
	}
	return newColourMatrix(weights, box[6]&0x80 != 0)
}

// decodeGIF places the first frame, which may be smaller than the image.
func decodeGIF(r io.Reader) (image.Image, error) {
	var header bytes.Buffer
	config, err := gif.DecodeConfig(io.TeeReader(r, &header))
	if err != nil {
		return nil, err
	}
	frame, err := gif.Decode(io.MultiReader(&header, r))
	if err != nil {
		return nil, err
	}
	out := image.NewRGBA(image.Rect(0, 0, config.Width, config.Height))
	draw.Draw(out, frame.Bounds(), frame, frame.Bounds().Min, draw.Src)
	return out, nil
}
