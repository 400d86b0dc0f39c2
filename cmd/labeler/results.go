package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"labeler/internal/labelfile"
	"labeler/internal/ledger"
	"labeler/internal/results"
)

type resultsCommand struct {
	By       []string `placeholder:"FIELD" help:"Give results for each value of a field, such as site, month or hour, or for each batch. Repeatable."`
	Question string   `placeholder:"NAME" help:"Only this question."`
	Per      string   `enum:"image,event" default:"image" help:"Count images, or events."`
	Out      string   `placeholder:"F.csv" help:"Write the table to this file, in place of standard output."`
	Report   string   `placeholder:"F.html" help:"Also write a page with the results, the errors and a draft of the methods."`
	Force    bool     `help:"Replace those files if they exist."`
	featureFlags
	projectFlag
}

func (resultsCommand) Help() string {
	return `The estimate is a count for a class or a tag, and a mean for a slider. People's labels count as known, the model answers for the rest, and the audits correct it and give the 95% interval.

Examples:

	labeler results
	labeler results --by site --by month --per event --out visits.csv
	labeler results --by treatment --question weight --report report.html`
}

func (c resultsCommand) Run(ctx context.Context, streams console) error {
	toFile := c.Out != "" && c.Out != "-"
	if err := c.checkDestinations(toFile); err != nil {
		return err
	}
	database, images, err := c.openCatalog(ctx, c.featureFlags, streams.err)
	if err != nil {
		return err
	}
	defer database.Close()
	if err := syncWithBar(ctx, images, nil, streams.err); err != nil {
		return err
	}
	listProblems(images, streams.err)
	labels, err := ledger.Load(ctx, database)
	if err != nil {
		return err
	}
	query := results.Query{Question: c.Question, By: c.By, Per: c.Per}
	if err := query.Check(labels.Questions(), images); err != nil {
		return err
	}
	study, err := results.NewStudy(ctx, database, labels, images)
	if err != nil {
		return err
	}
	study.Progress = countingBar(streams.err, "Predicting")
	table, err := study.Table(ctx, query)
	if err != nil {
		return err
	}
	for _, note := range table.Notes {
		fmt.Fprintln(streams.err, note)
	}
	if toFile {
		err = labelfile.OtherFile(resultsName, table.WriteCSV).Save(c.Out, c.Force, nil)
	} else {
		err = table.WriteCSV(streams.out)
	}
	if err != nil || c.Report == "" {
		return err
	}
	dir, err := c.existingDir()
	if err != nil {
		return err
	}
	about := results.About{Project: projectName(dir), Version: version(), Now: time.Now()}
	write := func(w io.Writer) error { return study.WriteReport(ctx, w, query, about) }
	return labelfile.OtherFile(reportName, write).Save(c.Report, c.Force, nil)
}

// The names that a message suggests for the files.
const (
	resultsName = "results.csv"
	reportName  = "report.html"
)

func (c resultsCommand) checkDestinations(toFile bool) error {
	if toFile {
		if format, err := labelfile.FormatFor("", c.Out); err != nil || format.Name != "csv" {
			return fmt.Errorf("the table is a CSV file, which %s is not named for", c.Out)
		}
		if err := labelfile.OtherFile(resultsName, nil).CheckDestination(c.Out, c.Force); err != nil {
			return err
		}
	}
	if c.Report == "" {
		return nil
	}
	return labelfile.OtherFile(reportName, nil).CheckDestination(c.Report, c.Force)
}
