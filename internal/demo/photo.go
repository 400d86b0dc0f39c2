package demo

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// exifBeforeTime is an Exif block up to the 20 bytes of its one tag: a big-endian TIFF header, a directory whose only
// entry is DateTime with its text at offset 26, and no further directory.
const exifBeforeTime = "Exif\x00\x00" + "MM\x00\x2a\x00\x00\x00\x08" +
	"\x00\x01" + "\x01\x32\x00\x02\x00\x00\x00\x14\x00\x00\x00\x1a" + "\x00\x00\x00\x00"

// savePhoto writes a JPEG file with a capture time, as a camera would.
func savePhoto(path string, picture image.Image, taken time.Time) error {
	var plain bytes.Buffer
	if err := jpeg.Encode(&plain, picture, &jpeg.Options{Quality: 92}); err != nil {
		return err
	}
	exif := []byte(exifBeforeTime + taken.Format("2006:01:02 15:04:05\x00"))
	header := binary.BigEndian.AppendUint16([]byte{0xff, 0xe1}, uint16(len(exif)+2))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	startMarker := plain.Next(2)
	return os.WriteFile(path, slices.Concat(startMarker, header, exif, plain.Bytes()), 0o644)
}
