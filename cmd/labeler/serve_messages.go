package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"labeler/internal/project"
	"labeler/web"
)

// welcome gives the admin's link at the address that others use and, if that differs, at this computer's.
func welcome(dir, secret, public, network, local string) string {
	shared := cmp.Or(public, network)
	if secret == "" {
		return fmt.Sprintf("Serving the project %s at %s\n\n%q is no longer an admin, so there is no sign-in link here. To make one:\n\n  labeler invite NAME --admin\n\n", dir, shared, firstAdmin)
	}
	text := fmt.Sprintf("Serving the project %s. Sign in as its admin:\n\n  %s\n\n", dir, web.SignInLink(shared, secret))
	if shared != local {
		text += fmt.Sprintf("or, on this computer:\n\n  %s\n\n", web.SignInLink(local, secret))
	}
	return text
}

// narrate says how the reading of the folder is going, less often as time goes on, until ctx ends.
func narrate(ctx context.Context, project *project.Project, to io.Writer) {
	start := time.Now()
	said := ""
	quietUntil := 2 * time.Second
	for ticks := time.Tick(time.Second / 2); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		status := project.Status()
		elapsed := time.Since(start)
		if line := describeFolder(status); line != said && (!status.Embedding || elapsed > quietUntil) {
			fmt.Fprintln(to, line)
			said = line
			quietUntil = elapsed + min(2*elapsed, 5*time.Minute)
		}
	}
}

func describeFolder(status project.Status) string {
	if status.Trouble != "" {
		return "Trouble with the images: " + status.Trouble
	}
	line := fmt.Sprintf("%d of %d images are ready to label", status.Embedded, status.Images)
	if left := time.Duration(status.SecondsRemaining) * time.Second; status.Embedding && left > 0 {
		line += fmt.Sprintf(", and the rest in about %v", left)
	}
	if status.Unreadable+status.Missing > 0 {
		line += fmt.Sprintf("; the Files page lists %d unreadable and %d missing", status.Unreadable, status.Missing)
	}
	return line + "."
}
