// Package demo draws a survey of reef fish by fixed cameras, for trying labeler without any files, and has a simulated
// annotator who knows what was drawn.
package demo

import (
	"context"
	"errors"
	"image"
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
	// newPhotos is how many photos are kept from the project, for a saved model to answer for.
	newPhotos = 12
)

// Fields names the levels of the survey's folders.
const Fields = "site/camera"

const (
	speciesQuestion question.QuestionID = iota + 1
	lengthQuestion
	poseQuestion
)

// emptyClass follows those of the species.
var emptyClass = question.ClassID(len(allSpecies) + 1)

// Questions returns what is asked of the images.
func Questions() question.Questions {
	var classes []question.Class
	for i, s := range allSpecies {
		classes = append(classes, question.Class{ID: question.ClassID(i + 1), Name: s.name})
	}
	classes = append(classes, question.Class{ID: emptyClass, Name: "empty", Description: "a reef with no fish"})
	ofFish := func() *question.Condition {
		return &question.Condition{Question: speciesQuestion, Classes: []question.ClassID{emptyClass}, Not: true}
	}
	return question.Questions{
		{
			ID: speciesQuestion, Name: "species", Kind: question.Classes, Classes: classes,
			Instructions: "Too dark or murky to see? That is unnameable.",
		},
		{
			ID: lengthQuestion, Name: "length", Kind: question.Slider, Min: shortest, Max: longest, Step: 0.5, Unit: "cm",
			Instructions: "Snout to tail tip. The pole has 5 cm stripes.", OnlyIf: ofFish(),
		},
		{
			ID: poseQuestion, Name: "pose", Kind: question.Landmarks, OnlyIf: ofFish(),
			Points: []string{"snout", "back", "tail_base", "belly"}, Skeleton: [][2]int{{0, 1}, {1, 2}, {2, 3}, {3, 0}},
		},
	}
}

// Truth holds the right verdict on each image, by its path in its folder.
type Truth map[string]question.Verdict

// Survey is what Draw has made.
type Survey struct {
	// Photos is the folder for the project, and NewPhotos a few that the same cameras took later.
	Photos, NewPhotos string
	// Truth is that of Photos.
	Truth Truth
}

// Draw writes the folders photos, with n images, and new-photos into dir. They are the same every time.
func Draw(ctx context.Context, dir string, n int) (*Survey, error) {
	survey := &Survey{Photos: filepath.Join(dir, "photos"), NewPhotos: filepath.Join(dir, "new-photos"), Truth: Truth{}}
	for _, folder := range []string{survey.Photos, survey.NewPhotos} {
		if err := os.Mkdir(folder, 0o755); err != nil {
			return nil, err
		}
	}
	var views []image.Image
	for i, camera := range cameras {
		view := canvas{gg.NewContext(width, height), rand.New(rand.NewPCG(2, uint64(i)))}
		view.reef(camera.water)
		views = append(views, view.Image())
	}

	frames := planFrames(n + newPhotos)
	verdicts := make([]question.Verdict, len(frames))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(frames) && ctx.Err() == nil; i++ {
		folder := survey.Photos
		if i >= n {
			folder = survey.NewPhotos
		}
		group.Go(func() error {
			c := canvas{gg.NewContextForImage(views[frames[i].camera]), rand.New(rand.NewPCG(1, uint64(i)))}
			verdicts[i] = c.scene(frames[i])
			return savePhoto(filepath.Join(folder, frames[i].path), c.Image(), frames[i].taken)
		})
	}
	if err := errors.Join(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	for i, frame := range frames[:n] {
		survey.Truth[frame.path] = verdicts[i]
	}
	return survey, nil
}

// scene draws what passes in front of the camera's view.
func (c canvas) scene(f frame) question.Verdict {
	c.sunbeams()
	switch {
	case f.spoilt:
		c.spoil()
		return question.Verdict{Unnameable: true}
	case f.class == emptyClass:
		return question.Verdict{Answers: question.Answers{{Question: speciesQuestion, Class: emptyClass}}}
	}
	return question.Verdict{Answers: c.fish(f.class, f.length)}
}
