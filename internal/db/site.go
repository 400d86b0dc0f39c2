package db

import (
	"cmp"
	"context"
	"crypto/rand"
)

const siteDocument = "site"

// Site is where a project is served.
type Site struct {
	// ID tells this project's cookie from those of others on the same host.
	ID string `json:"id"`
	// Listening is the server's own address at its last start, and Public the one last given as --url.
	Listening string `json:"listening"`
	Public    string `json:"public,omitempty"`
}

// Base returns the start of the links that are given to other people.
func (s Site) Base() string { return cmp.Or(s.Public, s.Listening) }

// Site returns where the project was last served, or the zero Site if it never was.
func (d *DB) Site(ctx context.Context) (Site, error) { return Document[Site](ctx, d, siteDocument) }

// RecordSite notes where the project is served now. An empty public address keeps the earlier one.
func (d *DB) RecordSite(ctx context.Context, listening, public string) (Site, error) {
	return ChangeDocument(ctx, d, siteDocument, func(s *Site) error {
		*s = Site{ID: cmp.Or(s.ID, rand.Text()[:10]), Listening: listening, Public: cmp.Or(public, s.Public)}
		return nil
	})
}
