package imagefile

import (
	"bytes"
	"image"
	"io"

	"golang.org/x/image/riff"
	"golang.org/x/image/webp"
)

func openWebP(data []byte) (header, error) {
	h, err := openPlain(data, webp.DecodeConfig, decodeWebP)
	if err != nil {
		return h, err
	}
	_, chunks, damaged := riff.NewReader(bytes.NewReader(data))
	for damaged == nil {
		var id riff.FourCC
		var body io.Reader
		id, _, body, damaged = chunks.Next()
		switch string(id[:]) {
		case "EXIF":
			h.exif, damaged = io.ReadAll(body)
		case "ICCP":
			h.profile, damaged = io.ReadAll(body)
		}
	}
	return h, nil //nolint:nilerr // damaged metadata counts as none
}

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
