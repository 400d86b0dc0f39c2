package predict

import (
	"cmp"
	"context"
	"errors"
	"image"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"labeler/internal/catalog"
	"labeler/internal/cores"
	"labeler/internal/imagefile"
	"labeler/internal/ledger"
	"labeler/internal/modelfile"
	"labeler/internal/project"
	"labeler/internal/question"
)

// nearestExamples is how many labelled images an answer comes with.
const nearestExamples = 6

// Service predicts uploaded photos for a running project, with the model that
// exports use. It fits that anew only after a change. It is safe for concurrent use.
type Service struct {
	project *project.Project
	// cores bounds the photos that are decoded at once.
	cores *semaphore.Weighted

	mu        sync.Mutex
	revision  revision
	source    Source
	predictor Predictor
}

// revision differs whenever the project's model would.
type revision struct {
	labels, images, views int
	questions             question.Questions
	settings              question.Settings
}

// NewService loads nothing until it is first asked.
func NewService(p *project.Project) *Service {
	return &Service{project: p, cores: semaphore.NewWeighted(int64(cores.Count()))}
}

// Answer is a photo's row, with the labelled images that look most like it.
type Answer struct {
	Row
	// Questions are those that the row and the examples answer.
	Questions question.Questions
	Nearest   []Example
}

// Example is an image that the model was taught.
type Example struct {
	Image   question.Image
	Verdict question.Verdict
}

// Upload is the bytes of an image file. A model that was taught on boxes needs its Box, or CutOut.
type Upload struct {
	Data []byte
	// Box, unless it is empty, is the area to predict, in pixels of the upright picture.
	Box image.Rectangle
	// CutOut says that the whole picture is like a box.
	CutOut bool
}

// Predict stores nothing.
func (s *Service) Predict(ctx context.Context, upload Upload) (*Answer, error) {
	picture, err := imagefile.Parse(upload.Data)
	if err != nil {
		return nil, question.Invalidf("image", "%v", err)
	}
	source, predictor, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	if predictor.Boxes && upload.Box.Empty() && !upload.CutOut {
		return nil, question.Invalidf("box",
			"the model was taught on boxes, and cannot answer for a whole photo: give box=LEFT,TOP,WIDTH,HEIGHT, or cut_out=true if the image is one subject, cut out")
	}
	if err := s.cores.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.cores.Release(1)

	picture, err = cutBox(ctx, picture.WithScale(predictor.Scales[picture.Layout().Kind()]), upload.Box)
	if err != nil {
		return nil, err
	}
	item := catalog.Loose{Image: question.Image{Width: picture.Width, Height: picture.Height}, Picture: picture}
	if upload.Box.Empty() && !upload.CutOut {
		item.Camera = picture.Camera()
		item.Foreground = source.Images.ForegroundOf
	}
	described, err := predictor.Encoders.describe(ctx, item)
	if fault, ok := errors.AsType[*catalog.FileError](err); ok {
		return nil, question.Invalidf("image", "%s", fault.Reason)
	} else if err != nil {
		return nil, err
	}
	answer := &Answer{Questions: predictor.Questions}
	for _, id := range source.Model.NearestExamples(described, nearestExamples) {
		example, _ := source.Images.Image(id)
		answer.Nearest = append(answer.Nearest, Example{example, source.Ledger.Consensus(id).Verdict})
	}
	answer.Row, err = predictor.predict(ctx, item.Image, described)
	return answer, err
}

// cutBox returns what a box holds of a picture or, for an empty box, the picture.
func cutBox(ctx context.Context, picture *imagefile.Picture, box image.Rectangle) (*imagefile.Picture, error) {
	if box.Empty() {
		return picture, nil
	}
	if !box.Overlaps(image.Rect(0, 0, picture.Width, picture.Height)) {
		return nil, question.Invalidf("box", "it lies outside the image, which is %d by %d pixels", picture.Width, picture.Height)
	}
	pixels, err := picture.Decode(ctx)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), question.Invalidf("image", "%v", err))
	}
	return imagefile.Crop(pixels, box), nil
}

// Save returns the project's model as a file.
func (s *Service) Save(ctx context.Context) (*modelfile.File, error) {
	source, err := s.fit(ctx)
	if err != nil {
		return nil, err
	}
	file, err := source.File(ctx)
	if err != nil {
		return nil, err
	}
	return file, source.Measure(ctx, file)
}

func (s *Service) current(ctx context.Context) (Source, Predictor, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.currentRevision()
	if s.predictor.File != nil && reflect.DeepEqual(now, s.revision) {
		return s.source, s.predictor, nil
	}
	source, err := s.fit(ctx)
	if err != nil {
		return Source{}, Predictor{}, err
	}
	predictor := Predictor{Encoders: s.predictor.Encoders, Labels: source.FrameLabels()}
	if predictor.File, err = source.File(ctx); err != nil {
		return Source{}, Predictor{}, err
	}
	if predictor.Encoders == nil || !slices.Equal(predictor.File.Encoders, s.predictor.File.Encoders) ||
		predictor.Encoders.foreground != predictor.Model.ReadsForeground() {
		if predictor.Encoders, err = LoadEncoders(ctx, predictor.File, source.EncoderOptions()); err != nil {
			return Source{}, Predictor{}, err
		}
	}
	s.revision = now
	s.source = source
	s.predictor = predictor
	return source, predictor, nil
}

// currentRevision goes by the selecting model's images, so that a folder that is being embedded causes few fits.
func (s *Service) currentRevision() revision {
	now := revision{images: s.project.Model().Images(), views: s.project.Model().Described()}
	s.project.ReadLedger(func(l *ledger.Ledger) {
		now.labels = len(l.Log())
		now.questions = l.Questions()
		now.settings = l.Settings()
	})
	return now
}

// fit keeps a copy of the labels, which labelling leaves alone.
func (s *Service) fit(ctx context.Context) (Source, error) {
	p := s.project
	l, err := p.CopyLedger(ctx)
	if err != nil {
		return Source{}, err
	}
	people, err := p.DB.PersonNames(ctx)
	if err != nil {
		return Source{}, err
	}
	fitted, err := p.FitAll(ctx, l)
	if err != nil {
		return Source{}, err
	}
	return Source{Model: fitted.Audit(l, p.Sampling(), p.Catalog), Ledger: l, People: people, Images: p.Catalog}, nil
}
