package video

import (
	"context"
	"fmt"
	"image"
	"io"
	"iter"
	"slices"
	"strings"
)

// playedSide is the longest side of a clip that is encoded for a browser.
const playedSide = 1280

// mp4 writes a file that plays while it arrives, with nothing of the camera's notes, such as its place.
var mp4 = []string{"-map_metadata", "-1", "-map_chapters", "-1", "-movflags", "frag_keyframe+empty_moov+default_base_moof", "-f", "mp4", "pipe:1"}

// browserCodec returns the options of a quick encoder whose output browsers play, and can step through.
func browserCodec(ctx context.Context) []string {
	common := []string{"-pix_fmt", "yuv420p", "-g", "30", "-colorspace", "bt709"}
	if x264.present(ctx) {
		return append(common, "-c:v", "libx264", "-preset", "superfast", "-crf", "21", "-bf", "0")
	}
	return append(common, "-c:v", "libvpx-vp9", "-deadline", "realtime", "-cpu-used", "8", "-crf", "30", "-b:v", "0")
}

// evenSize is a filter that gives the even sides and the colours that browserCodec needs.
func evenSize(size image.Point) string {
	return fmt.Sprintf("scale=%d:%d:out_color_matrix=bt709:out_range=tv,setsar=1", size.X+size.X%2, size.Y+size.Y%2)
}

// Playable writes the whole film as an MP4 file that browsers play, without its sound.
func (h *Header) Playable(ctx context.Context, w io.Writer) error {
	args := slices.Concat([]string{"-nostdin"}, input(h.Path), []string{"-map", "0:V:0"})
	plain := h.codec == "h264" && (h.pixelFormat == "yuv420p" || h.pixelFormat == "yuvj420p") && !h.interlaced
	if plain && strings.HasPrefix(h.container, "mov") {
		// Units of type 6 hold the notes that some cameras put among the frames.
		args = append(args, "-c:v", "copy", "-bsf:v", "filter_units=remove_types=6")
	} else {
		filters := append(h.deinterlacing(), evenSize(h.Within(playedSide)))
		args = slices.Concat(args, []string{"-vf", strings.Join(filters, ",")}, browserCodec(ctx))
	}
	return explain(copyOutput(ctx, w, "ffmpeg", nil, append(args, mp4...)...))
}

// Encode writes frames of one size as an MP4 file in which the nth starts at n/rate seconds.
// A damaged frame repeats the one before.
func Encode(ctx context.Context, w io.Writer, size image.Point, rate float64, frames iter.Seq2[Frame, error]) error {
	args := slices.Concat([]string{
		"-f", "rawvideo", "-pix_fmt", "rgba", "-s", fmt.Sprintf("%dx%d", size.X, size.Y), "-framerate", fmt.Sprintf("%.6f", rate),
		"-i", "pipe:0", "-vf", evenSize(size),
	}, browserCodec(ctx), mp4)
	pixels, feed := io.Pipe()
	fed := make(chan error, 1)
	go func() {
		fed <- writeFrames(feed, size, frames)
		feed.Close()
	}()
	err := copyOutput(ctx, w, "ffmpeg", pixels, args...)
	pixels.Close()
	if errFrames := <-fed; errFrames != nil {
		return errFrames
	}
	return err
}

// writeFrames returns only the frames' own error. If ffmpeg stops reading, it says why itself.
func writeFrames(w io.Writer, size image.Point, frames iter.Seq2[Frame, error]) error {
	last := image.NewNRGBA(image.Rectangle{Max: size})
	for frame, err := range frames {
		if err != nil {
			return err
		}
		if frame.Image != nil {
			last = frame.Image
		}
		if _, err := w.Write(last.Pix); err != nil {
			break
		}
	}
	return nil
}
