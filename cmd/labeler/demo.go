package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"labeler/internal/demo"
	"labeler/internal/encoder"
	"labeler/internal/scratch"
)

type demoCommand struct {
	addressFlags
	Model  string `placeholder:"NAME|DIR" help:"The DINOv2 encoder, as for serve."`
	Images uint16 `default:"300" placeholder:"N" help:"How many images to draw (default: ${default})."`
	Words  *bool  `negatable:"" help:"Also read the names of the classes. By default it does if that model is downloaded already."`
	Out    string `placeholder:"DIR" help:"Only draw the images, and keep them in this folder: to follow a guide with."`
}

func (demoCommand) Help() string {
	return `Draws a season of reef fish at three fixed cameras, and opens a project on it. Label it
yourself, or watch a simulated annotator do so, and then take the results and the model.
The images and the labels are deleted when the demo stops.

Examples:

	labeler demo
	labeler demo --addr 127.0.0.1:8081
	labeler demo --out practice`
}

func (c demoCommand) Validate() error {
	if c.Images == 0 {
		return errors.New("--images must be at least 1")
	}
	return nil
}

func (c demoCommand) Run(ctx context.Context, streams console) (err error) {
	fmt.Fprintf(streams.err, "Drawing %d photos of reef fish.\n", c.Images)
	if c.Out != "" {
		return c.drawOnly(ctx, streams)
	}
	temporary, err := scratch.New()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, temporary.Close()) }()
	survey, err := demo.Draw(ctx, temporary.Path(""), int(c.Images))
	if err != nil {
		return err
	}
	server := serveCommand{
		Images:       survey.Photos,
		Strategy:     "auto",
		addressFlags: c.addressFlags,
		featureFlags: featureFlags{Model: c.Model},
		itemFlags:    itemFlags{fieldFlags: fieldFlags{Fields: demo.Fields}},
		// Nobody should wait for a large download to see a demo.
		wordsFlags: wordsFlags{Words: cmp.Or(c.Words, new(encoder.SigLIPDownload("") == 0))},
	}
	return server.serve(ctx, temporary.Path("demo"+projectSuffix), demo.Questions(), survey, streams)
}

func (c demoCommand) drawOnly(ctx context.Context, streams console) error {
	if err := os.MkdirAll(c.Out, 0o755); err != nil {
		return err
	}
	survey, err := demo.Draw(ctx, c.Out, int(c.Images))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(streams.out, "They are in %s, and a few later ones in %s.\n", survey.Photos, survey.NewPhotos)
	return err
}
