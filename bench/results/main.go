// Command results checks the intervals of `labeler results`, and the calibration of confidence, on a labelled set.
// Each run chooses images with the server's queue and trainer, and draws its audits anew. It prints Markdown tables.
package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/alecthomas/kong"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/labelfile"
	"labeler/internal/model"
	"labeler/internal/question"
	"labeler/internal/simulate"
)

type flags struct {
	Images      string        `arg:"" type:"existingdir" help:"The folder of images."`
	Labels      string        `required:"" help:"The CSV file of true labels."`
	Features    string        `required:"" type:"path" help:"The images' features, as for serve."`
	Question    string        `required:"" help:"The column to label."`
	Kind        question.Kind `default:"classes" enum:"classes,slider"`
	By          string        `help:"The column to group by. By default, eight stretches of the file, from 1% to 30% of it."`
	Burst       int           `help:"Take this many images in a row for an event, and also label and count by events."`
	Runs        int           `default:"200"`
	Chosen      int           `default:"150" help:"The labels that the model chooses in each run."`
	Audits      int           `default:"150"`
	Calibration bool          `help:"Check the calibration instead, with the file's test split as a second batch."`
	Peer        string        `placeholder:"F.jsonl" help:"Write each run's audits and predictions there, for bench/results_peer.py."`
}

// stretchEnds are where the default groups end, as shares of the file.
var stretchEnds = []float64{0.01, 0.03, 0.06, 0.12, 0.25, 0.45, 0.7, 1}

// bench is what all the runs share.
type bench struct {
	flags
	*simulate.Set
	question *question.Question
	pool     *model.Pool
	// groupOf is by row.
	groupOf []int32
}

func main() {
	var f flags
	kong.Parse(&f).FatalIfErrorf(f.measure(context.Background()))
}

func (f flags) measure(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "results")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file, err := labelfile.Read(f.Labels, labelfile.ReadOptions{Asked: question.Questions{{Name: f.Question, Kind: f.Kind}}})
	if err != nil {
		return err
	}
	database, err := db.Open(ctx, filepath.Join(dir, db.FileName))
	if err != nil {
		return err
	}
	defer database.Close()
	images, err := catalog.Open(ctx, database, catalog.Options{Images: f.Images, CacheDir: dir, Features: f.Features})
	if err != nil {
		return err
	}
	b := &bench{flags: f}
	if b.Set, err = simulate.Load(ctx, images, file, func(catalog.Progress) {}); err != nil {
		return err
	}
	b.question = &b.Questions[0]
	b.pool = model.NewPool(len(b.Items), b.Views, nil)
	fmt.Printf("%s: %d images, %d runs of %d chosen labels and %d audits\n\n", f.Question, len(b.Items), f.Runs, f.Chosen, f.Audits)
	if f.Calibration {
		return b.printCalibration(ctx)
	}
	if err := b.readGroups(); err != nil {
		return err
	}
	return b.printCoverage(ctx)
}

func (b *bench) readGroups() error {
	if b.By == "" {
		for row := range b.Items {
			group, _ := slices.BinarySearch(stretchEnds, float64(row+1)/float64(len(b.Items)))
			b.groupOf = append(b.groupOf, int32(group))
		}
		return nil
	}
	file, err := os.Open(b.Labels)
	if err != nil {
		return err
	}
	defer file.Close()
	lines, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return err
	}
	column := slices.Index(lines[0], b.By)
	if column < 0 {
		return fmt.Errorf("there is no column %s", b.By)
	}
	var values []string
	groups := map[string]int32{}
	for _, line := range lines[1:] {
		if !slices.Contains(values, line[column]) {
			values = append(values, line[column])
		}
		groups[line[0]] = int32(slices.Index(values, line[column]))
	}
	for _, item := range b.Items {
		b.groupOf = append(b.groupOf, groups[item.Image.Path])
	}
	return nil
}
