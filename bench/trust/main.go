// Command trust checks the dashboard's promises on a labelled set. It labels the set
// through a real project, and prints Markdown tables of how often the band holds, how
// often a verdict is wrong, how precise accepted predictions are, and what review finds.
package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"labeler/internal/project"
	"labeler/internal/question"
)

type flags struct {
	Images   string        `arg:"" type:"existingdir" help:"The folder of images."`
	Labels   string        `required:"" help:"The file of true labels."`
	Features string        `required:"" type:"path" help:"The images' features, as for serve."`
	Question string        `required:"" help:"The column to label."`
	Kind     question.Kind `default:"classes" enum:"classes,slider"`
	Split    string        `default:"all" enum:"all,pool" help:"Which rows make up the folder."`
	Points   []int         `default:"30,100,300,500" help:"The numbers of labels at which to look. Review uses the last."`
	Draws    int           `default:"2000" help:"Simulated audit draws for each band and verdict."`
	Refits   int           `default:"20" help:"Fits of the export's model for each row on acceptance and review."`
	Only     []string      `default:"bands,verdicts,forecasts,acceptance,review" help:"The tables to print."`
	Seed     uint64        `default:"1"`
}

// run is a labelled project.
type run struct {
	flags
	project  *project.Project
	question *question.Question
	truth    map[question.ImageID]question.Verdict
	// images ascend, and chosen are in the order in which they were asked.
	images, chosen []question.ImageID
	// models holds the model after each of chosen.
	models []*project.Model
	random *rand.Rand
}

func main() {
	var f flags
	kong.Parse(&f).FatalIfErrorf(f.measure(context.Background()))
}

func (f flags) measure(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "trust")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	r := &run{flags: f, random: rand.New(rand.NewPCG(f.Seed, 0))}
	if err := r.open(ctx, dir); err != nil {
		return err
	}
	defer r.project.Close()
	if err := r.label(ctx); err != nil {
		return err
	}
	fmt.Printf("%s: %d images\n", r.question.Name, len(r.images))
	if slices.Contains(f.Only, "bands") {
		r.printBands()
	}
	if slices.Contains(f.Only, "verdicts") {
		r.printVerdicts()
	}
	if slices.Contains(f.Only, "forecasts") {
		r.printForecasts()
	}
	if f.Kind == question.Classes && slices.Contains(f.Only, "acceptance") {
		err = r.printAcceptance(ctx)
	}
	if f.Kind == question.Classes && slices.Contains(f.Only, "review") && err == nil {
		err = r.printReview(ctx)
	}
	return err
}

// draw returns n of the items at random, without replacement. It reorders them.
func draw[T any](random *rand.Rand, items []T, n int) []T {
	n = min(n, len(items))
	for i := range n {
		j := i + random.IntN(len(items)-i)
		items[i], items[j] = items[j], items[i]
	}
	return items[:n:n]
}
