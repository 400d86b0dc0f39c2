package catalog

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"strings"
	"testing"
	"time"

	"labeler/internal/question"
	"labeler/internal/video/videotest"
)

func offeredParts(c *Catalog, name string) (parts []question.Image) {
	for _, part := range c.Parts(ids(c)[name]) {
		if !part.Missing {
			parts = append(parts, part)
		}
	}
	return parts
}

func TestAFilmIsSampledAndAnyFrameCanBeAdded(t *testing.T) {
	p := newProject(t)
	p.writePhotos(1)
	videotest.Numbered(t, p.path("film.mp4"), 300, "-g", "30")
	c := p.synced()
	p.wantCounts(c, Progress{Files: 2, Images: 1 + fewestSamples, Embedded: 1 + fewestSamples})
	frames := offeredParts(c, "film.mp4")
	added := must(c.AddFrames(t.Context(), frames[0].Source, 1, 0))
	chosen, _ := c.Image(added[0])
	if chosen.Draw != chosenDraw || added[1] != frames[0].ID || frames[0].Draw == chosenDraw {
		t.Errorf("added %v: %+v beside %+v", added, chosen, frames[0])
	}
	for _, frame := range []question.Image{chosen, frames[0], frames[41], frames[41]} {
		shown := videotest.Number(must(c.Open(t.Context(), frame.ID)))
		if shown != frame.Frame || frame.Time != time.Duration(shown)*40*time.Millisecond {
			t.Errorf("%+v shows %d", frame, shown)
		}
	}
	if _, err := c.AddFrames(t.Context(), frames[0].Source, 300); question.CodeOf(err) != question.Invalid {
		t.Errorf("adding a frame past the end: %v", err)
	}
	if entries := must(os.ReadDir(p.path(""))); len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestFramesFollowAFilmThatIsMovedAndRetagged(t *testing.T) {
	p := newProject(t)
	videotest.Numbered(t, p.path("a.mp4"), 20)
	before := offeredParts(p.synced(), "a.mp4")
	videotest.Run(t, nil, "-i", p.path("a.mp4"), "-c", "copy", "-metadata", "title=day one", p.path("b.mp4"))
	check(os.Remove(p.path("a.mp4")))
	if after := offeredParts(p.synced(), "b.mp4"); len(after) != 20 || after[7].ID != before[7].ID {
		t.Errorf("now %+v", after)
	}
}

func TestShortVideosAreClipsUntilThereAreLandmarks(t *testing.T) {
	p := newProject(t)
	p.writePhotos(fewestClips)
	// Something passes in a few frames, while the exposure drifts.
	frames := make([]*image.Gray, 48)
	for n := range frames {
		frames[n] = image.NewGray(image.Rect(0, 0, 96, 64))
		for i := range frames[n].Pix {
			frames[n].Pix[i] = uint8(40 + i%96 + 2*n)
			if n >= 20 && n < 26 && image.Pt(i%96, i/96).In(image.Rect(60, 30, 72, 40)) {
				frames[n].Pix[i] = 0
			}
		}
	}
	videotest.Write(t, p.path("clip.avi"), frames, "-q", "2")
	c := p.running()
	p.await(c, func(progress Progress) bool { return progress.Embedded == fewestClips+1 })
	clip := offeredParts(c, "clip.avi")[0]
	if level := must(c.Open(t.Context(), clip.ID)).NRGBAAt(66, 35).G; clip.Kind != question.Clip || level > 20 {
		t.Errorf("%+v shows level %d where the animal is", clip, level)
	}
	if !bytes.Equal(must(c.ReadFile(t.Context(), clip.ID)), must(os.ReadFile(p.path("clip.avi")))) {
		t.Error("a copy of the clip is not its file")
	}
	check(c.db.ChangeQuestions(t.Context(), func(questions *question.Questions) error {
		_, err := questions.Ensure(question.Question{Name: "pose", Kind: question.Landmarks, Points: []string{"nose"}})
		return err
	}))
	check(c.RefreshVideos(t.Context()))
	p.await(c, func(progress Progress) bool { return progress.Embedded == fewestClips+len(frames) })
	if now, _ := p.open().Image(clip.ID); !now.Withdrawn {
		t.Errorf("the clip is still on offer: %+v", now)
	}
}

func TestTheVideoModeIsRememberedAndCanBeChangedBack(t *testing.T) {
	p := newProject(t)
	videotest.Numbered(t, p.path("a.mp4"), 10)
	for i, step := range []struct {
		mode VideoMode
		want int
	}{{"", 10}, {Clips, 1}, {"", 1}, {Frames, 10}} {
		p.options.Items.Videos = step.mode
		if got := p.synced().Progress(); got.Images != step.want || got.Embedded != step.want {
			t.Errorf("step %d: %+v", i, got)
		}
	}
}

func TestVideosAreListedWithoutFFmpegAndJoinOnceItIsThere(t *testing.T) {
	p := newProject(t)
	p.writePhotos(1)
	videotest.Numbered(t, p.path("a.mkv"), 50, "-g", "5")
	whole := must(os.ReadFile(p.path("a.mkv")))
	p.write("a.mkv", whole[:len(whole)*2/3])
	p.write("empty.mp4", nil)
	path := os.Getenv("PATH")
	t.Setenv("PATH", "")
	c := p.synced()
	p.wantProblems(c, "video a.mkv", "video empty.mp4")
	if reason := c.Problems()[0].Reason; !strings.Contains(reason, "apt install ffmpeg") || c.Progress().Embedded != 1 {
		t.Errorf("%s; %+v", reason, c.Progress())
	}
	t.Setenv("PATH", path)
	c = p.synced()
	p.wantProblems(c, "damaged a.mkv", "unreadable empty.mp4")
	if frames := len(offeredParts(c, "a.mkv")); frames < 10 || !strings.Contains(c.Problems()[0].Reason, fmt.Sprint(frames, " frames")) {
		t.Errorf("%d frames; %+v", frames, c.Problems()[0])
	}
}
