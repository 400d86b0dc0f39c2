package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/png"
	"io"
	"slices"

	"github.com/gen2brain/heic"
	"github.com/kovidgoyal/imaging/jpeg"
	"github.com/kovidgoyal/imaging/prism/meta/pngmeta"
	"github.com/kovidgoyal/imaging/prism/meta/webpmeta"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"
)

// format is one kind of image file. Of an animation or a stack, decode gives the first frame.
type format struct {
	name       string
	offset     int
	signatures []string
	decode     func(io.Reader) (image.Image, error)
	// config and metadata are nil for JPEG, whose header package jpegfile reads.
	config   func(io.Reader) (image.Config, error)
	metadata func([]byte) metadata
}

// FormatNames lists the formats that can be read, for messages.
const FormatNames = "JPEG, PNG, TIFF, WebP, BMP, GIF or HEIC"

var formats = []format{
	{"JPEG", 0, []string{"\xff\xd8\xff"}, jpeg.Decode, nil, nil},
	{"PNG", 0, []string{"\x89PNG"}, png.Decode, png.DecodeConfig, chunkMetadata(pngmeta.ExtractMetadata)},
	{"TIFF", 0, []string{"II*\x00", "MM\x00*", "II+\x00", "MM\x00+"}, tiff.Decode, tiff.DecodeConfig, tiffMetadata},
	{"WebP", 8, []string{"WEBP"}, decodeWebP, webp.DecodeConfig, chunkMetadata(webpmeta.ExtractMetadata)},
	{"BMP", 0, []string{"BM"}, bmp.Decode, bmp.DecodeConfig, noMetadata},
	{"GIF", 0, []string{"GIF8"}, decodeGIF, gif.DecodeConfig, noMetadata},
	{"HEIC", 4, []string{"ftyphei", "ftyphev", "ftypmif1"}, decodeHEIC, heic.DecodeConfig, heicMetadata},
}

func sniff(data []byte) (format, bool) {
	for _, f := range formats {
		head := data[min(f.offset, len(data)):]
		if slices.ContainsFunc(f.signatures, func(s string) bool { return bytes.HasPrefix(head, []byte(s)) }) {
			return f, true
		}
	}
	return format{}, false
}

func (f format) explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is cut short")
	}
	return fmt.Errorf("a damaged or unsupported %s file (%w)", f.name, err)
}
