package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/features"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/scratch"
)

type embedCommand struct {
	Images    string          `arg:"" help:"The folder of images, or an S3 bucket's URL. It is only ever read."`
	Out       string          `placeholder:"F.npy" help:"Also write each image's class token to F.npy, and its path to F.txt. With --shard, the directory of all shards."`
	Shard     *features.Shard `placeholder:"I/N" help:"Embed only the I-th of N parts, into --out and with no project. I runs from 0 to N-1, or from 1 to N."`
	Precision string          `enum:"auto,float32,int8" default:"auto" help:"The encoder's arithmetic: float32, or the quicker int8. auto is float32 for --out F.npy, and otherwise int8."`
	projectFlag
	featureFlags
	wordsFlags
	itemFlags
}

func (embedCommand) Help() string {
	return `Computes the images' features ahead of time, which serve would otherwise do as people label.
Creates the project if need be. An interrupted run resumes.

Examples:

	labeler embed photos
	labeler embed photos --out photos.npy
	labeler embed s3://survey/2024 --shard 3/8 --out shards`
}

func (c embedCommand) Validate() error {
	switch {
	case c.Shard != nil && (c.Out == "" || filepath.Ext(c.Out) == ".npy"):
		return errors.New("--shard needs --out DIR, the directory that all shards share")
	case c.Shard != nil && c.Features != "":
		return errors.New("--shard makes features, so it cannot be given --features")
	case c.Shard == nil && c.Out != "" && filepath.Ext(c.Out) != ".npy":
		return errors.New("--out needs a name that ends in .npy; for a directory with every view, add --shard 0/1")
	}
	return nil
}

func (c embedCommand) Run(ctx context.Context, streams console) error {
	if err := errors.Join(catalog.CheckFolder(c.Images), c.validateItems()); err != nil {
		return err
	}
	options := catalog.Options{Images: c.Images, KeepImages: c.Project == "", Model: c.Model, Features: c.Features, Items: c.items(), Log: streams.err}
	options = c.withWords(options)
	if c.Precision != "auto" {
		options.Precision = c.Precision
	}
	if c.Shard != nil {
		return c.embedShard(ctx, options, streams)
	}
	// What is written for use elsewhere depends on the flags alone.
	options.KeepModel = c.Out == ""
	if c.Out != "" {
		options.Precision = cmp.Or(options.Precision, catalog.Float32)
		if err := prepareOut(c.Out); err != nil {
			return err
		}
	}
	dir, err := c.dirFor(c.Images)
	if err != nil {
		return err
	}
	return embedInto(ctx, dir, options, nil, streams, func(images *catalog.Catalog) error {
		if c.Out == "" {
			return nil
		}
		return writeClassTokens(c.Out, images)
	})
}

// prepareOut makes the folder for a NumPy file. An earlier pair may be replaced, but not a text file that stands alone.
func prepareOut(name string) error {
	list := features.PathList(name)
	_, errList := os.Stat(list)
	if _, err := os.Stat(name); err != nil && errList == nil {
		return fmt.Errorf("the paths of the rows would overwrite %s: remove it, or give --out another name", list)
	}
	return os.MkdirAll(filepath.Dir(name), 0o755)
}

// embedShard works in a throwaway project, since SQLite is not safe on a file system that many machines share.
func (c embedCommand) embedShard(ctx context.Context, options catalog.Options, streams console) error {
	temporary, err := scratch.New()
	if err != nil {
		return err
	}
	defer temporary.Close()
	options.ShardDir = c.Shard.Dir(c.Out)
	return embedInto(ctx, temporary.Path("project"), options, c.Shard.Holds, streams, (*catalog.Catalog).FinishShard)
}

func embedInto(ctx context.Context, dir string, options catalog.Options, only func(string) bool, streams console, finish func(*catalog.Catalog) error) error {
	start := time.Now()
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	database, err := db.Open(ctx, filepath.Join(dir, db.FileName))
	if err != nil {
		return err
	}
	defer database.Close()
	options.CacheDir = project.CacheDir(dir)
	images, err := catalog.Open(ctx, database, options)
	if err != nil {
		return err
	}
	err = syncWithBar(ctx, images, only, streams.err)
	if ctx.Err() != nil {
		return errors.New("interrupted: the same command carries on from here")
	}
	listProblems(images, streams.err)
	if err != nil {
		return err
	}
	if err := finish(images); err != nil {
		return err
	}
	p := images.Progress()
	_, err = fmt.Fprintf(streams.out, "Images with features: %d. Unreadable files: %d. Time: %s.\n",
		p.Embedded, p.Unreadable, time.Since(start).Round(100*time.Millisecond))
	return err
}

// writeClassTokens writes a row for each item of each file that has features, in path order.
func writeClassTokens(name string, images *catalog.Catalog) error {
	pool := images.Features()
	var paths []string
	var rows []int
	for file := range images.FilesOf(func(question.ImageID) bool { return true }) {
		image, _ := images.Image(file.Image)
		if row, ok := pool.Row(file.Image); ok && !image.Missing {
			paths = append(paths, file.Path+image.Suffix())
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 {
		return fmt.Errorf("no image has features, so %s was not written", name)
	}
	class := pool.Views()[0]
	return features.WriteNumPy(name, paths, class.Width, func(i int) []float32 { return class.Row(rows[i]) })
}
