package predict

import (
	"context"
	"image"
	"iter"
	"slices"
	"time"

	"labeler/internal/catalog"
	"labeler/internal/features"
	"labeler/internal/landmark"
	"labeler/internal/question"
)

const (
	// longestStretch is the most frames that one core takes at a time. Each stretch starts with a search for the animal.
	longestStretch = 600
	// A film that cannot be sought in is decoded from its start for each stretch, and so has few.
	countedStretches = 8
	// glanceEvery is how often a frame is judged familiar or not, where only points are asked.
	glanceEvery = 50
)

// FrameLabels holds what people say of frames, by the content of their video and then by number.
type FrameLabels map[features.Hash]map[int]FrameLabel

// FrameLabel is a frame's consensus, with the name and time that its row bears. By those an import knows it for an old row.
type FrameLabel struct {
	question.Verdict
	Annotator string
	At        time.Time
}

// FrameLabels returns the project's labelled frames, whose rows give the people's answers and not the model's.
func (s Source) FrameLabels() FrameLabels {
	labels := FrameLabels{}
	for id, consensus := range s.Ledger.Labelled() {
		if item, _ := s.Images.Image(id); item.Kind == question.Frame && !item.IsBox() {
			content := s.Images.ContentOf(item.Source)
			if labels[content] == nil {
				labels[content] = map[int]FrameLabel{}
			}
			labels[content][item.Frame] = FrameLabel{Verdict: consensus.Verdict, Annotator: s.People[consensus.Person], At: consensus.At}
		}
	}
	return labels
}

// Stretch is the frames from First up to End.
type Stretch struct{ First, End int }

// Stretches cuts a film into equal parts that can be predicted apart. They do not depend on the machine, so neither do the rows.
func Stretches(film *catalog.LooseFilm) (stretches []Stretch) {
	count := 2 * ((film.Frames-1)/(2*longestStretch) + 1)
	if film.Stamps == nil {
		count = min(count, countedStretches)
	}
	if film.Frames < longestStretch/10 {
		count = 1
	}
	for i := range count {
		stretches = append(stretches, Stretch{i * film.Frames / count, (i + 1) * film.Frames / count})
	}
	return stretches
}

// Frames yields a row for each frame of a stretch, using one core. A frame that cannot be decoded gets no answers.
func (p Predictor) Frames(ctx context.Context, film *catalog.LooseFilm, stretch Stretch) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		run := &filmRun{Predictor: p, film: film, stretch: stretch, read: stretch, size: film.Size()}
		run.onlyPoints = !slices.ContainsFunc(p.Questions, func(q question.Question) bool { return !q.Traits().HasPoints })
		points := p.Model.Landmarks()
		if !points.Empty() {
			run.read = Stretch{max(stretch.First-landmark.Context, 0), min(stretch.End+landmark.Context, film.Frames)}
			if run.onlyPoints {
				run.size = points.FrameSize(film.Size())
			}
		}
		for guesses, err := range points.Track(ctx, p.Encoders.landmarks, film.Size(), run.pixels(ctx)) {
			if err != nil {
				yield(Row{}, err)
				return
			}
			row := run.waiting[0]
			run.waiting = run.waiting[1:]
			if run.holds(row.Image.Frame) && !yield(run.finish(row, guesses), nil) {
				return
			}
		}
	}
}

// filmRun is the state of one call of Frames.
type filmRun struct {
	Predictor
	film *catalog.LooseFilm
	// read is the stretch with the frames around it that its points depend on.
	stretch, read Stretch
	size          image.Point
	onlyPoints    bool

	// waiting holds the rows that lack only their points. unfamiliar is from the last glance.
	waiting    []Row
	unfamiliar bool
}

func (r *filmRun) holds(n int) bool { return n >= r.stretch.First && n < r.stretch.End }

// pixels yields each frame, once it has answered all but its points.
func (r *filmRun) pixels(ctx context.Context) iter.Seq2[*image.NRGBA, error] {
	return func(yield func(*image.NRGBA, error) bool) {
		for frame, err := range r.film.Range(ctx, r.read.First, r.read.End, r.size) {
			if err == nil {
				err = r.answer(ctx, r.film.Item(frame.Number, frame.Image))
			} else if ctx.Err() == nil {
				err = &catalog.FileError{Path: r.film.Name, Reason: err.Error()}
			}
			if !yield(frame.Image, err) {
				return
			}
		}
	}
}

func (r *filmRun) answer(ctx context.Context, item catalog.Loose) error {
	row := Row{Image: item.Image}
	due := !r.onlyPoints || (item.Frame-r.stretch.First)%glanceEvery == 0
	if due && item.Picture != nil && r.holds(item.Frame) {
		described, err := r.Encoders.describe(ctx, item)
		if err == nil {
			described.Picture = nil
			row, err = r.predict(ctx, item.Image, described)
		}
		// Features made elsewhere may lack a frame, which points do not need.
		if err != nil && (!r.onlyPoints || ctx.Err() != nil) {
			return err
		}
		r.unfamiliar = row.Unfamiliar
	}
	if r.onlyPoints {
		row = Row{Image: item.Image}
		row.Unfamiliar = r.unfamiliar
	}
	r.waiting = append(r.waiting, row)
	return nil
}

func (r *filmRun) finish(row Row, points []question.Guess) Row {
	row.Label = r.Labels[r.film.Content][row.Image.Frame]
	row.frames = r.film.Frames
	row.Guesses = append(row.Guesses, points...)
	row.Prediction.Prediction = r.Questions.Applicable(row.Prediction.Prediction, row.Label.Answers)
	return row
}
