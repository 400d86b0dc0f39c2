package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/labelfile"
	"labeler/internal/project"
	"labeler/internal/scratch"
	"labeler/internal/simulate"
)

type simulateCommand struct {
	Images   string   `arg:"" help:"The image folder."`
	Labels   string   `required:"" placeholder:"FILE" help:"The true answers. Rows whose split is test are scored and never queried; without such rows, a seeded third is."`
	Strategy []string `default:"auto,random" help:"The strategies to compare."`
	Budget   int      `default:"300" help:"The number of queries."`
	Repeats  int      `default:"3" help:"The number of runs to average."`
	Seed     uint64   `default:"1" help:"The seed of the first repeat."`
	Audits   bool     `help:"Mix in audit images, and count them against the budget."`
	JSON     bool     `help:"Print the curves as JSON in place of the table."`
	Report   string   `placeholder:"F.html" help:"Also write a page with the curves."`

	Initial     int  `group:"Protocol" placeholder:"N" help:"Start from this many random labels, outside the budget."`
	Annotators  int  `group:"Protocol" default:"1" help:"The number of people who label at once."`
	RandomSplit bool `group:"Protocol" help:"Test on a seeded third, in whole events, whatever the file's split."`
	ScoreAll    bool `group:"Protocol" help:"Score the whole collection, in which labelled images count as right."`
	ByClass     bool `group:"Protocol" help:"Weigh all classes alike in the error, and print the recall of each."`
	ScoreEvery  int  `group:"Protocol" default:"1" help:"Score after every so many queries, and interpolate. It saves time."`
	AllLabelled bool `group:"Protocol" help:"Also show the first strategy's error with the whole pool labelled."`

	learnerFlags

	questionFlags
	describeFlag
	featureFlags
	wordsFlags
	itemFlags
	projectFlag
}

func (simulateCommand) Help() string {
	return `It stores no labels. Features are kept in the project's cache, so a second run starts at once.

Examples:

	labeler simulate photos --labels labels.csv --classes species
	labeler simulate photos --labels labels.csv --slider age --strategy auto,emoc,random --report curves.html`
}

func (c simulateCommand) Run(ctx context.Context, streams console) error {
	asked, err := c.questions()
	if err != nil {
		return err
	}
	file, err := labelfile.Read(c.Labels, labelfile.ReadOptions{Asked: asked})
	if err != nil {
		return err
	}
	if err := c.applyDescriptions(file.Questions); err != nil {
		return err
	}
	options := c.options(file)
	if err := options.Check(file.Questions); err != nil {
		return err
	}
	if c.Report != "" {
		if _, err := os.Stat(filepath.Dir(c.Report)); err != nil {
			return fmt.Errorf("--report: %w", err)
		}
	}
	set, err := c.load(ctx, file, streams)
	if err != nil {
		return err
	}
	for _, note := range set.Notes {
		fmt.Fprintln(streams.err, note)
	}
	bar := countingBar(streams.err, "Simulating")
	options.Progress = bar
	result, err := simulate.Run(ctx, set, options)
	if err != nil {
		return err
	}
	if queries := len(result.Strategies[0].Error); queries < c.Budget {
		fmt.Fprintf(streams.err, "The pool ran out after %d queries.\n", queries)
	}
	return c.write(result, streams)
}

func (c simulateCommand) options(file *labelfile.File) simulate.Options {
	return simulate.Options{
		Strategies: c.Strategy, Budget: c.Budget, Repeats: c.Repeats, Seed: c.Seed, Audits: c.Audits,
		Initial: c.Initial, Annotators: c.Annotators, ScoreAll: c.ScoreAll, ByClass: c.ByClass, ScoreEvery: c.ScoreEvery, Bound: c.AllLabelled,
		RandomSplit: c.RandomSplit || !slices.ContainsFunc(file.Rows, func(row labelfile.Row) bool { return row.Test }),
		Learn:       c.learnOptions(""),
	}
}

// load shares the project's feature cache, but has a database of its own, so that it changes nothing in the project.
func (c simulateCommand) load(ctx context.Context, file *labelfile.File, streams console) (*simulate.Set, error) {
	dir, err := c.dirFor(c.Images)
	if err != nil {
		return nil, err
	}
	temporary, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer temporary.Close()
	database, err := db.Open(ctx, temporary.Path(db.FileName))
	if err != nil {
		return nil, err
	}
	defer database.Close()
	images, err := catalog.Open(ctx, database, c.withWords(catalog.Options{
		Images: c.Images, CacheDir: project.CacheDir(dir), Model: c.Model, Features: c.Features, Items: c.items(), Log: streams.err,
	}))
	if err != nil {
		return nil, err
	}
	bar := countingBar(streams.err, "Reading images")
	return simulate.Load(ctx, images, file, func(p catalog.Progress) { bar(p.Done, p.Done+p.Waiting) })
}

func (c simulateCommand) write(result *simulate.Result, streams console) (err error) {
	if c.JSON {
		err = json.NewEncoder(streams.out).Encode(result)
	} else {
		err = result.WriteTable(streams.out, c.ByClass)
	}
	if err != nil || c.Report == "" {
		return err
	}
	var page bytes.Buffer
	if err := result.WriteReport(&page); err != nil {
		return err
	}
	return os.WriteFile(c.Report, page.Bytes(), 0o666)
}
