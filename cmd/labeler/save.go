package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/modelfile"
	"labeler/internal/predict"
	"labeler/internal/project"
	"labeler/internal/question"
)

type saveCommand struct {
	File  string `arg:"" help:"Where to write the model."`
	Force bool   `help:"Replace the file if there is one."`
	featureFlags
	projectFlag
}

func (saveCommand) Help() string {
	return `The file holds all that labeler predict needs but the encoder, and no images, people or secrets.
It can be made while the server runs. Images that have not been embedded yet are embedded first.

Example:

	labeler save spring` + modelfile.Extension
}

func (c saveCommand) Run(ctx context.Context, streams console) error {
	if err := c.checkFile(); err != nil {
		return err
	}
	database, images, err := c.openCatalog(ctx, c.featureFlags, streams.err)
	if err != nil {
		return err
	}
	defer database.Close()
	file, _, err := fitModelFile(ctx, database, images, true, streams)
	if err != nil {
		return err
	}
	if err := file.Save(c.File); err != nil {
		return err
	}
	fmt.Fprintln(streams.err, "Saved", c.File)
	for _, line := range file.Summary() {
		fmt.Fprintln(streams.err, " ", line)
	}
	return nil
}

// checkFile refuses at once a path that could not or should not be written at the end.
func (c saveCommand) checkFile() error {
	if _, err := os.Stat(filepath.Dir(c.File)); err != nil {
		return fmt.Errorf("there is no folder %s to write into", filepath.Dir(c.File))
	}
	info, err := os.Stat(c.File)
	switch {
	case err != nil:
		return nil //nolint:nilerr // there is no file to lose, and writing reports any other fault
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a file: name one, such as spring%s", c.File, modelfile.Extension)
	case info.Size() > 0 && !c.Force:
		return fmt.Errorf("%s exists; name another file, or replace it with --force", c.File)
	}
	return nil
}

// fitModelFile fits the model that exports use. Unless embedAll is set, it reads the
// project's folder only if labelled images lack features, as when the cache was deleted.
func fitModelFile(ctx context.Context, database *db.DB, images *catalog.Catalog, embedAll bool, streams console) (*modelfile.File, predict.Source, error) {
	source := predict.Source{Images: images}
	var err error
	if source.Ledger, err = ledger.Load(ctx, database); err != nil {
		return nil, source, err
	}
	if source.People, err = database.PersonNames(ctx); err != nil {
		return nil, source, err
	}
	if counts := source.Ledger.Counts(); counts.Labelled == counts.Tests && !images.ReadsWords() {
		return nil, source, question.Errorf(question.Conflict, "the model has no labels to learn from yet")
	}
	if embedAll || lacksFeatures(source.Ledger, images) || images.ReadsWords() && images.Words().Busy {
		err := syncWithBar(ctx, images, nil, streams.err)
		// The model of a season whose drive is put away can still be had from the cache.
		if err != nil && (question.CodeOf(err) != question.Unavailable || lacksFeatures(source.Ledger, images)) {
			return nil, source, err
		}
	}
	if source.Model, err = project.FitAudited(ctx, database, source.Ledger, images); err != nil {
		return nil, source, err
	}
	file, err := source.File(ctx)
	if err != nil {
		return nil, source, err
	}
	file.Labeler = version()
	return file, source, source.Measure(ctx, file)
}

func lacksFeatures(l *ledger.Ledger, images *catalog.Catalog) bool {
	pool := images.Features()
	for id := range l.Labelled() {
		image, _ := images.Image(id)
		if _, embedded := pool.Row(id); !embedded && !image.Missing {
			return true
		}
	}
	return false
}
