package predict

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"labeler/internal/catalog"
	"labeler/internal/cores"
	"labeler/internal/ledger"
	"labeler/internal/question"
)

const (
	// PartFrames is how many frames a player takes at a time.
	PartFrames = 200
	// watchedFilms is how many films' answers are kept.
	watchedFilms = 3
	// unwatchedAfter is how long work on a film goes on after the last request for it.
	unwatchedAfter = 15 * time.Second
)

// Watcher predicts the films that players show, on one core each, from the place that is shown onwards.
// It is safe for concurrent use.
type Watcher struct {
	service *Service
	// lifetime ends the work.
	lifetime context.Context

	mu sync.Mutex
	// tracks has the one asked for last at its end.
	tracks []*track
}

// NewWatcher works only while it is being asked.
func NewWatcher(lifetime context.Context, service *Service) *Watcher {
	return &Watcher{service: service, lifetime: lifetime}
}

// track is what has been predicted of one film. The watcher's lock guards it.
type track struct {
	source question.ImageID
	film   *catalog.LooseFilm
	// rows is nil for a frame that has not been reached. fresh says which parts are from the latest model.
	rows  []*Row
	marks []Mark
	fresh []bool

	shown   int
	askedAt time.Time
	working bool
	// refit asks for the model as it is now, and revision is that of the one in use.
	refit     bool
	predictor Predictor
	revision  revision
	trouble   error
}

// View is a part of a film's rows, with the marks of the whole.
type View struct {
	// Rows leaves out the frames that have not been reached. Questions are those that they answer.
	Rows      []Row
	Questions question.Questions
	Runs      []Run
	// Fresh says that the part is done with the model in use, and Working that some part is not.
	Fresh, Working bool
	// Outdated says that the project's model has changed since.
	Outdated bool
	Trouble  error
}

// View returns the part that holds a frame. With shown, the work moves there. With refit, it starts again if the model has changed.
func (w *Watcher) View(ctx context.Context, source question.ImageID, frame int, shown, refit bool) (View, error) {
	film, err := w.service.project.Catalog.LooseFilm(ctx, source)
	if err != nil {
		return View{}, err
	}
	if frame < 0 || frame >= film.Frames {
		return View{}, question.Invalidf("frame", "the video has frames 0 to %d", film.Frames-1)
	}
	now := w.service.currentRevision()
	verdicts, questions := w.frameVerdicts(source)
	part := frame / PartFrames
	w.mu.Lock()
	defer w.mu.Unlock()
	t := w.trackOf(source, film)
	t.askedAt = time.Now()
	if shown {
		t.shown = part
	}
	outdated := !reflect.DeepEqual(now, t.revision)
	if refit && (outdated || t.trouble != nil) {
		t.refit = true
		t.trouble = nil
	}
	if !t.working && t.trouble == nil && (t.refit || slices.Contains(t.fresh, false)) {
		t.working = true
		go w.work(t)
	}
	// Rows are read by the questions of the model in use, which may lack a new class.
	if reflect.DeepEqual(questions, t.revision.questions) {
		t.relabel(verdicts)
	}
	view := View{
		Questions: t.predictor.questions(), Runs: runsOf(t.marks), Trouble: t.trouble,
		Fresh: t.fresh[part] && !t.refit, Working: t.working, Outdated: outdated && !t.refit && t.predictor.File != nil,
	}
	for _, row := range t.rows[part*PartFrames : min((part+1)*PartFrames, len(t.rows))] {
		if row != nil {
			view.Rows = append(view.Rows, *row)
		}
	}
	return view, nil
}

// frameVerdicts returns what people say now of each frame that is an item, and the questions that they answer.
func (w *Watcher) frameVerdicts(source question.ImageID) (verdicts map[int]question.Verdict, questions question.Questions) {
	parts := w.service.project.Catalog.Parts(source)
	verdicts = make(map[int]question.Verdict, len(parts))
	w.service.project.ReadLedger(func(l *ledger.Ledger) {
		questions = l.Questions()
		for _, part := range parts {
			if part.Kind == question.Frame && !part.IsBox() {
				verdicts[part.Frame] = l.Consensus(part.ID).Verdict
			}
		}
	})
	return verdicts, questions
}

// relabel shows a correction or an undo at once, since the model takes a while to reach its frame again.
func (t *track) relabel(verdicts map[int]question.Verdict) {
	for n, verdict := range verdicts {
		if n < len(t.rows) && t.rows[n] != nil {
			t.rows[n].Label = FrameLabel{Verdict: verdict}
			t.marks[n] = markOf(t.predictor.Questions, t.rows, n)
		}
	}
}

func (p Predictor) questions() question.Questions {
	if p.File == nil {
		return nil
	}
	return p.Questions
}

func (w *Watcher) trackOf(source question.ImageID, film *catalog.LooseFilm) *track {
	var t *track
	if i := slices.IndexFunc(w.tracks, func(t *track) bool { return t.source == source && len(t.rows) == film.Frames }); i >= 0 {
		t = w.tracks[i]
		w.tracks = slices.Delete(w.tracks, i, i+1)
	} else {
		t = &track{source: source, refit: true, rows: make([]*Row, film.Frames), marks: make([]Mark, film.Frames)}
		t.fresh = make([]bool, (film.Frames-1)/PartFrames+1)
	}
	t.film = film
	if len(w.tracks) == watchedFilms {
		w.tracks = slices.Delete(w.tracks, 0, 1)
	}
	w.tracks = append(w.tracks, t)
	return t
}

func (w *Watcher) work(t *track) {
	cores.Lower(cores.Fitting)
	for {
		w.mu.Lock()
		refit := t.refit
		part := t.nextPart()
		t.working = t.trouble == nil && (refit || part >= 0) && time.Since(t.askedAt) < unwatchedAfter
		working := t.working
		w.mu.Unlock()
		if !working {
			return
		}
		var err error
		if refit {
			err = w.takeModel(t)
		} else {
			err = w.predictPart(t, part)
		}
		w.mu.Lock()
		t.trouble = err
		w.mu.Unlock()
	}
}

// nextPart returns the first part from the one shown that is not fresh, or -1.
func (t *track) nextPart() int {
	for i := range t.fresh {
		if part := (t.shown + i) % len(t.fresh); !t.fresh[part] {
			return part
		}
	}
	return -1
}

func (w *Watcher) predictor(ctx context.Context) (Predictor, error) {
	source, predictor, err := w.service.current(ctx)
	if err != nil {
		return Predictor{}, err
	}
	if predictor.Boxes {
		return Predictor{}, question.Errorf(question.Conflict, "the model was taught on boxes, and cannot answer for whole frames")
	}
	predictor.FieldTables = source.Images.Fields().KeyedColumns()
	return predictor, nil
}

func (w *Watcher) takeModel(t *track) error {
	now := w.service.currentRevision()
	predictor, err := w.predictor(w.lifetime)
	w.mu.Lock()
	defer w.mu.Unlock()
	if err == nil {
		t.refit = false
		t.predictor = predictor
		t.revision = now
		clear(t.fresh)
	}
	return err
}

// predictPart gives up on a part if the player has gone to another that needs the work.
func (w *Watcher) predictPart(t *track, part int) error {
	w.mu.Lock()
	film := t.film
	predictor := t.predictor
	w.mu.Unlock()
	stretch := Stretch{part * PartFrames, min((part+1)*PartFrames, film.Frames)}
	for row, err := range predictor.Frames(w.lifetime, film, stretch) {
		if err != nil {
			return err
		}
		w.mu.Lock()
		n := row.Image.Frame
		t.rows[n] = &row
		for around := max(n-1, 0); around <= n; around++ {
			t.marks[around] = markOf(predictor.Questions, t.rows, around)
		}
		t.fresh[part] = n == stretch.End-1
		elsewhere := t.refit || t.shown != part && !t.fresh[t.shown]
		w.mu.Unlock()
		if elsewhere {
			break
		}
	}
	return nil
}

// Export returns the job that writes every frame of one of the project's videos, and its predictor.
func (w *Watcher) Export(ctx context.Context, source question.ImageID, options Options) (*Job, Predictor, error) {
	reader, err := w.service.project.Catalog.VideoReader(ctx, source)
	if err != nil {
		return nil, Predictor{}, err
	}
	predictor, err := w.predictor(ctx)
	if err != nil {
		return nil, predictor, err
	}
	options.Videos = catalog.Frames
	job, err := NewJob(ctx, predictor, reader, options)
	return job, predictor, err
}
