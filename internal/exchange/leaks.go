package exchange

import (
	"context"
	"fmt"

	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/likeness"
	"labeler/internal/phrase"
)

// WarnOfLeaks adds a note to the report of an import that has stored a test set, if that has near-copies among the other images.
func (r *Report) WarnOfLeaks(ctx context.Context, d *db.DB, finder *likeness.Finder) {
	if r.Test == 0 || r.DryRun {
		return
	}
	// The labels are stored by now, so this is no failure of the import.
	if err := r.noteLeaks(ctx, d, finder); err != nil {
		r.Notes = append(r.Notes, fmt.Sprintf("The test set could not be searched for near-copies: %v.", err))
	}
}

func (r *Report) noteLeaks(ctx context.Context, d *db.DB, finder *likeness.Finder) error {
	found, err := finder.Duplicates(ctx)
	if err != nil {
		return err
	}
	l, err := ledger.Load(ctx, d)
	if err != nil {
		return err
	}
	leaked := 0
	for _, group := range found.Groups {
		leaked += l.LeakedTests(group)
	}
	if leaked > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf(
			"Near-copies outside the test set were found for %s, so the error on it may be too low. The gallery shows them, under Near-duplicates.",
			phrase.Count(leaked, "test image")))
	}
	if found.Unsearched > 0 {
		r.Notes = append(r.Notes, "Once the images are embedded, the dashboard warns if the test set has near-copies among the others.")
	}
	return nil
}
