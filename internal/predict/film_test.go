package predict

import (
	"slices"
	"testing"

	"labeler/internal/catalog"
	"labeler/internal/question"
	"labeler/internal/video"
)

func TestStretchesCoverEachFrameOnce(t *testing.T) {
	for _, frames := range []int{1, 59, 60, 1200, 1201, 108_000} {
		film := &catalog.LooseFilm{Film: &video.Film{Index: &video.Index{Frames: frames, Stamps: []int64{}}}}
		next := 0
		for _, s := range Stretches(film) {
			if s.First != next || s.End <= s.First || s.End-s.First > longestStretch {
				t.Fatalf("of %d frames, %+v follows %d", frames, s, next)
			}
			next = s.End
		}
		if next != frames {
			t.Errorf("%d of %d frames", next, frames)
		}
	}
}

func TestTheTimelineMarksDoubtJumpsAndLabels(t *testing.T) {
	questions := question.Questions{{ID: 1, Kind: question.Landmarks, Points: []string{"nose", "tail"}}}
	rows := make([]*Row, 12)
	for n := range 11 {
		rows[n] = &Row{Image: question.Image{Width: 400, Height: 300}}
		points := []question.Point{{X: float64(20 * n), Y: 50}, {X: float64(20 * n), Y: 150}}
		rows[n].Guesses = []question.Guess{{Answer: question.Answer{Question: 1, Points: points}, PointConfidence: []float64{0.9, 0.9}}}
	}
	rows[2].Guesses[0].Points[0].Y += 16
	rows[4].Guesses[0].PointConfidence[1] = 0.5
	rows[5].Guesses[0].PointConfidence[0] = 0.2
	rows[7].Guesses[0].Points[1].Hidden = true
	rows[7].Guesses[0].PointConfidence[1] = 0
	rows[9].Label.Answers = question.Answers{rows[9].Guesses[0].Answer}
	var marks []Mark
	for n := range rows {
		marks = append(marks, markOf(questions, rows, n))
	}
	want := []Run{{0, 1, Sure}, {2, 2, Jump}, {3, 3, Sure}, {4, 5, Doubt}, {6, 8, Sure}, {9, 9, Labelled}, {10, 10, Sure}}
	if got := runsOf(marks); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
