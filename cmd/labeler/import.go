package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"labeler/internal/exchange"
	"labeler/internal/labelfile"
	"labeler/internal/likeness"
	"labeler/internal/phrase"
	"labeler/internal/question"
)

type importCommand struct {
	File     string   `arg:"" help:"A table (CSV, TSV, xlsx), another tool's label file, or a data set's folder or zip."`
	Test     bool     `help:"Import a test set, which measures the model and never teaches it. If the file marks rows as split=test, only those."`
	DryRun   bool     `help:"Say what would be imported, and store no label."`
	Extend   bool     `help:"Let the file add classes and points to the project's questions, and widen their ranges."`
	AsFields bool     `help:"The table's columns describe images; they are not labels. It is joined by its column of images, or by a field."`
	Column   []string `sep:"none" placeholder:"NAME=USE" help:"Say what a column becomes: image, key, annotator, field, nothing, a kind of question, or question:NAME. Repeatable."`
	Paths    string   `placeholder:"FROM=TO" help:"The file's folder FROM is the folder TO within the image folder. Either may be empty."`
	Units    string   `placeholder:"pixels" help:"What coordinates count: pixels, fractions or percent. Needed only where the numbers leave doubt."`
	JSON     bool     `help:"Print the report as JSON."`
	questionFlags
	projectFlag
}

func (importCommand) Help() string {
	return `Nothing is stored unless the whole file is sound, and nothing is stored twice. A question needs only its name;
with none given, the project's own are read, or else they are made from the file.

Examples:

	labeler import labels.csv --dry-run
	labeler import survey.xlsx --classes species --slider weight_g
	labeler import survey.csv --column observer=annotator --column weather=field
	labeler import cameras.csv --as-fields
	labeler import CollectedData.csv --test`
}

func (c importCommand) Run(ctx context.Context, streams console) error {
	asked, err := c.questions()
	if err != nil {
		return err
	}
	database, err := c.openDB(ctx)
	if err != nil {
		return err
	}
	defer database.Close()
	images, err := c.catalogOf(ctx, database, featureFlags{}, streams.err)
	if err != nil {
		return err
	}
	if err := images.Check(ctx); err != nil {
		return err
	}
	options := labelfile.ReadOptions{
		Asked: asked, Extend: c.Extend, Columns: c.Column, AsFields: c.AsFields, Paths: c.Paths, Units: labelfile.Units(c.Units),
	}
	exchange.OfferFields(&options, images.CurrentFields())
	var file *labelfile.File
	report, err := exchange.Import(ctx, database, images, func(known question.Questions) (_ *labelfile.File, err error) {
		options.Known = known
		file, err = labelfile.Read(c.File, options)
		return file, err
	}, exchange.ImportOptions{Test: c.Test, DryRun: c.DryRun})
	if err != nil {
		if file != nil {
			fmt.Fprint(streams.err, columnTable(file.Columns))
		}
		return fmt.Errorf("nothing was imported from %s: %w", c.File, err)
	}
	report.WarnOfLeaks(ctx, database, likeness.NewFinder(images))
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
	if report.Paths != "" {
		lines = append(lines, report.Paths)
	}
	lines = append(lines, report.Notes...)
	for _, row := range report.Unmatched[:min(len(report.Unmatched), listed)] {
		lines = append(lines, fmt.Sprintf("%s %d: %q: %s", report.Unit, row.Line, row.Path, row.Reason))
	}
	if more := len(report.Unmatched) - listed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which --json lists", more))
	}
	_, err := fmt.Fprint(w, strings.Join(lines, "\n"), "\n", columnTable(report.Columns))
	return err
}

// columnTable says what each column becomes.
func columnTable(columns []labelfile.Column) string {
	if len(columns) == 0 {
		return ""
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nColumn\tBecomes (change it with --column NAME=USE)\tFirst values")
	for _, column := range columns {
		becomes := column.Use
		switch {
		case column.Use == labelfile.UseDetail:
			becomes = column.Why
		case column.Question != "":
			becomes = fmt.Sprintf("%s: the question %s", column.Use, column.Question)
		}
		if column.Why != "" && column.Use != labelfile.UseDetail {
			becomes += " (" + column.Why + ")"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", phrase.List([]string{column.Name}), becomes, phrase.List(column.Samples))
	}
	_ = table.Flush() // a builder takes all
	return text.String()
}
