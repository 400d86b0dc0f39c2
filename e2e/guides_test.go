package e2e

import (
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"labeler/internal/demo"
	"labeler/internal/encoder"
	"labeler/internal/question"
	"labeler/internal/video/videotest"
)

const guidePhotos = 150

// guide is a page of docs/guides, followed on the demo's drawings with the real encoder.
type guide struct {
	*project
	text   string
	survey *demo.Survey
}

func openGuide(t *testing.T, name string) *guide {
	t.Helper()
	_, err := encoder.Locate(t.Context(), "", io.Discard)
	need(t, "the encoder", err)
	text, err := os.ReadFile("../docs/guides/" + name + ".md")
	check(t, err)
	g := &guide{project: &project{t: t, Dir: t.TempDir()}, text: string(text)}
	g.survey, err = demo.Draw(t.Context(), g.Dir, guidePhotos)
	check(t, err)
	return g
}

// blocks returns the text of the guide's code blocks in one language.
func (g *guide) blocks(language string) (text string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(g.text, -1) {
		text += match[1]
	}
	return text
}

// follow runs each command. It calls setUp on a server without questions, and work on one that has them, when all of
// the commands that only prepare it have run.
func (g *guide) follow(setUp, work func(*server)) {
	g.t.Helper()
	var s *server
	worked := false
	for line := range strings.Lines(g.blocks("sh")) {
		args := words(line)[1:]
		switch {
		case args[0] == "serve":
			if s != nil {
				setUp(s)
				s.Stop()
				// A server embeds only when the processor is idle, which on a busy machine may be never.
				g.Run("embed", args[1])
			}
			// Start gives a free port on this computer in place of the guide's.
			if at := slices.Index(args, "--addr"); at >= 0 {
				args = slices.Delete(args, at, at+2)
			}
			s = g.Start(args...)
			continue
		case !worked && args[0] != "import" && args[0] != "invite":
			s.CatchUp()
			work(s)
			worked = true
		}
		g.Run(args...)
	}
}

// table reads a CSV that the guide has written, as a map for each row.
func (g *guide) table(name string) (rows []map[string]string) {
	g.t.Helper()
	text, err := os.ReadFile(g.Path(name))
	check(g.t, err)
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	check(g.t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, cell := range record {
			row[records[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

func (g *guide) number(cell string) float64 {
	g.t.Helper()
	value, err := strconv.ParseFloat(cell, 64)
	check(g.t, err)
	return value
}

// speciesIn returns what was drawn in a photo, or "" if it is spoilt.
func (g *guide) speciesIn(fileName string) string {
	verdict := g.survey.Truth[fileName]
	if verdict.Unnameable {
		return ""
	}
	return demo.Questions()[0].Classes[verdict.Answers[0].Class-1].Name
}

// answer labels n images. A nil answer is "unnameable".
func (c *client) answer(n int, name string, to func(fileName string, frame int) any) {
	c.t.Helper()
	for range n {
		var next *struct {
			Lease string
			Image struct {
				FileName string `json:"file_name"`
				Frame    int
			}
		}
		eventually(c.t, "an image to label", func() bool { c.Post("/next", nil, &next); return next != nil })
		label := object{"lease": next.Lease, "next": false, "unnameable": true}
		if answer := to(next.Image.FileName, next.Image.Frame); answer != nil {
			label = object{"lease": next.Lease, "next": false, "answers": object{name: answer}}
		}
		c.Post("/labels", label, nil)
	}
}

// sortFish labels n photos by species, adding each class when it is met.
func (g *guide) sortFish(s *server, name string, n int) {
	s.Admin.answer(n, name, func(fileName string, _ int) any {
		species := g.speciesIn(fileName)
		if species == "" {
			return nil
		}
		s.Admin.Call("PATCH", "/questions/1", object{"classes": []string{species}}, nil)
		return species
	})
}

func TestTheGuideToCameraTraps(t *testing.T) {
	g := openGuide(t, "camera-traps")
	g.follow(func(s *server) {
		s.picture("camera-traps-setup", "/setup", func(b *browser) {
			b.Click("[value=camera-traps]")
			b.Fill("[name=classes]", "clownfish\rblue tang")
			b.WaitText("has the site")
		})
	}, func(s *server) {
		g.sortFish(s, "species", 80)
		s.Admin.Call("PUT", "/progress/questions/1/target", object{"target": 0.05}, nil)
		s.picture("camera-traps-dashboard", "/dashboard", showing("Curve as CSV"))
		s.picture("camera-traps-results", "/results?by=site&per=event&answer=clownfish", showing("Narrow this"))
	})

	wrong := 0
	photos := g.table("photos.csv")
	for _, row := range photos {
		if row["species"] != g.speciesIn(row["file_name"]) {
			wrong++
		}
	}
	if len(photos) != guidePhotos || wrong > guidePhotos/10 {
		t.Errorf("%d of %d photos are wrong", wrong, len(photos))
	}
	visits := g.table("visits.csv")
	at := slices.IndexFunc(visits, func(row map[string]string) bool { return row["site"] == "lagoon" && row["answer"] == "clownfish" })
	if at < 0 || g.number(visits[at]["estimate"]) < 1 || g.number(visits[at]["events"]) >= g.number(visits[at]["images"]) {
		t.Errorf("the visits are %v", visits)
	}
	if later := g.table("new-photos.csv"); len(later) != 12 || later[0]["unfamiliar"] == "" {
		t.Errorf("next season gave %v", later)
	}
}

func TestTheGuideToTracking(t *testing.T) {
	videotest.Need(t)
	g := openGuide(t, "tracking")
	const frames = 40
	pointsIn := g.filmAFish("films/fish.mp4", frames)
	g.follow(func(*server) {}, func(s *server) {
		s.Admin.answer(10, "pose", func(_ string, frame int) any { return pointsIn(frame) })
		s.picture("tracking-label", "/label", (*browser).skipToASuggestion)
		s.picture("tracking-player", "/videos", showing("doubtful place"))
	})

	tracks := g.table("tracks.csv")
	var miss float64
	for frame, row := range tracks {
		snout := pointsIn(frame)["snout"]
		miss += math.Hypot(g.number(row["snout_x"])-snout[0], g.number(row["snout_y"])-snout[1]) / frames
	}
	if len(tracks) != frames || miss > 10 {
		t.Errorf("over %d frames the snout is %.1f pixels off", len(tracks), miss)
	}
	if saved, _ := filepath.Glob(g.Path("tracks/fish*.csv")); len(saved) != 1 {
		t.Errorf("the saved model wrote %v", saved)
	}
}

// filmAFish pans over a photo whose fish stays in view, and returns where its points are in each frame.
func (g *guide) filmAFish(name string, frames int) func(frame int) map[string][2]float64 {
	outOfView := func(p question.Point) bool { return p.X < 200 || p.X > 600 || p.Y < 130 || p.Y > 470 }
	for _, photo := range slices.Sorted(maps.Keys(g.survey.Truth)) {
		answers := g.survey.Truth[photo].Answers
		if len(answers) < 3 || slices.ContainsFunc(answers[2].Points, outOfView) {
			continue
		}
		check(g.t, os.MkdirAll(filepath.Dir(g.Path(name)), 0o755))
		videotest.Run(g.t, nil, "-loop", "1", "-i", filepath.Join(g.survey.Photos, photo), "-frames:v", fmt.Sprint(frames),
			"-vf", "format=rgb24,crop=640:480:80+80*sin(n/6):60+60*cos(n/9),format=yuv420p", g.Path(name))
		return func(frame int) map[string][2]float64 {
			left := 80 + 80*math.Sin(float64(frame)/6)
			top := 60 + 60*math.Cos(float64(frame)/9)
			points := map[string][2]float64{}
			for i, point := range demo.Questions()[2].Points {
				points[point] = [2]float64{answers[2].Points[i].X - left, answers[2].Points[i].Y - top}
			}
			return points
		}
	}
	g.t.Fatal("no fish is near the middle")
	return nil
}

func TestTheGuideToScoring(t *testing.T) {
	g := openGuide(t, "scoring")
	g.Write("treatments.csv", []byte(g.blocks("csv")))
	lengthIn := func(fileName string, _ int) any {
		if answers := g.survey.Truth[fileName].Answers; len(answers) > 1 {
			return answers[1].Value
		}
		return nil
	}
	g.follow(func(s *server) {
		s.picture("scoring-setup", "/setup", func(b *browser) {
			b.Click("[value=score]")
			for name, text := range map[string]string{"name": "length", "min": "10", "max": "28", "step": "0.5", "unit": "cm", "instructions": "Snout to tail tip."} {
				b.Fill("[name="+name+"]", text)
			}
			b.Click("[name=team]")
		})
	}, func(s *server) {
		s.Admin.Call("PUT", "/settings", object{"second_opinion_share": 0.2}, nil)
		for _, scorer := range slices.Repeat([]*client{s.Client("annotator-1"), s.Client("annotator-2")}, 10) {
			scorer.answer(5, "length", lengthIn)
		}
		s.picture("scoring-results", "/results?by=treatment", showing("Narrow this"))
	})

	var sum, fish float64
	for fileName := range g.survey.Truth {
		if length, ok := lengthIn(fileName, 0).(float64); ok && strings.HasPrefix(fileName, "lagoon/") {
			sum += length
			fish++
		}
	}
	means := g.table("means.csv")
	if len(means) != 2 || means[1]["treatment"] != "protected" || math.Abs(g.number(means[1]["estimate"])-sum/fish) > 2 {
		t.Errorf("the protected fish average %.1f, and the means are %v", sum/fish, means)
	}
	if scores := g.table("scores.csv"); len(scores) != 100 {
		t.Errorf("%d of 100 scores were exported", len(scores))
	}
}

func TestTheGuideToATrainingSet(t *testing.T) {
	g := openGuide(t, "training-set")
	g.follow(func(*server) {}, func(s *server) {
		g.sortFish(s, "class", 60)
		s.picture("training-set-grid", "/grid", (*browser).chooseAScreen)
		s.picture("training-set-gallery", "/gallery?label=1", func(b *browser) {
			b.Wait(`document.querySelector("#tiles img") && (scrollTo(0, 420), scrollY > 0)`)
		})
	})
	copies := func(pattern string) int {
		found, err := filepath.Glob(g.Path(pattern + "/*/*/*.jpg"))
		check(t, err)
		return len(found)
	}
	if all := copies("dataset/*/*"); all < 50 || all > 60 || copies("dataset/train/clownfish") == 0 || copies("dataset/test/*") == 0 {
		t.Errorf("the set has %d images, %d of them for testing", all, copies("dataset/test/*"))
	}
	if copies("larger/*/*") <= copies("dataset/*/*") {
		t.Error("the model's answers added nothing")
	}
}
