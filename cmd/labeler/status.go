package main

import (
	"context"
	"encoding/json"
	"fmt"

	"labeler/internal/ledger"
	"labeler/internal/project"
)

type statusCommand struct {
	JSON bool `help:"Print what GET /api/v1/status returns."`
	projectFlag
}

func (statusCommand) Help() string {
	return `Example:

	labeler status --json`
}

func (c statusCommand) Run(ctx context.Context, streams console) error {
	status, err := c.read(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(streams.out).Encode(status)
	}
	_, err = fmt.Fprintf(streams.out, "%s\nQuestions: %d\nLabels: %d, on %d images (%d unnameable, %d audits, %d in the test set)\n",
		describeFolder(status), status.Questions, status.Labels, status.Labelled, status.Unnameable, status.Audits, status.Tests)
	return err
}

func (c statusCommand) read(ctx context.Context) (status project.Status, err error) {
	database, err := c.readDB(ctx)
	if err != nil {
		return status, err
	}
	defer database.Close()
	images, err := c.catalogOf(ctx, database, featureFlags{}, nil)
	if err != nil {
		return status, err
	}
	labels, err := ledger.Load(ctx, database)
	if err != nil {
		return status, err
	}
	progress := images.Progress()
	// Only a server knows what it is doing, but what is left to do shows from here.
	progress.Busy = progress.Embedded < progress.Images
	status = project.StatusOf(labels, progress)
	status.Pending = project.PendingIn(labels, images)
	return status, nil
}
