// Package imagetest makes image files for tests.
package imagetest

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// Scene draws soft waves of colour under a little grain. Each seed gives another.
func Scene(width, height int, seed uint64) *image.RGBA {
	random := rand.New(rand.NewPCG(seed, 0))
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	for channel := range 3 {
		wave := func(length int) []float64 {
			values, turns, phase := make([]float64, length), 3+12*random.Float64(), 7*random.Float64()
			for i := range values {
				values[i] = 50 * math.Sin(phase+turns*float64(i)/float64(length))
			}
			return values
		}
		across, down := wave(width), wave(height)
		for i := range width * height {
			img.Pix[4*i+channel] = uint8(120 + across[i%width] + down[i/width] + float64(random.Uint32()&15))
			img.Pix[4*i+3] = 255
		}
	}
	return img
}

// JPEG encodes an image at high quality.
func JPEG(img image.Image) []byte {
	var out bytes.Buffer
	if err := jpeg.Encode(&out, img, &jpeg.Options{Quality: 92}); err != nil {
		panic(err)
	}
	return out.Bytes()
}

// PNG encodes an image.
func PNG(img image.Image) []byte {
	var out bytes.Buffer
	if err := png.Encode(&out, img); err != nil {
		panic(err)
	}
	return out.Bytes()
}

// WithSegment adds a segment at the start of a JPEG file.
func WithSegment(file []byte, marker byte, body []byte) []byte {
	return slices.Concat(file[:2], binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(body)+2)), body, file[2:])
}

// Place is the text of the GPS tag that WithExif writes.
const Place = "nest at 57.1N 3.7W"

// WithExif gives a JPEG file an orientation, a capture time and a GPS tag.
func WithExif(file []byte, orientation uint16, captured time.Time) []byte {
	type entry struct {
		Tag, Type    uint16
		Count, Value uint32
	}
	const ascii, short, long, undefined = 2, 3, 4, 7
	const photoAt, gpsAt, timeAt, placeAt = 50, 68, 86, 106
	exif := []byte("Exif\x00\x00II*\x00\x08\x00\x00\x00")
	for _, directory := range [][]entry{
		{{0x0112, short, 1, uint32(orientation)}, {0x8769, long, 1, photoAt}, {0x8825, long, 1, gpsAt}},
		{{0x9003, ascii, 20, timeAt}},
		{{0x001c, undefined, uint32(len(Place)), placeAt}},
	} {
		exif, _ = binary.Append(binary.LittleEndian.AppendUint16(exif, uint16(len(directory))), binary.LittleEndian, directory)
		exif = append(exif, 0, 0, 0, 0)
	}
	return WithSegment(file, 0xe1, append(exif, captured.Format("2006:01:02 15:04:05")+"\x00"+Place...))
}
