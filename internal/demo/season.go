package demo

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"labeler/internal/question"
)

const (
	// One frame in this many is spoilt, and one visit in this many is by nothing.
	spoiltEvery, emptyEvery = 25, 5
	longestBurst            = 3
	betweenFrames           = 4 * time.Second
)

var firstDay = time.Date(2025, time.April, 1, 0, 0, 0, 0, time.UTC)

var cameras = []struct {
	folder string
	water  water
	// commonest is the place in allSpecies of the fish that is seen most here.
	commonest int
}{
	{"lagoon/cam1", water{0xb4efd9, 0x4bbfb4, 0x1d7f8f, 0xe9dcb0}, 0},
	{"channel/cam2", water{0x9be8e4, 0x3fb4cc, 0x1a72a3, 0xe6d8ae}, 1},
	{"drop-off/cam3", water{0x6cc3e0, 0x2a7fb5, 0x173f78, 0xaab9b4}, 4},
}

// frame is the plan for one photo.
type frame struct {
	path   string
	camera int
	taken  time.Time
	spoilt bool
	class  question.ClassID
	length float64
}

// planFrames gives the cameras a visit each in turn, and each visit a burst of frames.
func planFrames(n int) (frames []frame) {
	random := rand.New(rand.NewPCG(3, 0))
	for visit := 0; len(frames) < n; visit++ {
		f := frame{camera: visit % len(cameras), class: emptyClass}
		if visit%emptyEvery != emptyEvery-1 {
			// The power makes the species after the commonest ever rarer.
			rank := int(float64(len(allSpecies)) * math.Pow(random.Float64(), 1.8))
			f.class = question.ClassID(1 + (cameras[f.camera].commonest+rank)%len(allSpecies))
			f.length = math.Round(2*(shortest+(longest-shortest)*random.Float64())) / 2
		}
		hour := time.Duration(6+random.IntN(7)+random.IntN(7)) * time.Hour
		f.taken = firstDay.AddDate(0, 0, 2*(visit/len(cameras))).Add(hour + time.Duration(random.IntN(3000))*time.Second)
		for range 1 + random.IntN(longestBurst) {
			f.path = fmt.Sprintf("%s/%04d.jpg", cameras[f.camera].folder, len(frames)+1)
			f.spoilt = len(frames)%spoiltEvery == spoiltEvery-1
			frames = append(frames, f)
			f.taken = f.taken.Add(betweenFrames)
		}
	}
	return frames[:n]
}
