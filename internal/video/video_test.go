package video

import (
	"bytes"
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"labeler/internal/video/videotest"
)

const testFrames = 100

func numbered(t *testing.T, name, options string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	videotest.Numbered(t, path, testFrames, strings.Fields(options)...)
	return path
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// straight returns the numbers that a plain decode shows.
func straight(t *testing.T, path string) (shown []int) {
	t.Helper()
	args := slices.Concat([]string{"-i", path}, passthrough(t.Context()), []string{"-s", "96x64", "-f", "rawvideo", "-pix_fmt", "gray", "-"})
	for pixels := range slices.Chunk(videotest.Run(t, nil, args...), 96*64) {
		shown = append(shown, videotest.Number(&image.Gray{Pix: pixels, Stride: 96, Rect: image.Rect(0, 0, 96, 64)}))
	}
	return shown
}

// agreesWithStraightDecode tries the film with each index that can be made of it.
func agreesWithStraightDecode(t *testing.T, path string) (film *Film, byPackets bool) {
	t.Helper()
	want := straight(t, path)
	film = must(Open(t.Context(), path))
	films := []*Film{film}
	if index := must(film.indexPackets(t.Context())); index != nil {
		films = append(films, film.With(index))
	}
	for _, f := range films {
		if f.Frames != len(want) {
			t.Fatalf("decoded %v: %d frames, want %d", f.Decoded, f.Frames, len(want))
		}
		for _, numbers := range [][]int{{0, 1, 2, 23}, {f.Frames/2 - 1}, {f.Frames * 3 / 5, f.Frames - 2, f.Frames - 1}} {
			var got []int
			for frame, err := range f.Pick(t.Context(), numbers, f.Size()) {
				if err != nil || frame.Image == nil {
					t.Fatalf("decoded %v, frames %v: %v, %v", f.Decoded, numbers, frame.Number, err)
				}
				if shown := videotest.Number(frame.Image); shown != want[frame.Number] {
					t.Errorf("decoded %v: frame %d shows %d, want %d", f.Decoded, frame.Number, shown, want[frame.Number])
				}
				got = append(got, frame.Number)
			}
			if !slices.Equal(got, numbers) {
				t.Errorf("got frames %v, want %v", got, numbers)
			}
		}
	}
	return film, len(films) > 1
}

func TestFrameNumbersAgreeWithAStraightDecode(t *testing.T) {
	for name, c := range map[string]struct {
		options   string
		byPackets bool
	}{
		"b-frames.mp4":   {"-g 12 -bf 3", true},
		"open-gop.mkv":   {"-x264-params open-gop=1:keyint=12:scenecut=0:b-adapt=0", true},
		"variable.mp4":   {"-g 12 -vf setpts=N+floor(N/7)*floor(N/9) -vsync vfr", true},
		"interlaced.mts": {"-g 12 -c:v libx264 -flags +ildct+ilme -vf setfield=tff", true},
		"mjpeg.avi":      {"-c:v mjpeg -pix_fmt yuvj420p", true},
		"b-frames.avi":   {"-c:v libx264 -g 12 -bf 3", false},
		"mpeg2.mpg":      {"-c:v mpeg2video -g 12 -bf 2 -q 2", false},
		"camera.asf":     {"-g 12 -q 2", true},
		"raw.h264":       {"-g 12", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			film, byPackets := agreesWithStraightDecode(t, numbered(t, name, c.options))
			if film.Frames != testFrames || film.Damage != "" || c.byPackets && !byPackets {
				t.Errorf("%d frames, damage %q, indexed by packets: %v", film.Frames, film.Damage, byPackets)
			}
			if want := 3.96; name != "variable.mp4" && film.Time(99) != want {
				t.Errorf("frame 99 is at %v s, want %v", film.Time(99), want)
			} else if want := 10.12; name == "variable.mp4" && film.Time(99) != want {
				t.Errorf("frame 99 is at %v s, want %v", film.Time(99), want)
			}
		})
	}
}

func TestAFilmTrimmedWithoutEncodingStartsAtItsCut(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trimmed.mp4")
	videotest.Run(t, nil, "-ss", "0.7", "-i", numbered(t, "whole.mp4", "-g 12"), "-c", "copy", path)
	film, _ := agreesWithStraightDecode(t, path)
	if shown := videotest.Number(must(film.First(t.Context()))); shown != 18 {
		t.Errorf("the first frame shows %d, want 18", shown)
	}
}

func TestJoinedRecordingsAreCountedThrough(t *testing.T) {
	path := numbered(t, "joined.mts", "-c:v libx264 -g 12")
	must(0, os.WriteFile(path, bytes.Repeat(must(os.ReadFile(path)), 2), 0o644))
	if film, _ := agreesWithStraightDecode(t, path); film.Frames != 2*testFrames {
		t.Errorf("%d frames", film.Frames)
	}
}

func TestASeekThatGivesOtherPixelsIsNotUsed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.mp4")
	videotest.Run(t, nil, append(strings.Fields("-f lavfi -i mandelbrot=s=128x96 -frames:v 50 -g 12 -pix_fmt yuv444p"), path)...)
	film := must(Open(t.Context(), path))
	if film.x264 == "" || !film.canSeek(t.Context()) {
		t.Fatalf("made by x264 %q; can seek: %v", film.x264, !film.seeks.broken)
	}
	// Told of a fault that this film does not have, the decoder goes as wrong as it does untold with an old one.
	misled := film.With(film.Index)
	misled.x264 = "100"
	if differ(must(misled.Frame(t.Context(), 40)), must(film.Frame(t.Context(), 40))) || !misled.seeks.broken {
		t.Errorf("a broken seek was used (noticed: %v)", misled.seeks.broken)
	}
}

func TestFramesAreUprightWithSquarePixels(t *testing.T) {
	stored := numbered(t, "sideways.mp4", "-vf transpose=clock,scale=64:48,setsar=1/2")
	// A track's matrix lies 44 bytes after its header's name. This one turns it a quarter anticlockwise.
	data := must(os.ReadFile(stored))
	copy(data[bytes.LastIndex(data, []byte("tkhd"))+44:], "\x00\x00\x00\x00\xff\xff\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00")
	must(0, os.WriteFile(stored, data, 0o644))
	film := must(Open(t.Context(), stored))
	frame := must(film.Frame(t.Context(), 37))
	if film.Size() != image.Pt(96, 64) || frame.Rect.Size() != film.Size() || videotest.Number(frame) != 37 {
		t.Errorf("a film of %v gave a frame of %v that shows %d", film.Size(), frame.Rect, videotest.Number(frame))
	}
}

func TestADamagedFilmGivesWhatItHas(t *testing.T) {
	for name, c := range map[string]struct {
		options string
		damage  func([]byte) []byte
	}{
		"cut.mp4":  {"-g 12 -movflags faststart", func(b []byte) []byte { return b[:len(b)*4/5] }},
		"cut.avi":  {"-g 12 -q 2", func(b []byte) []byte { return b[:len(b)*3/4] }},
		"cut.mkv":  {"-g 12", func(b []byte) []byte { return b[:len(b)*3/4] }},
		"hole.mp4": {"-g 12", func(b []byte) []byte { clear(b[len(b)/3:][:150]); return b }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := numbered(t, name, c.options)
			must(0, os.WriteFile(path, c.damage(must(os.ReadFile(path))), 0o644))
			film, byPackets := agreesWithStraightDecode(t, path)
			if film.Frames >= testFrames || !strings.Contains(film.Damage, "damaged or cut short") || byPackets {
				t.Errorf("%d frames, damage %q, indexed by packets: %v", film.Frames, film.Damage, byPackets)
			}
		})
	}
}

func TestNamesStayTextAndFilesOpenNoOthers(t *testing.T) {
	path := numbered(t, "-i concat:a|b 'c' %03d;$(x).mp4", "")
	t.Chdir(filepath.Dir(path))
	if shown := videotest.Number(must(must(Open(t.Context(), filepath.Base(path))).Frame(t.Context(), 5))); shown != 5 {
		t.Errorf("frame 5 shows %d", shown)
	}
	must(0, os.Rename(path, "other.mp4"))
	for name, text := range map[string]string{
		"script.mp4":   "ffconcat version 1.0\nfile other.mp4\n",
		"playlist.avi": "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:4,\nother.mp4\n#EXT-X-ENDLIST\n",
		"empty.mov":    "",
	} {
		must(0, os.WriteFile(name, []byte(text), 0o644))
		if film, err := Open(t.Context(), name); err == nil {
			t.Errorf("%s opened, with %d frames", name, film.Frames)
		}
	}
}

func TestWithoutFFmpegTheErrorSaysHowToInstallIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := Open(t.Context(), "a.mp4"); !errors.Is(err, ErrNotInstalled) {
		t.Error(err)
	}
}

func TestARunEndsAtItsTimeLimitOrWithItsContext(t *testing.T) {
	videotest.Need(t)
	silent := strings.Fields("-nostdin -re -f lavfi -i nullsrc=s=16x16:d=30 -f null -")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, want := range []error{errStalled, context.Canceled} {
		p := must(start(ctx, "ffmpeg", nil, silent...))
		if errors.Is(want, errStalled) {
			p.limit = 50 * time.Millisecond
		} else {
			cancel()
		}
		_, _ = p.Read(make([]byte, 1))
		if err := p.wait(); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestEncodedFilmsKeepEveryFrameAndNoNotes(t *testing.T) {
	for name, options := range map[string]string{"a.avi": "-q 2", "a.mp4": ""} {
		film := must(Open(t.Context(), numbered(t, name, options+" -metadata comment=secret-place")))
		var whole, part bytes.Buffer
		must(0, film.Playable(t.Context(), &whole))
		must(0, Encode(t.Context(), &part, image.Pt(95, 63), 30, film.Range(t.Context(), 40, 43, image.Pt(95, 63))))
		shown := func(file *bytes.Buffer) []int {
			must(0, os.WriteFile(film.Path+".mp4", file.Bytes(), 0o644))
			return straight(t, film.Path+".mp4")
		}
		if got := shown(&whole); len(got) != testFrames || got[77] != 77 || bytes.Contains(whole.Bytes(), []byte("secret")) {
			t.Errorf("%s plays as %v", name, got)
		}
		if got := shown(&part); !slices.Equal(got, []int{40, 41, 42}) {
			t.Errorf("a part of %s plays as %v", name, got)
		}
	}
}

func TestGlimpsesSpreadOverAClip(t *testing.T) {
	for _, options := range []string{"-g 5 -sc_threshold 0", "-g 250 -sc_threshold 0"} {
		var shown []int
		for _, glimpse := range must(must(Probe(t.Context(), numbered(t, "a.mp4", options))).Glimpses(t.Context(), 4, image.Pt(48, 32))) {
			shown = append(shown, videotest.Number(glimpse))
		}
		if !slices.Equal(shown, []int{0, 25, 50, 75}) {
			t.Errorf("%s: %v", options, shown)
		}
	}
}
