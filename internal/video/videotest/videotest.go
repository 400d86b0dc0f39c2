// Package videotest makes films for tests, in which each frame shows its own number.
package videotest

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"os/exec"
	"slices"
	"testing"
)

// The size of a numbered frame, which has a stripe for each bit of its number.
const (
	Width  = 96
	Height = 64
	bits   = 12
)

// Need skips the test without ffmpeg, except in CI.
func Need(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
}

// Run runs ffmpeg and returns its output.
func Run(t testing.TB, stdin []byte, args ...string) []byte {
	t.Helper()
	Need(t)
	var log bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "ffmpeg", append([]string{"-v", "error", "-y"}, args...)...)
	cmd.Stdin = bytes.NewReader(stdin)
	cmd.Stderr = &log
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("ffmpeg %q: %v\n%s", args, err, &log)
	}
	return out
}

// Write encodes grey frames, 25 a second, with ffmpeg's output options.
func Write(t testing.TB, path string, frames []*image.Gray, options ...string) {
	t.Helper()
	var pixels []byte
	for _, frame := range frames {
		pixels = append(pixels, frame.Pix...)
	}
	size := fmt.Sprintf("%dx%d", frames[0].Rect.Dx(), frames[0].Rect.Dy())
	source := []string{"-f", "rawvideo", "-pix_fmt", "gray", "-s", size, "-framerate", "25", "-i", "pipe:0", "-pix_fmt", "yuv420p"}
	Run(t, pixels, slices.Concat(source, options, []string{"file:" + path})...)
}

// Numbered writes a film whose frames Number can read. The lowest quarter of each is grey.
func Numbered(t testing.TB, path string, count int, options ...string) {
	t.Helper()
	frames := make([]*image.Gray, count)
	for n := range frames {
		frames[n] = image.NewGray(image.Rect(0, 0, Width, Height))
		for i := range frames[n].Pix {
			if i/Width >= Height*3/4 {
				frames[n].Pix[i] = 128
			} else if n>>(i%Width*bits/Width)&1 == 1 {
				frames[n].Pix[i] = 255
			}
		}
	}
	Write(t, path, frames, options...)
}

// Number reads an upright frame of a numbered film, at any size.
func Number(frame image.Image) int {
	n, size := 0, frame.Bounds().Size()
	for bit := range bits {
		if _, green, _, _ := frame.At((2*bit+1)*size.X/(2*bits), size.Y/3).RGBA(); green > 0x8000 {
			n |= 1 << bit
		}
	}
	return n
}
