package main

import (
	"context"
	"errors"
	"io"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/project"
)

// openCatalog opens an existing project's database and the images that it remembers, whether or not it is being served.
func (f projectFlag) openCatalog(ctx context.Context, features featureFlags, log io.Writer) (*db.DB, *catalog.Catalog, error) {
	dir, err := f.existingDir()
	if err != nil {
		return nil, nil, err
	}
	database, err := f.openDB(ctx)
	if err != nil {
		return nil, nil, err
	}
	images, err := catalog.Open(ctx, database, catalog.Options{
		CacheDir: project.CacheDir(dir), Model: features.Model, Features: features.Features, Log: log,
	})
	if err != nil {
		return nil, nil, errors.Join(err, database.Close())
	}
	return database, images, nil
}
