// Package video reads and writes films by running ffmpeg and ffprobe.
//
// Frames are numbered from 0, as a straight decode gives them. They come upright, deinterlaced and with
// square pixels. An Index ties each number to a timestamp, and every frame read after a seek is checked against it.
package video

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"labeler/internal/imagefile"
)

// usualRate stands in for a frame rate that the file does not give.
const usualRate = 25

// Header is what the start of a file says of its film.
type Header struct {
	// Path is the file. It may be changed to that of a copy.
	Path string
	// Width and Height are those of the upright frame, with square pixels.
	Width, Height int
	// Orientation is how the stored frame is turned, as in EXIF.
	Orientation int
	// Duration is in seconds, and 0 if the file does not say. Rate is the mean number of frames a second.
	Duration, Rate float64
	// CapturedAt is the camera's clock, read as UTC, or zero.
	CapturedAt time.Time

	container, codec, pixelFormat string
	x264                          string
	statedFrames                  int
	// timeBase is the length of a timestamp's unit in seconds.
	timeBase *big.Rat
	// reordered says that frames are not stored in the order shown.
	reordered, interlaced bool
}

type probed struct {
	Streams []probedStream
	Frames  []struct {
		Interlaced int `json:"interlaced_frame"`
	}
	Format struct {
		Name     string `json:"format_name"`
		Duration string
		Tags     struct {
			Created string `json:"creation_time"`
		}
	}
}

type probedStream struct {
	Width, Height int
	Codec         string `json:"codec_name"`
	PixelFormat   string `json:"pix_fmt"`
	PixelAspect   string `json:"sample_aspect_ratio"`
	FieldOrder    string `json:"field_order"`
	MeanRate      string `json:"avg_frame_rate"`
	BaseRate      string `json:"r_frame_rate"`
	TimeBase      string `json:"time_base"`
	Delay         int    `json:"has_b_frames"`
	Frames        string `json:"nb_frames"`

	SideData []struct{ Rotation float64 } `json:"side_data_list"`
}

// Probe reads a film's header, in a time that does not depend on its length. An error is worded for the user.
func Probe(ctx context.Context, path string) (*Header, error) {
	var out bytes.Buffer
	args := []string{
		"-select_streams", "V:0", "-read_intervals", "%+#2", "-of", "json",
		"-show_streams", "-show_entries", "format=format_name,duration:format_tags=creation_time:frame=interlaced_frame",
	}
	if err := copyOutput(ctx, &out, "ffprobe", nil, append(args, input(path)...)...); err != nil {
		return nil, explain(err)
	}
	var found probed
	if err := json.Unmarshal(out.Bytes(), &found); err != nil {
		return nil, fmt.Errorf("reading ffprobe's reply: %w", err)
	}
	if len(found.Streams) == 0 || min(found.Streams[0].Width, found.Streams[0].Height) < 1 {
		return nil, errors.New("the file holds no pictures")
	}
	h := newHeader(path, found)
	h.x264 = h.x264Build()
	if h.Width > imagefile.MaxPixels/h.Height {
		return nil, fmt.Errorf("%d x %d pixels is over the limit of %d megapixels", h.Width, h.Height, imagefile.MaxPixels/1_000_000)
	}
	return h, nil
}

func explain(err error) error {
	reason, failed := errors.AsType[failure](err)
	switch {
	case !failed:
		return err
	case strings.Contains(string(reason), "moov atom not found"):
		return errors.New("the video has no index: its recording or copy was cut short")
	case strings.Contains(string(reason), "whitelist"):
		return errors.New("not a video, but a playlist or another kind of file")
	}
	return fmt.Errorf("a damaged or unsupported video (%w)", err)
}

func newHeader(path string, found probed) *Header {
	s := found.Streams[0]
	h := &Header{
		Path:        path,
		Orientation: 1,
		Width:       s.Width,
		Height:      s.Height,
		Rate:        cmp.Or(ratio(s.MeanRate), ratio(s.BaseRate), usualRate),
		container:   found.Format.Name,
		codec:       s.Codec,
		pixelFormat: s.PixelFormat,
		timeBase:    big.NewRat(1, usualRate),
		reordered:   s.Delay > 0,
		interlaced:  len(s.FieldOrder) == len("tt"),
	}
	if base, ok := new(big.Rat).SetString(s.TimeBase); ok && base.Sign() > 0 {
		h.timeBase = base
	}
	h.Duration, _ = strconv.ParseFloat(found.Format.Duration, 64)
	h.statedFrames, _ = strconv.Atoi(s.Frames)
	if created, err := time.Parse(time.RFC3339, found.Format.Tags.Created); err == nil && created.Year() > 1970 {
		h.CapturedAt = created
	} else if created, err := time.Parse(time.DateTime, found.Format.Tags.Created); err == nil {
		h.CapturedAt = created
	}
	for _, frame := range found.Frames {
		h.interlaced = h.interlaced || frame.Interlaced == 1
	}
	// Pixels are made square by stretching, so that none is lost.
	if aspect := ratio(s.PixelAspect); aspect > 1 {
		h.Width = int(math.Round(float64(h.Width) * aspect))
	} else if aspect > 0 {
		h.Height = int(math.Round(float64(h.Height) / aspect))
	}
	for _, side := range s.SideData {
		if orientation, ok := orientations[int(math.Round(side.Rotation+360))%360]; ok {
			h.Orientation = orientation
		}
	}
	if h.quarterTurned() {
		h.Width, h.Height = h.Height, h.Width
	}
	return h
}

// orientations is by the degrees anticlockwise that a frame must be turned.
var orientations = map[int]int{90: 8, 180: 3, 270: 6}

func (h *Header) quarterTurned() bool { return h.Orientation > 4 }

// ratio reads 30000/1001 or 4:3, and returns 0 for anything else.
func ratio(text string) float64 {
	r, ok := new(big.Rat).SetString(strings.Replace(text, ":", "/", 1))
	if !ok {
		return 0
	}
	value, _ := r.Float64()
	return max(value, 0)
}

// Size returns Width and Height.
func (h *Header) Size() image.Point { return image.Pt(h.Width, h.Height) }

// Within returns the frame's size, shrunk if its longer side is over side.
func (h *Header) Within(side int) image.Point {
	long := max(h.Width, h.Height)
	if long <= side {
		return h.Size()
	}
	return image.Pt(max(1, (h.Width*side+long/2)/long), max(1, (h.Height*side+long/2)/long))
}

// deinterlacing returns the filters that give one whole frame for each stored one, with its timestamp.
func (h *Header) deinterlacing() []string {
	if !h.interlaced {
		return nil
	}
	filters := []string{"yadif=mode=send_frame", "settb=" + h.timeBase.String()}
	if h.quarterTurned() {
		// ffmpeg has turned the frame by now, so its fields are columns.
		filters = append(append([]string{"transpose=cclock_flip"}, filters...), "transpose=cclock_flip")
	}
	return filters
}
