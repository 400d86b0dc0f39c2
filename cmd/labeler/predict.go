package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/labelfile"
	"labeler/internal/modelfile"
	"labeler/internal/phrase"
	"labeler/internal/predict"
)

type predictCommand struct {
	Images     string            `arg:"" help:"A folder, an S3 bucket's URL or one file. It is only ever read."`
	From       string            `placeholder:"FILE" help:"A model that labeler save wrote. By default it is the project's."`
	Format     string            `placeholder:"csv" help:"csv, xlsx, jsonl, folders, coco, deeplabcut or label-studio; or video, which draws the points on one."`
	Videos     catalog.VideoMode `enum:"auto,frames,clips" default:"auto" help:"Whether a short video gets a row for each frame, or one in all: auto (as the model was taught), frames or clips."`
	Precision  float64           `placeholder:"0.95" help:"Keep only the classes that the audits showed to be right this often, and nothing of an unfamiliar image."`
	Together   bool              `help:"Let look-alikes among the images inform one another. It errs less, but an answer then depends on the other images."`
	Question   string            `placeholder:"NAME" help:"Write only this question."`
	Out        string            `placeholder:"PATH" help:"Write to this file or folder, in place of standard output. With --shard, it may be the directory of all shards."`
	Force      bool              `help:"Replace the file at --out if there is one."`
	Shard      *features.Shard   `placeholder:"I/N" help:"Predict only the I-th of N parts. I runs from 0 to N-1, or from 1 to N."`
	Model      string            `placeholder:"NAME|DIR" help:"Where to find the encoder that the model was taught with, for use offline."`
	WordsModel string            `placeholder:"DIR" help:"The same for the SigLIP of a model that was taught with --words."`
	Features   string            `placeholder:"F.npy" help:"Read these images' features from F.npy and F.txt, or from a directory of shards, in place of the encoder."`
	CutOut     bool              `help:"Each image is one subject, cut out. A model that was taught on boxes needs this or --boxes."`
	boxFlags
	fieldFlags
	projectFlag
}

func (predictCommand) Help() string {
	return `Writes a row for each image as it goes, and changes no project.

Examples:

	labeler predict may-cards > may.csv
	labeler predict may-cards --from spring.model --precision 0.95 --out may.xlsx
	labeler predict mouse.mp4 --format deeplabcut --out mouse.csv
	labeler predict s3://survey/2025 --from spring.model --shard 3/8 --out answers`
}

func (c predictCommand) Validate() error {
	if c.From != "" && c.Project != "" {
		return errors.New("the model comes from --from or from --project: give one of them")
	}
	return c.validateBoxes()
}

func (c predictCommand) Run(ctx context.Context, streams console) error {
	format, err := labelfile.PredictionFormatFor(c.Format, c.Out)
	if err != nil {
		return err
	}
	if c.Out != "" && c.Out != "-" && c.Shard == nil && (filepath.Ext(c.Out) == "" || filepath.Ext(c.Out) == ".zip") && c.holdsVideos(ctx) {
		format = format.ForSeveralVideos()
	}
	options := predict.Options{
		Format: format, Videos: c.Videos, Question: c.Question, Precision: c.Precision, Together: c.Together, Shard: c.Shard,
		CutOut: c.CutOut, Fields: c.fieldSettings(),
	}
	if err := options.Check(); err != nil {
		return err
	}
	reader, err := catalog.NewReader(c.Images)
	if err != nil {
		return err
	}
	if err := c.readBoxes(ctx, reader, streams.err); err != nil {
		return err
	}
	out, err := c.destination(format, streams)
	if err != nil {
		return err
	}
	predictor, err := c.predictor(ctx, reader, streams)
	if err != nil {
		return err
	}
	if reader.HasBoxes() {
		out.format = format.ForBoxes(predictor.Questions, c.Question)
		options.Format = out.format
	}
	job, err := predict.NewJob(ctx, predictor, reader, options)
	if err != nil {
		return err
	}
	for _, note := range job.Notes {
		fmt.Fprintln(streams.err, note)
	}
	job.Fault = func(fault *catalog.FileError) { fmt.Fprintln(streams.err, "\runreadable:", fault) }
	if out.leavesTerminalFree() {
		job.Progress = countingBar(streams.err, "Predicting")
	}
	if err := out.write(job.Content(ctx, predictor)); err != nil {
		return err
	}
	sumUp(streams.err, job.Counts, &predictor.About)
	return nil
}

func (c predictCommand) holdsVideos(ctx context.Context) (found bool) {
	if reader, err := catalog.NewReader(c.Images); err == nil && c.Format == "deeplabcut" {
		// The job reports a folder that cannot be listed.
		_ = reader.Walk(ctx, func(entry imagefile.Entry) { found = found || imagefile.KindOf(entry.Path) == imagefile.Video })
	}
	return found
}

// destination gives each shard a file of its own in a directory, which a retry replaces.
func (c predictCommand) destination(format labelfile.Format, streams console) (destination, error) {
	info, err := os.Stat(c.Out)
	isDirectory := err == nil && info.IsDir() || err != nil && c.Out != "" && c.Out != "-" && filepath.Ext(c.Out) == ""
	if c.Shard == nil || !isDirectory {
		return newDestination(format, c.Out, c.Force, streams)
	}
	if err := os.MkdirAll(c.Out, 0o755); err != nil {
		return destination{}, err
	}
	return newDestination(format, c.Shard.Dir(c.Out)+filepath.Ext(format.FileName), true, streams)
}

func (c predictCommand) predictor(ctx context.Context, reader *catalog.Reader, streams console) (p predict.Predictor, err error) {
	var options predict.EncoderOptions
	if c.From != "" {
		p.File, err = modelfile.Open(c.From)
	} else {
		p, options, err = c.projectModel(ctx, reader, streams)
	}
	if err != nil {
		return p, err
	}
	options.Model = cmp.Or(c.Model, options.Model)
	options.WordsModel = cmp.Or(c.WordsModel, options.WordsModel)
	options.Features = cmp.Or(c.Features, options.Features)
	options.Log = streams.err
	p.Encoders, err = predict.LoadEncoders(ctx, p.File, options)
	return p, err
}

func (c predictCommand) projectModel(ctx context.Context, reader *catalog.Reader, streams console) (p predict.Predictor, options predict.EncoderOptions, _ error) {
	dir, err := c.existingDir()
	if err != nil {
		return p, options, fmt.Errorf("%w; or give a saved model with --from", err)
	}
	// Through a copy, nothing can change the project.
	database, err := db.OpenCopy(ctx, filepath.Join(dir, db.FileName))
	if err != nil {
		return p, options, err
	}
	defer database.Close()
	images, err := c.catalogOf(ctx, database, featureFlags{}, streams.err)
	if err != nil {
		return p, options, err
	}
	if own := images.FeaturesPath(); own != "" {
		if _, err := os.Stat(own); err != nil {
			return p, options, fmt.Errorf("the project's model is fitted from the features in %s, which is gone; --features gives only those of the images to predict. "+
				"Put it back, or run labeler save FILE --features with its new place, and predict --from FILE", own)
		}
	}
	file, source, err := fitModelFile(ctx, database, images, false, streams)
	if err != nil {
		return p, options, err
	}
	options = source.EncoderOptions()
	// A NumPy file knows images by their paths, which mean other images in another folder.
	if _, known := images.Origin(); !known && reader.Location() == images.Location() {
		options.Features = images.FeaturesPath()
	}
	return predict.Predictor{File: file, Labels: source.FrameLabels(), FieldTables: images.Fields().KeyedColumns()}, options, nil
}

func sumUp(to io.Writer, counts predict.Counts, about *modelfile.About) {
	fmt.Fprintf(to, "Predicted: %s. Unfamiliar: %d (%.1f%%). Unreadable files: %d.\n",
		phrase.Count(counts.Images, "image"), counts.Unfamiliar, 100*float64(counts.Unfamiliar)/float64(max(counts.Images, 1)), counts.Unreadable)
	if counts.NoBackground > 0 {
		fmt.Fprintf(to, "No background was found for %s, so small animals in them may be missed. The model knows fixed cameras: give it each camera's whole folder.\n",
			phrase.Count(counts.NoBackground, "photo"))
	}
	fmt.Fprintln(to, "The measured error is that of the folder the model was taught on. On these images it may be higher.")
	for _, line := range about.Summary() {
		fmt.Fprintln(to, " ", line)
	}
}
