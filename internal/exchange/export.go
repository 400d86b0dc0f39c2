package exchange

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"iter"
	"slices"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/features"
	"labeler/internal/fields"
	"labeler/internal/labelfile"
	"labeler/internal/ledger"
	"labeler/internal/likeness"
	"labeler/internal/phrase"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/sampling"
	"labeler/internal/split"
)

// predictionBlock is how many images are predicted at once: enough for the model's products, few enough to stream.
const predictionBlock = 256

// Images is the image folder as import and export see it. A catalog is one.
type Images interface {
	labelfile.Folder
	FilesOf(wanted func(question.ImageID) bool) iter.Seq[question.File]
	Items() iter.Seq[question.Image]
	Open(ctx context.Context, id question.ImageID) (*image.NRGBA, error)
	ReadFile(ctx context.Context, id question.ImageID) ([]byte, error)
	Refresh(ctx context.Context) error
	Key(id question.ImageID) features.Hash
	Boxes() catalog.BoxSummary
	CurrentFields() *catalog.Fields
	ReadsWords() bool
	Words() catalog.WordsProgress
	SetFieldTable(ctx context.Context, table fields.Table) error
}

// ExportOptions say what to export.
type ExportOptions struct {
	Format labelfile.Format
	// Question limits the export to one question.
	Question string
	// Predictions adds the model's answers where people gave none. See Fit.
	Predictions bool
	// Precision, if set, keeps only the predicted classes that the audits show to be right this often.
	Precision float64
	Split     SplitOptions
	// Duplicates finds the near-duplicates that a split keeps together.
	Duplicates func(context.Context) (*likeness.Duplicates, error)
	// Ledger, if set, is a copy of the labels that nothing else changes. It spares reading them.
	Ledger *ledger.Ledger
}

// Export is an export that has been checked and is ready to be written.
type Export struct {
	ExportOptions
	// Notes tell the user about files that are gone or left out.
	Notes phrase.Notes
	// Summary says how the files were split, if they were.
	Summary string
	// Progress, if set, hears how many files have been written.
	Progress func(done, total int)

	predictor predictor
	db        *db.DB
	batches   sampling.Batches
	ctx       context.Context
	ledger    *ledger.Ledger
	people    map[question.PersonID]string
	images    Images
	files     []question.File
	content   labelfile.Content
	extra     []labelfile.ExtraColumn
	fields    *catalog.Fields
	split     *split.Split
	events    map[question.ImageID]labelfile.Event
}

// NewExport reads the labels as they are now, and checks that the format suits them.
// It keeps a copy of its own, so that a slow download holds up no annotator.
func NewExport(ctx context.Context, d *db.DB, images Images, options ExportOptions) (*Export, error) {
	l := options.Ledger
	if l == nil {
		var err error
		if l, err = ledger.Load(ctx, d); err != nil {
			return nil, err
		}
	}
	people, err := d.PersonNames(ctx)
	if err != nil {
		return nil, err
	}
	// Another process may have labelled images that it was the first to read.
	if err := images.Refresh(ctx); err != nil {
		return nil, err
	}
	if images.Boxes().On {
		options.Format = options.Format.ForBoxes(l.Questions(), options.Question)
	}
	x := &Export{ExportOptions: options, ctx: ctx, db: d, ledger: l, people: people, images: images}
	questions, err := options.Format.Choose(l.Questions(), options.Question)
	if err := cmp.Or(err, x.checkPredictions(), options.Split.Check(options.Format)); err != nil {
		return nil, err
	}
	x.content = labelfile.Content{
		Questions:   questions,
		Predictions: options.Predictions || options.Format.Predictions && l.Counts().Accepted > 0,
		Location:    images.Location(),
		Entries:     x.each,
		ReadImage:   x.readImage,
	}
	x.content.OmitsQuestions = len(questions) < len(l.Questions())
	if options.Format.NamesVideos() {
		x.content.Videos = labelfile.VideosIn(images)
	}
	if x.batches, err = project.StoredBatches(ctx, d); err != nil {
		return nil, err
	}
	x.survey()
	return x, x.listFiles()
}

// survey finds out what the labels need of a format.
func (x *Export) survey() {
	c := &x.content
	people := map[question.PersonID]bool{}
	for id, consensus := range x.ledger.Labelled() {
		for _, label := range x.labelsOf(id, consensus) {
			people[label.Person] = true
			c.HasCantTell = c.HasCantTell || slices.ContainsFunc(label.Answers, labelfile.LeavesCellsEmpty)
			c.HasTest = c.HasTest || label.Purpose == question.Test
			c.HasSettled = c.HasSettled || label.Settles
			c.SoleAnnotator = pick(len(people) == 1, x.people[label.Person], "")
		}
	}
}

// labelsOf returns each person's label, or the consensus as one label.
func (x *Export) labelsOf(id question.ImageID, c ledger.Consensus) []question.Label {
	if x.Format.EachLabel {
		return x.ledger.Current(id)
	}
	source := x.rowSource(c)
	return []question.Label{{Verdict: c.Verdict, Person: source.Person, At: source.At, Purpose: c.Purpose}}
}

func (x *Export) speaksOf(id question.ImageID) bool {
	return x.Predictions || x.ledger.Mentions(id) && (x.ledger.Consensus(id).Labels > 0 || x.hasAccepted(id))
}

// listFiles chooses the files to export: every path of each image, and the last path of a labelled image that is gone.
func (x *Export) listFiles() error {
	x.files = nil
	x.Notes = nil
	listed := map[question.ImageID]bool{}
	var unread, gone, leftOut []string
	for file := range x.images.FilesOf(x.speaksOf) {
		image, _ := x.images.Image(file.Image)
		switch labelled := x.ledger.Consensus(file.Image).Labels > 0; {
		case file.Image == 0:
			unread = append(unread, file.Path)
		case image.Missing && (!labelled || x.Format.CopiesImages && !image.Withdrawn):
		case labelled:
			if listed[file.Image] = true; image.Missing && !image.Withdrawn {
				gone = append(gone, file.Path)
			}
			fallthrough
		case x.Predictions || x.hasAccepted(file.Image):
			x.files = append(x.files, file)
		}
	}
	for id := range x.ledger.Labelled() {
		if image, _ := x.images.Image(id); !listed[id] {
			leftOut = append(leftOut, image.Path)
		}
	}
	x.note("Exported, though the file is gone", gone)
	x.note("Left out, since the file is gone or now holds another image; the project keeps the labels", leftOut)
	x.note(pick(x.Predictions, "Left out as not read yet", "Not read yet, so left out even if a copy of a labelled image"), unread)
	x.noteAudits()
	x.noteNames()
	x.noteAccepted()
	if x.Format.Note != "" {
		x.Notes.Addf("%s", x.Format.Note)
	}
	x.fields = x.images.CurrentFields()
	if x.Split.Wanted(x.Format) {
		if err := x.splitFiles(); err != nil {
			return err
		}
	}
	if x.Format.ByEvent {
		x.orderByEvent()
	}
	x.chooseExtraColumns()
	return x.Format.Check(&x.content, len(x.files))
}

// Write streams the export. A format of several files comes as a zip archive.
func (x *Export) Write(w io.Writer) error { return x.Format.Write(w, &x.content) }

// Save writes the export to a file or a folder, whole or not at all.
func (x *Export) Save(path string, overwrite bool) error {
	return x.Format.Save(path, overwrite, &x.content)
}

func (x *Export) note(what string, paths []string) {
	if len(paths) > 0 {
		x.Notes = append(x.Notes, fmt.Sprintf("%s: %s, such as %q.", what, phrase.Count(len(paths), "file"), paths[0]))
	}
}

// each visits the entries in order of path. An entry is valid only during its visit.
func (x *Export) each(visit func(*labelfile.Entry) error) error {
	var e labelfile.Entry
	done := 0
	for files := range slices.Chunk(x.files, predictionBlock) {
		predictions, err := x.predict(files)
		if err != nil {
			return err
		}
		for _, file := range files {
			image, _ := x.images.Image(file.Image)
			for _, label := range x.labelsOf(file.Image, x.ledger.Consensus(file.Image)) {
				if e = x.newEntry(file.Path, image, label, x.withAccepted(file.Image, predictions[file.Image])); e.Empty() && !x.Predictions && !x.hasAccepted(file.Image) {
					continue
				}
				if err := visit(&e); err != nil {
					return err
				}
			}
		}
		if done += len(files); x.Progress != nil {
			x.Progress(done, len(x.files))
		}
	}
	return nil
}

func (x *Export) newEntry(path string, image question.Image, label question.Label, prediction question.Prediction) labelfile.Entry {
	e := labelfile.Entry{Path: path, Image: image, Verdict: label.Verdict, Event: x.events[image.ID]}
	if len(x.content.Questions) < len(x.ledger.Questions()) {
		e.Answers = slices.DeleteFunc(slices.Clone(e.Answers), func(a question.Answer) bool { return x.content.Questions.ByID(a.Question) == nil })
	}
	if !e.Empty() {
		e.Annotator = x.people[label.Person]
		e.At = label.At
		e.Test = label.Purpose == question.Test
		e.Settles = label.Settles
	}
	if x.split != nil {
		e.Part = x.split.Part(image.ID)
		if e.Part != split.Train {
			prediction = question.Prediction{}
		}
	}
	// Someone who answered any question found the image nameable.
	prediction.Unnameable = prediction.Unnameable && label.Empty()
	e.AddPrediction(x.ledger.Questions().Applicable(prediction, label.Answers), x.wants)
	e.Extra = x.extraCells(&e)
	return e
}

func (x *Export) readImage(e *labelfile.Entry) ([]byte, error) {
	if !labelfile.IsCutOut(e.Image) {
		return x.images.ReadFile(x.ctx, e.Image.ID)
	}
	pixels, err := x.images.Open(x.ctx, e.Image.ID)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, pixels)
	return encoded.Bytes(), err
}
