package predict

import (
	"cmp"
	"context"
	"io"
	"slices"

	"labeler/internal/catalog"
	"labeler/internal/features"
	"labeler/internal/fields"
	"labeler/internal/foreground"
	"labeler/internal/imagefile"
	"labeler/internal/labelfile"
	"labeler/internal/modelfile"
	"labeler/internal/phrase"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// Options say what to write.
type Options struct {
	Format labelfile.Format
	// Question limits the output to one question.
	Question string
	// Precision, if set, keeps only the classes that the audits showed to be right this often, and nothing of an unfamiliar image.
	Precision float64
	// Together lets look-alikes among the stills inform one another. See model.Model.Together.
	Together bool
	// Shard, if set, limits the work to a part of the files.
	Shard *features.Shard
	// Videos says whether a short video gets one row, or one for each frame. By default it is as the model was taught.
	Videos catalog.VideoMode
	// CutOut says that each image is like a box, as a model that was taught on boxes needs.
	CutOut bool
	// Fields overrules the model's folder levels and gap between events.
	Fields fields.Settings
}

// Check refuses options that no model can meet.
func (o Options) Check() error {
	switch {
	case !o.Format.Predictions:
		return question.Invalidf("format", "%s has no place for predictions", o.Format.Name)
	case o.Format.ByEvent:
		return question.Invalidf("format", "%s needs the events of a project: serve the folder, and export it", o.Format.Name)
	case o.Precision != 0:
		return cmp.Or(project.CheckPrecision(o.Precision), o.Fields.Validate())
	}
	return o.Fields.Validate()
}

// Job writes the predictions for a folder, a bucket or a file.
type Job struct {
	Options
	// Notes tell the user what to expect.
	Notes phrase.Notes
	// Progress, if set, hears how many files are done, or how many frames of a lone video.
	Progress func(done, total int)
	// Fault, if set, hears of each file that is left out, in whole or in part.
	Fault func(*catalog.FileError)
	// Counts are complete once the content has been written.
	Counts Counts

	reader *catalog.Reader
	files  int
	videos []string
	// questions are those of the asked that are written.
	questions, asked question.Questions
	columns          []labelfile.ExtraColumn
	thresholds       map[question.QuestionID]stats.Thresholds[question.ClassID]
}

// Counts sum up a job.
type Counts struct {
	Images, Unfamiliar, Unreadable int
	// NoBackground counts the photos that had no foreground view, for a model that reads one.
	NoBackground int
}

// NewJob counts the files, reads their headers, and checks that the format suits them and the model.
func NewJob(ctx context.Context, p Predictor, reader *catalog.Reader, options Options) (*Job, error) {
	about := &p.About
	questions, err := options.Format.Choose(about.Questions, options.Question)
	if err := cmp.Or(options.Check(), err); err != nil {
		return nil, err
	}
	if about.Boxes && !reader.HasBoxes() && !options.CutOut {
		return nil, question.Errorf(question.Invalid,
			"the model was taught on boxes, and cannot answer for whole images: give their boxes with --boxes, or say --cut-out if each image is one subject, cut out")
	}
	j := &Job{Options: options, reader: reader, questions: questions, asked: about.Questions}
	reader.SetVideoMode(options.Videos, about.ClipSeconds, about.Questions)
	reader.UseScales(about.Scales)
	found, err := j.survey(ctx)
	if err != nil {
		return nil, err
	}
	j.files = found.files
	j.videos = found.videos
	j.chooseColumns(found, j.fieldSettings(about.Fields, found.depth), p.FieldTables)
	if j.Precision != 0 {
		j.findThresholds(about)
	}
	return j, j.Format.Check(j.content(), j.files)
}

func (j *Job) wanted(path string) bool { return j.Shard == nil || j.Shard.Holds(path) }

func (j *Job) findThresholds(about *modelfile.About) {
	j.thresholds = map[question.QuestionID]stats.Thresholds[question.ClassID]{}
	// A question that is not written may still decide whether another applies.
	for _, q := range j.asked {
		if !q.Traits().HasClasses {
			continue
		}
		evidence := about.Taught[q.ID].Evidence
		j.thresholds[q.ID] = evidence.Thresholds(j.Precision)
		if needed := stats.TrialsNeeded(j.Precision); len(evidence.Trials) < needed && j.concerns(q.ID) {
			j.Notes.Addf("No answer to %s is kept: a precision of %v takes at least %d audits, and the model has %d.", q.Name, j.Precision, needed, len(evidence.Trials))
		}
	}
}

// concerns reports whether a question is written, or one that is depends on it.
func (j *Job) concerns(id question.QuestionID) bool {
	return j.questions.ByID(id) != nil || slices.ContainsFunc(j.asked, func(q question.Question) bool {
		return q.OnlyIf != nil && q.OnlyIf.Question == id && j.concerns(q.ID)
	})
}

// sureEnough returns the part of a row's prediction that reaches the precision, if one is asked for.
func (j *Job) sureEnough(row Row) question.Prediction {
	p := row.Prediction.Prediction
	if j.Precision == 0 {
		return p
	}
	p.Guesses = slices.DeleteFunc(slices.Clone(p.Guesses), func(guess question.Guess) bool {
		thresholds, limited := j.thresholds[guess.Question]
		return limited && guess.Confidence < thresholds.For(guess.Class)
	})
	return j.asked.Grounded(p, row.Label.Answers)
}

func (j *Job) content() *labelfile.Content {
	c := &labelfile.Content{Questions: j.questions, Predictions: true, Location: j.reader.Location(), Videos: j.videos, EveryFrame: true}
	for _, column := range j.columns {
		c.Extra = append(c.Extra, column.Name)
	}
	c.Extra = append(c.Extra, "unfamiliar")
	return c
}

// Content returns what the job's format writes. The images are read and predicted as it does so.
func (j *Job) Content(ctx context.Context, p Predictor) *labelfile.Content {
	c := j.content()
	c.ReadImage = func(e *labelfile.Entry) ([]byte, error) { return j.reader.ReadItem(ctx, e.Image) }
	c.Entries = func(visit func(*labelfile.Entry) error) error {
		return j.run(ctx, p, func(row Row) error { return visit(j.entry(row)) })
	}
	c.Draw = func(w io.Writer) error { return j.draw(ctx, p, w) }
	return c
}

// draw writes the one video with its points. Damage that leaves it usable is reported by the run itself.
func (j *Job) draw(ctx context.Context, p Predictor, w io.Writer) error {
	var drawn bool
	var errDrawing error
	refuse := func(catalog.Loose) error {
		return question.Invalidf("format", "points are drawn on whole frames, and not in boxes")
	}
	err := j.reader.Read(ctx, imagefile.Entry{Path: j.videos[0]}, refuse, func(film *catalog.LooseFilm) error {
		drawn = true
		errDrawing = drawFilm(ctx, w, film, j.questions, func(visit func(Row) error) error { return j.run(ctx, p, visit) })
		return nil
	})
	if drawn {
		return errDrawing
	}
	return err
}

func (j *Job) run(ctx context.Context, p Predictor, visit func(Row) error) error {
	counted := func(row Row) error {
		if row.Unfamiliar {
			j.Counts.Unfamiliar++
		}
		return visit(row)
	}
	gathered := &lot{predictor: p, model: p.Model, size: lotApart, visit: counted}
	switch {
	case j.Together:
		gathered.model = p.Model.Together()
		gathered.size = lotTogether
	case j.files < lotApart || p.Model.Landmarks() != nil:
		return j.runEach(ctx, p, counted)
	}
	p.leavesStills = true
	if err := j.runEach(ctx, p, func(row Row) error { return gathered.add(ctx, row) }); err != nil {
		return err
	}
	return gathered.flush(ctx)
}

func (j *Job) runEach(ctx context.Context, p Predictor, visit func(Row) error) error {
	j.Counts = Counts{}
	done := 0
	err := p.each(ctx, j.reader, j.wanted, visitor{
		row: func(row Row) error {
			j.Counts.Images++
			if p.Encoders.foreground && row.Image.Part == (question.Part{}) && row.views[foreground.View] == nil {
				j.Counts.NoBackground++
			}
			if j.Progress != nil && j.files == 1 && row.frames > 0 {
				j.Progress(row.Image.Frame, row.frames)
			}
			return visit(row)
		},
		fault: func(fault *catalog.FileError) {
			j.Counts.Unreadable++
			if j.Fault != nil {
				j.Fault(fault)
			}
		},
		fileDone: func() {
			done++
			if j.Progress != nil {
				j.Progress(done, max(j.files, done))
			}
		},
	})
	if err == nil && j.Shard == nil && j.Counts.Images == 0 && (!j.reader.HasBoxes() || j.Counts.Unreadable > 0) {
		return question.Errorf(question.Invalid, "no image could be read")
	}
	return err
}

func (j *Job) entry(row Row) *labelfile.Entry {
	e := &labelfile.Entry{Path: row.Image.Path, Image: row.Image, Verdict: row.Label.Verdict, Annotator: row.Label.Annotator, At: row.Label.At}
	if j.Precision == 0 || !row.Unfamiliar {
		e.AddPrediction(j.sureEnough(row), func(guess question.Guess) bool { return j.questions.ByID(guess.Question) != nil })
	}
	for _, column := range j.columns {
		e.Extra = append(e.Extra, column.Value(e))
	}
	e.Extra = append(e.Extra, labelfile.Flag(row.Unfamiliar))
	return e
}
