package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"labeler/internal/catalog"
)

// wordsFlags choose the second encoder, which reads names.
type wordsFlags struct {
	Words      *bool  `negatable:"" help:"Also read the names of classes and questions, with SigLIP: an 815 MB download, and about three times the embedding on top. serve and embed remember the choice."`
	WordsModel string `placeholder:"DIR" help:"A directory that holds the SigLIP for --words, for use offline. It implies --words."`
}

// withWords adds the flags to a catalog's options.
func (f wordsFlags) withWords(options catalog.Options) catalog.Options {
	options.Words = f.Words
	options.WordsModel = f.WordsModel
	return options
}

// narrateWords says when the second encoder starts, ends or meets trouble, until ctx ends.
func narrateWords(ctx context.Context, images *catalog.Catalog, to io.Writer) {
	var said catalog.WordsProgress
	for ticks := time.Tick(2 * time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if !images.ReadsWords() {
			continue
		}
		p := images.Words()
		switch {
		case p.Trouble != "" && p.Trouble != said.Trouble:
			fmt.Fprintf(to, "Labelling goes on, but there is trouble with --words: %s\n", p.Trouble)
		case p.Busy && !said.Busy:
			fmt.Fprintf(to, "Words have been read for %d of %d images; the model gains as the rest arrive.\n", p.Embedded, p.Images)
		case !p.Busy && said.Busy:
			fmt.Fprintf(to, "Words have been read for %d of %d images.\n", p.Embedded, p.Images)
		}
		said = p
	}
}
