package main

import (
	"context"
	"fmt"
)

type revokeCommand struct {
	Name string `arg:"" help:"The person's name."`
	projectFlag
}

func (revokeCommand) Help() string {
	return `It takes effect at once, on a running server too. Their labels still count, and they can be invited again.

Example:

	labeler revoke annotator-1`
}

func (c revokeCommand) Run(ctx context.Context) error {
	database, err := c.openDB(ctx)
	if err != nil {
		return err
	}
	defer database.Close()
	person, err := database.PersonNamed(ctx, c.Name)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Name, err)
	}
	return database.Revoke(ctx, person.ID)
}
