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
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"
)

// format is one kind of image file. Of an animation or a stack, decode gives the first frame.
type format struct {
	name       string
	offset     int
	signatures []string
	config     func(io.Reader) (image.Config, error)
	decode     func(io.Reader) (image.Image, error)
}

// FormatNames lists the formats that can be read, for messages.
const FormatNames = "JPEG, PNG, TIFF, WebP, BMP, GIF or HEIC"

var formats = []format{
	{"JPEG", 0, []string{"\xff\xd8\xff"}, jpeg.DecodeConfig, jpeg.Decode},
	{"PNG", 0, []string{"\x89PNG"}, png.DecodeConfig, png.Decode},
	{"TIFF", 0, []string{"II*\x00", "MM\x00*"}, tiff.DecodeConfig, tiff.Decode},
	{"WebP", 8, []string{"WEBP"}, webp.DecodeConfig, webp.Decode},
	{"BMP", 0, []string{"BM"}, bmp.DecodeConfig, bmp.Decode},
	{"GIF", 0, []string{"GIF8"}, gif.DecodeConfig, gif.Decode},
	{"HEIC", 4, []string{"ftyphei", "ftyphev", "ftypmif1"}, heic.DecodeConfig, heic.Decode},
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

var errCutShort = errors.New("the file is cut short")

func (f format) explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, errCutShort) {
		return errCutShort
	}
	return fmt.Errorf("a damaged or unsupported %s file (%w)", f.name, err)
}
