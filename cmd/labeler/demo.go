package main

import (
	"context"
	"errors"
	"fmt"

	"labeler/internal/demo"
	"labeler/internal/scratch"
)

type demoCommand struct {
	addressFlags
	Model  string `placeholder:"NAME|DIR" help:"The DINOv2 encoder, as for serve."`
	Images uint16 `default:"300" placeholder:"N" help:"How many images to draw (default: ${default})."`
}

func (demoCommand) Help() string {
	return `Draws a survey of reef fish and opens a project on it. Label it yourself, or watch a
simulated annotator do so. The images and the labels are deleted when the demo stops.

Examples:

	labeler demo
	labeler demo --addr 127.0.0.1:8081`
}

func (c demoCommand) Validate() error {
	if c.Images == 0 {
		return errors.New("--images must be at least 1")
	}
	return nil
}

func (c demoCommand) Run(ctx context.Context, streams console) (err error) {
	temporary, err := scratch.New()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, temporary.Close()) }()
	server := serveCommand{
		Images: temporary.Path("images"), Strategy: "auto", addressFlags: c.addressFlags, featureFlags: featureFlags{Model: c.Model},
	}
	fmt.Fprintf(streams.err, "Drawing %d images of reef fish.\n", c.Images)
	truth, err := demo.Draw(ctx, server.Images, int(c.Images))
	if err != nil {
		return err
	}
	return server.serve(ctx, temporary.Path("demo"+projectSuffix), demo.Questions(), truth, streams)
}
