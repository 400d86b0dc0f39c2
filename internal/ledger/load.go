package ledger

import (
	"context"

	"labeler/internal/db"
	"labeler/internal/question"
)

// Load reads a project's questions, settings and labels from one consistent view.
func Load(ctx context.Context, d *db.DB) (*Ledger, error) {
	changes, err := d.ChangesSince(ctx, db.Position{})
	if err != nil {
		return nil, err
	}
	l := &Ledger{}
	l.Apply(changes)
	return l, nil
}

// Apply takes in what the database has stored, and returns the images that it touched.
func (l *Ledger) Apply(changes db.Changes) (touched []question.ImageID) {
	if changes.Revised {
		touched = l.Revise(changes.Questions, changes.Settings)
	}
	l.Append(changes.Labels...)
	for _, label := range changes.Labels {
		touched = append(touched, label.Image)
	}
	return append(touched, l.turn(changes.Turns)...)
}
