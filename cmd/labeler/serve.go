package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sync/errgroup"

	"labeler/internal/catalog"
	"labeler/internal/demo"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/web"
)

// firstAdmin is the person whose sign-in link serve prints.
const firstAdmin = "admin"

type serveCommand struct {
	Images string `arg:"" help:"The folder of images, or an S3 bucket's URL. It is only ever read."`
	addressFlags
	questionFlags
	conditionFlag
	describeFlag
	Strategy string `default:"auto" help:"How images are chosen: ${strategies}."`
	projectFlag
	featureFlags
	wordsFlags
	itemFlags
	learnerFlags
}

func (serveCommand) Help() string {
	return `Creates the project if need be, and prints a link that signs you in as its admin.
Without questions, that link opens a page on which to set them.

Examples:

	labeler serve photos
	labeler serve photos --classes species=deer,fox,empty --slider age=0:20
	labeler serve photos --classes species=deer,fox,empty --slider count=1:20:1 --only-if 'count:species!=empty'
	labeler serve photos --addr 0.0.0.0:8080`
}

func (c serveCommand) Run(ctx context.Context, streams console) error {
	asked, err := c.questions()
	if err != nil {
		return err
	}
	dir, err := c.dirFor(c.Images)
	if err != nil {
		return err
	}
	return c.serve(ctx, dir, asked, nil, streams)
}

// serve runs the project in dir until ctx ends. Given a drawn survey, it is a demo.
func (c serveCommand) serve(ctx context.Context, dir string, asked question.Questions, survey *demo.Survey, streams console) (err error) {
	public, err := c.publicURL()
	if err != nil {
		return err
	}
	project, err := c.open(ctx, dir, asked, streams)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, project.Close()) }()
	listener, err := c.listen()
	if err != nil {
		return err
	}
	defer listener.Close()
	local, network := listeningURLs(listener)
	options := web.Options{
		Name: projectName(dir), Version: version(), ListeningURL: network, PublicURL: public,
	}
	fate := "Labels are saved as they are made."
	if survey != nil {
		options.Demo = demo.NewAnnotator(project, survey)
		fate = "That deletes the demo's images and labels."
	}
	server, err := web.New(ctx, project, options)
	if err != nil {
		return err
	}
	invitation, err := project.DB.InviteFirstAdmin(ctx, firstAdmin)
	if err != nil {
		return err
	}
	fmt.Fprintf(streams.out, "%sPress Ctrl-C to stop. %s\n", welcome(dir, invitation.Secret, public, network, local), fate)

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return project.Run(ctx) })
	group.Go(func() error { return server.Serve(ctx, listener) })
	group.Go(func() error { narrateWords(ctx, project.Catalog, streams.err); return nil })
	group.Go(func() error { narrate(ctx, project, streams.err); return nil })
	if options.Demo != nil {
		group.Go(func() error { options.Demo.Run(ctx); return nil })
	}
	return group.Wait()
}

// open opens or creates the project, and makes sure that it has the questions asked.
func (c serveCommand) open(ctx context.Context, dir string, asked question.Questions, streams console) (*project.Project, error) {
	options := project.Options{
		Dir: dir,
		Catalog: catalog.Options{
			Images: c.Images, KeepImages: c.Project == "", Items: c.items(), Log: streams.err,
			Model: c.Model, KeepModel: true, Features: c.Features, KeepFeatures: true,
		},
		Learn: c.learnOptions(c.Strategy),
	}
	options.Catalog = c.withWords(options.Catalog)
	if err := options.Learn.Check(asked); err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir); err != nil {
		// A typing mistake should leave no empty project behind.
		if err := errors.Join(catalog.CheckFolder(c.Images), asked.Validate(), c.applyConditions(asked.Clone()), c.validateItems()); err != nil {
			return nil, err
		}
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return nil, err
		}
	}
	project, err := project.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	err = project.ChangeQuestions(ctx, func(questions *question.Questions) error {
		for _, q := range asked {
			if _, err := questions.Ensure(q); err != nil {
				return err
			}
		}
		return errors.Join(c.applyConditions(*questions), c.applyDescriptions(*questions))
	})
	if err != nil {
		return nil, errors.Join(err, project.Close())
	}
	return project, nil
}
