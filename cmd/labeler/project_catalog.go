package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/project"
	"labeler/internal/question"
)

// openCatalog opens an existing project's database and images, whether or not it is being served, and checks the
// folder, so that each labelled image goes by the name that its file has now. Labels cannot be stored; see readDB.
func (f projectFlag) openCatalog(ctx context.Context, features featureFlags, log io.Writer) (*db.DB, *catalog.Catalog, error) {
	database, err := f.readDB(ctx)
	if err != nil {
		return nil, nil, err
	}
	images, err := f.catalogOf(ctx, database, features, log)
	if err == nil {
		err = checkFolder(ctx, images, log)
	}
	if err != nil {
		return nil, nil, errors.Join(err, database.Close())
	}
	return database, images, nil
}

// catalogOf returns the images as the project remembers them.
func (f projectFlag) catalogOf(ctx context.Context, database *db.DB, features featureFlags, log io.Writer) (*catalog.Catalog, error) {
	dir, err := f.existingDir()
	if err != nil {
		return nil, err
	}
	return catalog.Open(ctx, database, catalog.Options{
		CacheDir: project.CacheDir(dir), Model: features.Model, Features: features.Features, MayNotStore: true, Log: log,
	})
}

// checkFolder lets labels be had while the images' drive is away.
func checkFolder(ctx context.Context, images *catalog.Catalog, log io.Writer) error {
	err := images.Check(ctx)
	if question.CodeOf(err) == question.Unavailable && images.Progress().Unreachable {
		fmt.Fprintln(log, "Files are named as they were last seen:", err)
		return nil
	}
	return err
}

// openDB opens the database of an existing project, whether or not it is being served.
func (f projectFlag) openDB(ctx context.Context) (*db.DB, error) {
	dir, err := f.existingDir()
	if err != nil {
		return nil, err
	}
	database, err := db.Open(ctx, filepath.Join(dir, db.FileName))
	if err == nil && database.WasFormat1() {
		// The labelled pictures are learnt now, before their files can change. Any later check makes up for a failure.
		if images, err := f.catalogOf(ctx, database, featureFlags{}, nil); err == nil {
			_ = images.Check(ctx)
		}
	}
	return database, err
}

// readDB is openDB for a command that stores no label. If the project is read-only or its disk is full, it opens a copy.
func (f projectFlag) readDB(ctx context.Context) (*db.DB, error) {
	dir, err := f.existingDir()
	if err != nil {
		return nil, err
	}
	if path := filepath.Join(dir, db.FileName); !db.Writable(path) {
		return db.OpenCopy(ctx, path)
	}
	return f.openDB(ctx)
}
