package imagefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os/exec"
	"strings"
	"time"

	"labeler/internal/imagefile/heiffile"
	"labeler/internal/simd"
)

// ffmpegPatience is far more than a slow machine needs for the largest photo.
const ffmpegPatience = 2 * time.Minute

// ffmpegArguments give ffmpeg nothing but an HEVC stream on its input. Each frame comes out once, and unconverted.
var ffmpegArguments = strings.Fields(fmt.Sprintf(`-hide_banner -v error -xerror -err_detect explode
	-protocol_whitelist pipe -max_pixels %d -probesize 32 -f hevc -i pipe:0
	-vf setpts=N/FRAME_RATE/TB -filter_threads 1 -threads 1 -f rawvideo pipe:1`, MaxPixels))

// decodeWithFFmpeg is for 8 bits, and many times quicker than the library.
// It fails if ffmpeg is missing or complains, maybe after some tiles.
func decodeWithFFmpeg(tiles []heiffile.Tile, format heiffile.Format, visit tileVisitor) error {
	ctx, cancel := context.WithTimeout(context.Background(), ffmpegPatience)
	defer cancel()
	var stream []byte
	for _, tile := range tiles {
		stream = tile.AppendStream(stream)
	}
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, "ffmpeg", ffmpegArguments...)
	cmd.Stdin = bytes.NewReader(stream)
	cmd.Stderr = &complaints
	frames, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	if err = readFrames(frames, tiles, format, visit); err != nil {
		cancel()
	}
	if err = errors.Join(err, cmd.Wait()); err == nil && complaints.Len() > 0 {
		return errors.New(complaints.String())
	}
	return err
}

// readFrames gives each tile chroma for every pixel, as the library does.
func readFrames(frames io.Reader, tiles []heiffile.Tile, format heiffile.Format, visit tileVisitor) error {
	planes := image.NewYCbCr(image.Rectangle{Max: format.Size}, image.YCbCrSubsampleRatio444)
	halved := make([]uint8, len(planes.Y)/2)
	for _, tile := range tiles {
		_, err := io.ReadFull(frames, planes.Y)
		if err = errors.Join(err, readChroma(frames, planes.Cb, halved, format), readChroma(frames, planes.Cr, halved, format)); err != nil {
			return err
		}
		visit(tile, planes)
	}
	if n, _ := frames.Read(halved); n > 0 {
		return errWrongSize
	}
	return nil
}

// readChroma interpolates and rounds as libheif does. It leaves the outermost columns to mendEdges.
func readChroma(frames io.Reader, out, halved []uint8, format heiffile.Format) error {
	stored := chroma{pix: halved, stride: format.Size.X / 2, size: image.Pt(format.Size.X/2, format.Size.Y)}
	switch format.Chroma {
	case heiffile.Grey:
		copy(out, bytes.Repeat([]uint8{128}, len(out)))
		return nil
	case heiffile.Chroma444:
		_, err := io.ReadFull(frames, out)
		return err
	case heiffile.Chroma420:
		stored.size.Y /= 2
	case heiffile.Chroma422:
	}
	_, err := io.ReadFull(frames, halved[:stored.size.X*stored.size.Y])
	for y := range format.Size.Y {
		near, far := stored.row(y), stored.row(y)
		if format.Chroma == heiffile.Chroma420 {
			near = stored.row(y / 2)
			far = stored.row(y/2 + 2*(y&1) - 1)
		}
		const half = 8
		simd.DoubleChroma(out[y*format.Size.X+1:], near, far, half, half)
	}
	return err
}
