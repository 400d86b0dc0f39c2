package hevc

import (
	"bytes"
	"encoding/binary"
	"image"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"labeler/internal/video/videotest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ffmpeg(t *testing.T, input []byte, arguments string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), "ffmpeg", strings.Fields("-v error "+arguments+" -")...)
	command.Stdin = bytes.NewReader(input)
	var messages bytes.Buffer
	command.Stderr = &messages
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &messages)
	}
	return out
}

// scene has smooth parts, noise, and edges in every direction. Its size is no multiple of a block's.
const scene = "-f lavfi -i mandelbrot=s=202x138:start_scale=0.9[a];testsrc2=s=90x60,noise=alls=30:all_seed=1[b];[a][b]overlay=100:70"

var sceneSize = image.Pt(202, 138)

func encode(t *testing.T, format, settings string) []byte {
	t.Helper()
	return ffmpeg(t, nil, scene+" -frames:v 1 -pix_fmt "+format+" -c:v libx265 -x265-params log-level=error:info=0:"+settings+" -f hevc")
}

func unitsOf(stream []byte) [][]byte { return bytes.Split(stream, []byte{0, 0, 1})[1:] }

// raw lays out the picture as ffmpeg does.
func raw(p *Picture) (out []byte) {
	for _, plane := range p.Planes {
		for y := range plane.Size.Y {
			for _, sample := range plane.Row(y) {
				if plane.Depth > 8 {
					out = binary.LittleEndian.AppendUint16(out, sample)
				} else {
					out = append(out, byte(sample))
				}
			}
		}
	}
	return out
}

func compareWithFFmpeg(t *testing.T, d *Decoder, stream []byte, size image.Point) {
	t.Helper()
	p, err := d.Decode(unitsOf(stream), size)
	if err != nil {
		t.Fatal(err)
	}
	p.Filter([]image.Rectangle{{Max: size}})
	got, want := raw(p), ffmpeg(t, stream, "-f hevc -i - -frames:v 1 -f rawvideo")
	if len(got) != len(want) {
		t.Fatalf("got %d bytes, want %d", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			t.Fatalf("byte %d of %d is %d, want %d", i, len(got), got[i], want[i])
		}
	}
}

func TestEverySampleIsFFmpegs(t *testing.T) {
	videotest.Need(t)
	var d Decoder
	for _, c := range [][2]string{
		{"yuv420p", "crf=28"},
		{"yuv420p", "crf=20:ctu=32:scaling-list=default:qg-size=8:aq-strength=3:cbqpoffs=5:crqpoffs=-7:signhide=0"},
		{"yuv420p", "qp=45:ctu=16:wpp=0:deblock=3,-2:strong-intra-smoothing=0"},
		{"yuv420p", "qp=4:tskip=1:tu-intra-depth=4:rdoq-level=2"},
		{"yuv420p", "crf=30:ctu=16:slices=3:pools=2"},
		{"yuv420p", "crf=22:min-cu-size=16:max-tu-size=8:hrd=1:vbv-bufsize=900:vbv-maxrate=900:sar=5\\:7:overscan=show:chromaloc=2"},
		{"yuv420p", "lossless=1"},
		{"yuv420p", "qp=8:cu-lossless=1:rd=6"},
		{"yuv420p10le", "crf=30:temporal-layers=1"},
		{"yuv422p10le", "crf=25:tu-intra-depth=3:tskip=1"},
		{"yuv422p", "qp=40"},
		{"yuv444p", "crf=26:tu-intra-depth=2:scaling-list=default"},
		{"yuv444p12le", "qp=1"},
		{"gray", "crf=33"},
		{"gray12le", "crf=24"},
	} {
		t.Run(c[0]+" "+c[1], func(t *testing.T) { compareWithFFmpeg(t, &d, encode(t, c[0], c[1]), sceneSize) })
	}
}

func TestFilteringSomeAreasFinishesThem(t *testing.T) {
	videotest.Need(t)
	units := unitsOf(encode(t, "yuv420p", "qp=38:ctu=16"))
	whole := must(new(Decoder).Decode(units, sceneSize))
	whole.Filter([]image.Rectangle{{Max: sceneSize}})
	chance := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		corner := image.Pt(chance.IntN(20), chance.IntN(12)).Mul(8)
		area := image.Rect(0, 0, 1+chance.IntN(40), 1+chance.IntN(40)).Add(corner)
		part := must(new(Decoder).Decode(units, sceneSize))
		part.Filter([]image.Rectangle{area})
		for c, plane := range part.Planes {
			samples := plane.Samples(area)
			for y := samples.Min.Y; y < samples.Max.Y; y++ {
				if !slices.Equal(plane.Row(y)[samples.Min.X:samples.Max.X], whole.Planes[c].Row(y)[samples.Min.X:samples.Max.X]) {
					t.Fatalf("in %v, row %d of plane %d differs", area, y, c)
				}
			}
		}
	}
}

func TestAPictureThatIsCutShortOrTooLargeIsRefused(t *testing.T) {
	videotest.Need(t)
	stream := encode(t, "yuv420p", "crf=28")
	for length := 4; length < len(stream); length += 1 + length/10 {
		if _, err := new(Decoder).Decode(unitsOf(stream[:length]), sceneSize); err == nil {
			t.Errorf("%d bytes of %d were enough", length, len(stream))
		}
	}
	for _, size := range []image.Point{{20, 138}, {202, 140}} {
		if _, err := new(Decoder).Decode(unitsOf(stream), size); err == nil {
			t.Errorf("it passed for %v", size)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for seed := range uint64(4) {
		f.Add(randomStream(seed))
	}
	var d Decoder
	f.Fuzz(func(_ *testing.T, stream []byte) {
		if p, err := d.Decode(unitsOf(stream), randomSize); err == nil {
			p.Filter([]image.Rectangle{{Max: randomSize}})
			raw(p)
		}
	})
}
