// Package demo draws a survey of reef fish, for trying labeler without any files, and has a simulated annotator who
// knows what was drawn.
package demo

import (
	"context"
	"errors"
	"fmt"
	"image/jpeg"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"

	"git.sr.ht/~sbinet/gg"
	"golang.org/x/sync/errgroup"

	"labeler/internal/question"
)

const (
	width, height = 800, 600
	pixelsPerCM   = 20
	// The range of the fishes' lengths, in centimetres.
	shortest, longest = 10, 28
	// One frame in this many is junk.
	junkEvery = 14
)

const (
	speciesQuestion question.QuestionID = iota + 1
	lengthQuestion
	poseQuestion
)

// Questions returns what is asked of the images.
func Questions() question.Questions {
	var classes []question.Class
	for i, s := range allSpecies {
		classes = append(classes, question.Class{ID: question.ClassID(i + 1), Name: s.name})
	}
	return question.Questions{
		{
			ID: speciesQuestion, Name: "species", Kind: question.Classes, Classes: classes,
			Instructions: "No fish to be seen? That is unnameable.",
		},
		{
			ID: lengthQuestion, Name: "length", Kind: question.Slider, Min: shortest, Max: longest, Step: 0.5, Unit: "cm",
			Instructions: "Snout to tail tip. The pole has 5 cm stripes.",
		},
		{
			ID: poseQuestion, Name: "pose", Kind: question.Landmarks,
			Points: []string{"snout", "back", "tail_base", "belly"}, Skeleton: [][2]int{{0, 1}, {1, 2}, {2, 3}, {3, 0}},
		},
	}
}

// Truth holds the right verdict on each image, by file name.
type Truth map[string]question.Verdict

// Draw writes n images into a new folder. They are the same every time.
func Draw(ctx context.Context, dir string, n int) (Truth, error) {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return nil, err
	}
	name := func(i int) string { return fmt.Sprintf("dive-%03d.jpg", i+1) }
	verdicts := make([]question.Verdict, n)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() error {
			c := canvas{gg.NewContext(width, height), rand.New(rand.NewPCG(1, uint64(i)))}
			verdicts[i] = c.scene(i%junkEvery == junkEvery-1)
			return c.save(filepath.Join(dir, name(i)))
		})
	}
	if err := errors.Join(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	truth := make(Truth, n)
	for i, verdict := range verdicts {
		truth[name(i)] = verdict
	}
	return truth, nil
}

func (c canvas) scene(junk bool) question.Verdict {
	c.reef()
	if junk {
		c.spoil()
		return question.Verdict{Unnameable: true}
	}
	return question.Verdict{Answers: c.fish()}
}

func (c canvas) save(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(jpeg.Encode(file, c.Image(), &jpeg.Options{Quality: 92}), file.Close())
}
