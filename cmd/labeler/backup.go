package main

import (
	"context"
	"fmt"

	"labeler/internal/db"
)

type backupCommand struct {
	File string `arg:"" help:"Where to write the copy. It must not exist yet."`
	projectFlag
}

func (backupCommand) Help() string {
	return `The copy holds the questions, labels and people, and can be made while the server runs.
To restore it, put it in a new directory as ` + db.FileName + `, and serve that with --project.

Example:

	labeler backup monday.sqlite`
}

func (c backupCommand) Run(ctx context.Context, streams console) error {
	database, err := c.readDB(ctx)
	if err != nil {
		return err
	}
	defer database.Close()
	if err := database.Backup(ctx, c.File); err != nil {
		return err
	}
	fmt.Fprintln(streams.err, "Saved", c.File)
	return nil
}
