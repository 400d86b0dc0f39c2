package main

import (
	"cmp"
	"context"
	"fmt"

	"labeler/internal/db"
	"labeler/internal/question"
	"labeler/web"
)

type inviteCommand struct {
	Name  string `arg:"" help:"The person's name, as it will appear in exports."`
	Admin bool   `help:"Let them see the dashboard, change the questions, invite people and export."`
	Token bool   `help:"Print only an API token, in place of the link."`
	projectFlag
}

func (inviteCommand) Help() string {
	return `A link signs in on any number of devices for 30 days. A token works until the person is revoked.

Examples:

	labeler invite annotator-1
	labeler invite pipeline --admin --token`
}

func (c inviteCommand) Run(ctx context.Context, streams console) error {
	database, err := c.openDB(ctx)
	if err != nil {
		return err
	}
	defer database.Close()
	site, err := database.Site(ctx)
	if err != nil {
		return err
	}
	role := question.Annotator
	kind := db.LinkToken
	if c.Admin {
		role = question.Admin
	}
	if c.Token {
		kind = db.APIToken
	}
	invitation, err := database.Invite(ctx, c.Name, role, kind)
	if err != nil {
		return err
	}
	person := invitation.Person
	secret := invitation.Secret
	if invitation.Promoted {
		fmt.Fprintf(streams.err, "%s was an annotator and is now an admin. Their earlier links, sessions and tokens no longer work.\n", person.Name)
	}
	if person.Role != role {
		fmt.Fprintf(streams.err, "%s is an admin already, and stays one.\n", person.Name)
	}
	if !c.Token {
		secret = web.SignInLink(cmp.Or(site.Base(), "http://"+defaultAddr), secret)
	}
	_, err = fmt.Fprintln(streams.out, secret)
	return err
}
