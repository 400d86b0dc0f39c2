package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"labeler/internal/encoder/encodertest"
	"labeler/internal/predict"
	"labeler/internal/video"
	"labeler/internal/video/videotest"
)

// filmProject has one photo and one numbered film.
func filmProject(t *testing.T, frames int, name string, options ...string) *project {
	p := newProject(t, 1)
	videotest.Numbered(t, p.Path("photos/"+name), frames, options...)
	return p
}

func decodePNG(t *testing.T, data []byte) image.Image {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(data))
	check(t, err)
	return img
}

const dlcLabels = `scorer,A,A,A,A
bodyparts,nose,nose,tail,tail
coords,x,y,x,y
labeled-data/film/img0003.png,10,20,80,40
labeled-data/film/img0131.png,12,22,82,42
`

// numberOn is JavaScript that reads the numbered frame which a canvas shows as large as fits.
func numberOn(selector string) string {
	return fmt.Sprintf(`(() => {
		const canvas = document.querySelector(%q), scale = Math.min(canvas.width / 96, canvas.height / 64);
		const left = (canvas.width - 96 * scale) / 2, y = (canvas.height - 64 * scale) / 2 + 4 * scale;
		let n = 0;
		for (let bit = 0; bit < 12; bit++) {
			if (canvas.getContext("2d").getImageData(left + (8 * bit + 4) * scale, y, 1, 1).data[1] > 128) n += 1 << bit;
		}
		return n;
	})()`, selector)
}

func TestAFilmGoesFromLabelsToTracks(t *testing.T) {
	const frames = 230
	p := filmProject(t, frames, "film.mp4", "-g", "40", "-vf", "setpts=N+floor(N/50)", "-vsync", "vfr")
	check(t, os.RemoveAll(p.Path("photos/site0")))
	s := p.Start("serve", "photos", poseFlag, "--model="+encodertest.Tiny(t, 1))
	s.awaitImages(60)

	t.Run("a task shows the frame that it names", func(t *testing.T) {
		var next struct {
			Image struct {
				Frame int
				URL   string
			}
		}
		s.Admin.Post("/next", nil, &next)
		if shown := videotest.Number(decodePNG(t, s.Admin.Do("GET", strings.TrimPrefix(next.Image.URL, "/api/v1"), nil).Body)); shown != next.Image.Frame {
			t.Errorf("frame %d shows %d", next.Image.Frame, shown)
		}
	})

	t.Run("labeled-data imports onto the video, and exports with its images", func(t *testing.T) {
		p.Write("labels.csv", []byte(dlcLabels))
		if out := p.Run("import", "labels.csv", "--dry-run"); !strings.Contains(out, "2 labels") || s.Admin.Status().Images != 60 {
			t.Errorf("%d images after %s", s.Admin.Status().Images, out)
		}
		p.Run("import", "labels.csv")
		p.Run("export", "--format=deeplabcut-project", "--out=dlc")
		picture, err := os.ReadFile(p.Path("dlc/labeled-data/film/img0131.png"))
		check(t, err)
		row := exportedRows(t, string(s.Admin.Do("GET", "/export", nil).Body))[1]
		if videotest.Number(decodePNG(t, picture)) != 131 || row["frame"] != "131" || row["time_s"] != "5.32" || row["nose_x"] != "12" {
			t.Errorf("exported %v", row)
		}
		if out := p.Run("import", "dlc"); !strings.Contains(out, "Imported 0") {
			t.Error(out)
		}
	})

	t.Run("the player shows the frame that it names, and a correction is a label", func(t *testing.T) {
		s.awaitImages(62)
		b := newBrowser(t)
		b.URL = s.URL
		b.Visit(s.Link)
		b.Open("/videos?frame=185")
		const named = `Number(document.querySelector("#player").dataset.frame)`
		b.Wait(named + ` === 185 && ` + numberOn("#screen") + ` === 185`)
		b.Press(" ")
		evaluate[bool](b, `new Promise((resolve, reject) => {
			const look = () => {
				const shown = `+numberOn("#screen")+`, named = `+named+`;
				// The video may move on between its callback and the drawing.
				if (Math.abs(shown - named) > 2) reject(new Error(named + " shows " + shown));
				else if (named === 229) resolve(true);
				else requestAnimationFrame(look);
			};
			look();
		})`)
		b.Wait(`document.querySelector("#play-state").textContent === "Play"`)
		b.Press(",,")
		b.Wait(named + ` === 227 && ` + numberOn("#screen") + ` === 227`)
		b.WaitText("pose:")
		b.Inspect("player")
		b.Press(kb.Enter)
		b.WaitText("film.mp4, frame 227")
		b.Wait(`document.querySelector("#labelling").dataset.ready`)
		b.Press(kb.Enter)
		b.WaitText("(labelled)")
		b.Wait(named + ` === 227`)
	})

	t.Run("a label shows in the track before the model has learnt it", func(t *testing.T) {
		p.Write("later.csv", []byte(strings.Replace(dlcLabels, "img0131", "img0226", 1)))
		p.Run("import", "later.csv")
		s.CatchUp()
		var track struct{ Runs []predict.Run }
		s.Admin.Get("/videos/1/track?frame=226", &track)
		if !slices.Contains(track.Runs, predict.Run{First: 226, Last: 227, Mark: predict.Labelled}) {
			t.Errorf("the marks are %v", track.Runs)
		}
	})

	t.Run("predict gives every frame a row, and keeps the labels", func(t *testing.T) {
		p.Run("predict", "photos", "--format=deeplabcut", "--out=tracks")
		table, err := os.ReadFile(p.Path("tracks/filmDLC_labeler.csv"))
		check(t, err)
		rows := strings.Split(strings.TrimSpace(string(table)), "\n")[3:]
		if len(rows) != frames || rows[131] != "131,12,22,1,82,42,1" || !strings.HasPrefix(rows[frames-1], "229,") {
			t.Errorf("%d rows, such as %q", len(rows), rows[131])
		}
	})

	t.Run("the points are drawn on the film", func(t *testing.T) {
		p.Write("drawn.mp4", s.Admin.Do("GET", "/videos/1/export?format=video", nil).Body)
		film, err := video.Open(t.Context(), p.Path("drawn.mp4"))
		check(t, err)
		frame, err := film.Frame(t.Context(), 131)
		check(t, err)
		if tail := frame.NRGBAAt(82, 42); film.Frames != frames || int(tail.R) < int(tail.B)+100 {
			t.Errorf("%d frames, and %v at the tail", film.Frames, tail)
		}
	})
}

func TestAClipPlaysAndIsLabelledWhole(t *testing.T) {
	p := filmProject(t, 50, "clip.avi", "-c:v", "msmpeg4", "-q", "2")
	check(t, os.RemoveAll(p.Path("photos/site0")))
	s := p.Start("serve", "photos", speciesFlag, "--videos=clips", "--model="+encodertest.Tiny(t, 1))
	b := s.Browser(s.Link)
	b.Open("/label")
	b.Wait(`document.querySelector("#labelling").dataset.ready`)
	for _, stage := range []string{"< 10", "> 30", "< 10"} {
		b.Wait(`!document.querySelector("#viewer video").paused && ` + numberOn("#viewer > canvas") + stage)
	}
	b.Press(";")
	b.WaitText("Play")
	b.Inspect("label-clip")
	b.Press("2")
	eventually(t, "the label", func() bool { return s.Admin.Status().Labels == 1 })
	for mode, want := range map[string]int{"auto": 1, "frames": 50} {
		p.Run("predict", "photos", "--videos="+mode, "--out="+mode+".csv")
		table, err := os.ReadFile(p.Path(mode + ".csv"))
		check(t, err)
		if rows := exportedRows(t, string(table)); len(rows) != want || rows[0]["species"] != "fox" {
			t.Errorf("--videos %s: %d rows, such as %v", mode, len(rows), rows[0])
		}
	}
}
