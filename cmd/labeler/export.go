package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"labeler/internal/exchange"
	"labeler/internal/labelfile"
	"labeler/internal/likeness"
)

type exportCommand struct {
	Format      string  `placeholder:"csv" help:"One of ${formats}."`
	Predictions bool    `help:"Add the model's answers where people gave none, marked as the model's."`
	Precision   float64 `placeholder:"0.95" help:"With --predictions, keep only the classes that the audits show to be right this often."`
	Question    string  `placeholder:"NAME" help:"Export only this question."`
	Split       string  `placeholder:"80/10/10" help:"Deal the images to train, validation and test, in these shares. Near-duplicates stay on one side."`
	SplitBy     string  `placeholder:"event" help:"With --split, what else stays on one side: event, a field such as site, or image."`
	SplitSeed   uint64  `placeholder:"0" help:"With --split, another number gives another deal."`
	Out         string  `placeholder:"PATH" help:"Write to this file or folder, in place of standard output."`
	Force       bool    `help:"Replace the file at --out if there is one."`
	featureFlags
	projectFlag
}

func (exportCommand) Help() string {
	return `With --predictions or --split, images that have not been embedded yet are embedded first.

Examples:

	labeler export > labels.csv
	labeler export --predictions --out all.csv
	labeler export --format folders --question species --predictions --out sorted
	labeler export --format folders --split 80/10/10 --split-by site --out dataset`
}

func (c exportCommand) Run(ctx context.Context, streams console) error {
	format, err := labelfile.FormatFor(c.Format, c.Out)
	if err != nil {
		return err
	}
	split := exchange.SplitOptions{Shares: c.Split, By: c.SplitBy, Seed: c.SplitSeed}
	if err := split.Check(format); err != nil {
		return err
	}
	out, err := newDestination(format, c.Out, c.Force, streams)
	if err != nil {
		return err
	}
	database, images, err := c.openCatalog(ctx, c.featureFlags, streams.err)
	if err != nil {
		return err
	}
	defer database.Close()
	// A file that has not been read may be what joins two others in one event.
	if format.ByEvent || split.Wanted(format) {
		if err := images.IdentifyAll(ctx); err != nil {
			return err
		}
	}
	// Near-duplicates are found by their features.
	if c.Split != "" {
		if err := syncWithBar(ctx, images, nil, streams.err); err != nil {
			return err
		}
	}
	export, err := exchange.NewExport(ctx, database, images, exchange.ExportOptions{
		Format: format, Question: c.Question, Predictions: c.Predictions, Precision: c.Precision,
		Split: split, Duplicates: likeness.NewFinder(images).Duplicates,
	})
	if err != nil {
		return err
	}
	if c.Predictions {
		if err := syncWithBar(ctx, images, nil, streams.err); err != nil {
			return err
		}
		listProblems(images, streams.err)
		if err := export.Fit(images); err != nil {
			return err
		}
		if out.leavesTerminalFree() {
			export.Progress = countingBar(streams.err, "Predicting")
		}
	}
	if export.Summary != "" {
		fmt.Fprintln(streams.err, export.Summary)
	}
	for _, note := range export.Notes {
		fmt.Fprintln(streams.err, note)
	}
	if out.path != "" {
		return export.Save(out.path, c.Force)
	}
	return export.Write(streams.out)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
