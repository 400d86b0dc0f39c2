package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"labeler/internal/exchange"
	"labeler/internal/labelfile"
	"labeler/internal/question"
)

type importCommand struct {
	File   string `arg:"" help:"CSV, TSV, xlsx, JSON Lines, COCO, DeepLabCut CSV, Label Studio JSON, or a folder or zip of class folders."`
	Test   bool   `help:"Import a test set, which measures the model and never teaches it. If the file marks rows as split=test, only those."`
	DryRun bool   `help:"Say what would be imported, and store no label."`
	Extend bool   `help:"Let the file add classes and points to the project's questions, and widen their ranges."`
	JSON   bool   `help:"Print the report as JSON."`
	questionFlags
	projectFlag
}

func (importCommand) Help() string {
	return `Nothing is stored unless the whole file is sound, and nothing is stored twice. A question needs only its name;
with none given, the project's own are read, or else they are made from the file.

Examples:

	labeler import labels.csv --dry-run
	labeler import survey.xlsx --classes species --slider weight_g
	labeler import CollectedData.csv --test`
}

func (c importCommand) Run(ctx context.Context, streams console) error {
	asked, err := c.questions()
	if err != nil {
		return err
	}
	database, images, err := c.openCatalog(ctx, featureFlags{}, streams.err)
	if err != nil {
		return err
	}
	defer database.Close()
	if err := images.Scan(ctx); err != nil {
		return err
	}
	report, err := exchange.Import(ctx, database, images, func(known question.Questions) (*labelfile.File, error) {
		return labelfile.Read(c.File, labelfile.ReadOptions{Known: known, Asked: asked, Extend: c.Extend})
	}, exchange.ImportOptions{Test: c.Test, DryRun: c.DryRun})
	if err != nil {
		return fmt.Errorf("nothing was imported from %s: %w", c.File, err)
	}
	if c.JSON {
		return json.NewEncoder(streams.out).Encode(report)
	}
	return printImport(streams.out, report)
}

func printImport(w io.Writer, report *exchange.Report) error {
	const listed = 100
	lines := report.Summary
	for _, q := range report.Questions {
		lines = append(lines, fmt.Sprintf("Question %s (%s): %s. Answers in the file: %d.", q.Name, q.Change, q.Detail, q.Answers))
	}
	lines = append(lines, report.Notes...)
	for _, row := range report.Unmatched[:min(len(report.Unmatched), listed)] {
		lines = append(lines, fmt.Sprintf("%s %d: %q: %s", report.Unit, row.Line, row.Path, row.Reason))
	}
	if more := len(report.Unmatched) - listed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which --json lists", more))
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}
