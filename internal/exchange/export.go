package exchange

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"slices"

	"labeler/internal/ledger"
	"labeler/internal/schema"
)

// predictionBlock is how many images are predicted at once: enough for the model's products, few enough to stream.
const predictionBlock = 256

// Images is the image folder as import and export see it. A catalog is one.
type Images interface {
	Files() iter.Seq[schema.File]
	Image(id schema.ImageID) (schema.Image, bool)
	Identify(ctx context.Context, paths []string) error
	OpenFile(ctx context.Context, path string) (io.ReadCloser, error)
	Root() string
}

// ExportOptions say what to export.
type ExportOptions struct {
	Format Format
	// Question limits the export to one question.
	Question string
	// Predictions adds the model's answers where people gave none.
	Predictions bool
}

// Predictor gives a model's answers.
type Predictor struct {
	// Predict returns a prediction for each image.
	Predict func(ctx context.Context, ids []schema.ImageID) ([]schema.Prediction, error)
	// Accept, if set, says which guesses are exported.
	Accept func(schema.Guess) bool
	// Progress, if set, hears how many files have been written.
	Progress func(done, total int)
}

// Export is an export that has been checked and is ready to be written.
type Export struct {
	ExportOptions
	// Predictor must be set before writing if Predictions is.
	Predictor Predictor
	// Notes tell the user about labelled images that the folder no longer holds.
	Notes []string

	ctx       context.Context
	ledger    *ledger.Ledger
	people    map[schema.PersonID]string
	images    Images
	questions schema.Questions
	files     []schema.File

	// What the labels need of a format.
	hasCantTell, hasTest, hasSettled bool
	soleAnnotator                    string
}

// NewExport checks that the format suits the project. The ledger must not change while the export is in use.
func NewExport(ctx context.Context, l *ledger.Ledger, people map[schema.PersonID]string, images Images, options ExportOptions) (*Export, error) {
	x := &Export{ExportOptions: options, ctx: ctx, ledger: l, people: people, images: images}
	if options.Predictions && !options.Format.Predictions {
		return nil, schema.Invalidf("predictions", "the format %s has no place for them", options.Format.Name)
	}
	if err := x.chooseQuestions(); err != nil {
		return nil, err
	}
	if options.Predictions && l.Counts().Labelled == l.Counts().Tests {
		return nil, schema.Invalidf("predictions", "the model has no labels to learn from yet")
	}
	x.survey()
	return x, x.ListFiles()
}

func (x *Export) chooseQuestions() error {
	all := x.ledger.Questions()
	if x.Question != "" && all.ByName(x.Question) == nil {
		return schema.Invalidf("question", "the project has no question %q", x.Question)
	}
	for _, q := range all {
		if (x.Question == "" || q.ID == all.ByName(x.Question).ID) && (x.Format.Holds == "" || q.Kind == x.Format.Holds) {
			x.questions = append(x.questions, q)
		}
	}
	switch {
	case len(x.questions) == 0 && x.Format.Holds != "":
		return schema.Invalidf("format", "%s holds only %s, which is not what is asked", x.Format.Name, x.Format.Holds)
	case len(x.questions) > 1 && x.Format.OneQuestion:
		return schema.Invalidf("question", "%s holds one question; choose with --question, such as %s or %s", x.Format.Name, x.questions[0].Name, x.questions[1].Name)
	}
	return nil
}

func (x *Export) survey() {
	people := map[schema.PersonID]bool{}
	for id, consensus := range x.ledger.Labelled() {
		for _, label := range x.labelsOf(id, consensus) {
			people[label.Person] = true
			x.hasCantTell = x.hasCantTell || slices.ContainsFunc(label.Answers, leavesCellsEmpty)
			x.hasTest, x.hasSettled = x.hasTest || label.Purpose == schema.Test, x.hasSettled || label.Settles
			x.soleAnnotator = pick(len(people) == 1, x.people[label.Person], "")
		}
	}
}

// labelsOf returns each person's label, or the consensus as one label.
func (x *Export) labelsOf(id schema.ImageID, c ledger.Consensus) []schema.Label {
	if x.Format.eachLabel {
		return x.ledger.Current(id)
	}
	return []schema.Label{{Verdict: c.Verdict, Person: c.Person, At: c.At, Purpose: c.Purpose}}
}

// ListFiles chooses the files to export: every path of each image, in order. Call it again if the folder has been read since.
// A labelled image whose file is gone keeps its last path, unless another image has taken that.
func (x *Export) ListFiles() error {
	x.files, x.Notes = nil, nil
	present, taken := map[schema.ImageID]bool{}, map[string]bool{}
	for file := range x.images.Files() {
		labelled := x.ledger.Consensus(file.Image).Labels > 0
		if labelled || (x.Predictions && file.Image != 0) {
			x.files = append(x.files, file)
		}
		if labelled {
			present[file.Image] = true
		}
	}
	if len(present) < x.ledger.Counts().Labelled {
		for file := range x.images.Files() {
			taken[file.Path] = true
		}
		x.addMissing(present, taken)
	}
	if x.Format.Name == formatWorkbook {
		return x.checkWorkbookSize()
	}
	return nil
}

func (x *Export) addMissing(present map[schema.ImageID]bool, taken map[string]bool) {
	var kept, dropped []string
	for id := range x.ledger.Labelled() {
		image, known := x.images.Image(id)
		switch {
		case present[id] || !known:
		case taken[image.Path] || x.Format.Name == formatFolders:
			dropped = append(dropped, image.Path)
		default:
			kept, taken[image.Path] = append(kept, image.Path), true
			x.files = append(x.files, schema.File{Path: image.Path, Image: id})
		}
	}
	slices.SortStableFunc(x.files, func(a, b schema.File) int { return cmp.Compare(a.Path, b.Path) })
	if len(kept) > 0 {
		x.Notes = append(x.Notes, fmt.Sprintf("Exported, though the file is gone: %s, such as %s.", count(len(kept), "labelled image"), kept[0]))
	}
	if len(dropped) > 0 {
		x.Notes = append(x.Notes, fmt.Sprintf("Left out, since the file is gone or now holds another image: %s, such as %s. The project keeps the labels.",
			count(len(dropped), "labelled image"), dropped[0]))
	}
}

// each visits the entries in order of path. An entry is valid only during its visit.
func (x *Export) each(visit func(*entry) error) error {
	var e entry
	done := 0
	for files := range slices.Chunk(x.files, predictionBlock) {
		predictions, err := x.predict(files)
		if err != nil {
			return err
		}
		for _, file := range files {
			image, _ := x.images.Image(file.Image)
			for _, label := range x.labelsOf(file.Image, x.ledger.Consensus(file.Image)) {
				if e = x.newEntry(file.Path, image, label, predictions[file.Image]); e.Empty() && !x.Predictions {
					continue
				}
				if err := visit(&e); err != nil {
					return err
				}
			}
		}
		if done += len(files); x.Predictor.Progress != nil {
			x.Predictor.Progress(done, len(x.files))
		}
	}
	return nil
}

func (x *Export) newEntry(path string, image schema.Image, label schema.Label, prediction schema.Prediction) entry {
	e := entry{path: path, image: image, Verdict: label.Verdict}
	if len(x.questions) < len(x.ledger.Questions()) {
		e.Answers = slices.DeleteFunc(slices.Clone(e.Answers), func(a schema.Answer) bool { return x.questions.ByID(a.Question) == nil })
	}
	if !e.Empty() {
		e.annotator, e.at, e.test, e.settles = x.people[label.Person], label.At, label.Purpose == schema.Test, label.Settles
	}
	// Someone who answered any question found the image nameable.
	prediction.Unnameable = prediction.Unnameable && label.Empty()
	e.addPrediction(prediction, x.wants)
	return e
}

// predict asks the model about the images that people have not fully answered.
func (x *Export) predict(files []schema.File) (map[schema.ImageID]schema.Prediction, error) {
	if err := x.ctx.Err(); err != nil || !x.Predictions {
		return nil, err
	}
	var ids []schema.ImageID
	for _, file := range files {
		if image, _ := x.images.Image(file.Image); !image.Missing && !x.ledger.Consensus(file.Image).Complete(x.questions) {
			ids = append(ids, file.Image)
		}
	}
	predictions, err := x.Predictor.Predict(x.ctx, ids)
	byImage := make(map[schema.ImageID]schema.Prediction, len(ids))
	for i, prediction := range predictions {
		byImage[ids[i]] = prediction
	}
	return byImage, err
}

func (x *Export) wants(guess schema.Guess) bool {
	return x.questions.ByID(guess.Question) != nil && (x.Predictor.Accept == nil || x.Predictor.Accept(guess))
}
