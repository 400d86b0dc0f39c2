package exchange

import (
	"bytes"
	"context"
	"image"
	"iter"
	"path/filepath"
	"slices"
	"testing"

	"labeler/internal/db"
	"labeler/internal/expect"
	"labeler/internal/fields"
	"labeler/internal/labelfile"
	"labeler/internal/ledger"
	"labeler/internal/likeness"
	"labeler/internal/question"
)

// memoryImages is a folder of 640 by 480 images, each of whose files holds its own path.
type memoryImages struct {
	files   []question.File
	images  []question.Image
	failure error
	columns []fields.Column
}

func (m *memoryImages) Files() iter.Seq[question.File]           { return slices.Values(m.files) }
func (m *memoryImages) Identify(context.Context, []string) error { return nil }
func (m *memoryImages) Refresh(context.Context) error            { return nil }
func (m *memoryImages) Location() string                         { return "/photos" }

func (m *memoryImages) Image(id question.ImageID) (question.Image, bool) {
	if id < 1 || int(id) > len(m.images) {
		return question.Image{}, false
	}
	return m.images[id-1], true
}

func (m *memoryImages) ReadFile(_ context.Context, id question.ImageID) ([]byte, error) {
	return []byte(m.images[id-1].Path), m.failure
}

// fixture is a real database beside images in memory.
type fixture struct {
	testing.TB
	db     *db.DB
	images *memoryImages
}

func newProject(t testing.TB, paths ...string) *fixture {
	d, err := db.Open(t.Context(), filepath.Join(t.TempDir(), db.FileName))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	p := &fixture{t, d, &memoryImages{}}
	for i, path := range slices.Sorted(slices.Values(paths)) {
		id := question.ImageID(i + 1)
		p.images.files = append(p.images.files, question.File{Path: path, Image: id})
		p.images.images = append(p.images.images, question.Image{ID: id, Source: id, Path: path, Width: 640, Height: 480})
	}
	return p
}

func (p *fixture) try(text string, options ImportOptions) (*Report, error) {
	return Import(p.Context(), p.db, p.images, func(known question.Questions) (*labelfile.File, error) {
		return labelfile.Parse([]byte(text), labelfile.ReadOptions{Known: known})
	}, options)
}

func (p *fixture) load(text string) *Report {
	p.Helper()
	return expect.Must(p.try(text, ImportOptions{}))(p)
}

func (p *fixture) ledger() *ledger.Ledger { return expect.Must(ledger.Load(p.Context(), p.db))(p) }

func (p *fixture) prepare(format string, options ExportOptions) (*Export, error) {
	options.Format = expect.Must(labelfile.FormatFor(format, ""))(p)
	options.Duplicates = noDuplicates
	x, err := NewExport(p.Context(), p.db, p.images, options)
	if err == nil {
		err = x.usePredictor(predictor{Knows: func(question.ImageID) bool { return true }, Predict: constantModel(p.ledger().Questions())})
	}
	return x, err
}

func (p *fixture) export(format string, options ExportOptions) string {
	p.Helper()
	var out bytes.Buffer
	if err := expect.Must(p.prepare(format, options))(p).Write(&out); err != nil {
		p.Fatal(err)
	}
	return out.String()
}

// constantModel gives every image the first class, 1.5, and points at (3, 4); it finds image 1 unnameable.
func constantModel(questions question.Questions) func(context.Context, []question.ImageID) ([]question.Prediction, error) {
	return func(_ context.Context, ids []question.ImageID) (predictions []question.Prediction, _ error) {
		for _, id := range ids {
			prediction := question.Prediction{Unnameable: id == 1}
			for _, q := range questions {
				guess := question.Guess{Answer: question.Answer{Question: q.ID, Class: q.Resolve(1), Value: 1.5}, Confidence: 0.87654, SD: 0.25}
				for range q.Points {
					guess.Points, guess.PointConfidence = append(guess.Points, question.Point{X: 3, Y: 4}), append(guess.PointConfidence, 0.5)
				}
				prediction.Guesses = append(prediction.Guesses, guess)
			}
			predictions = append(predictions, prediction)
		}
		return predictions, nil
	}
}

func (m *memoryImages) FilesOf(wanted func(question.ImageID) bool) iter.Seq[question.File] {
	return slices.Values(slices.DeleteFunc(slices.Clone(m.files), func(f question.File) bool { return f.Image != 0 && !wanted(f.Image) }))
}

func (m *memoryImages) Parts(source question.ImageID) []question.Image {
	return slices.DeleteFunc(slices.Clone(m.images), func(item question.Image) bool { return item.Source != source || item.ID == source })
}

func (m *memoryImages) Items() iter.Seq[question.Image] { return slices.Values(m.images) }

func (m *memoryImages) Open(context.Context, question.ImageID) (*image.NRGBA, error) {
	return image.NewNRGBA(image.Rect(0, 0, 1, 1)), m.failure
}

func (m *memoryImages) SetFieldTable(_ context.Context, table fields.Table) (err error) {
	m.columns, err = m.CurrentFields().Join(table)
	return err
}

func (*memoryImages) FrameCount(context.Context, question.ImageID) (int, error) { return 0, nil }

func (*memoryImages) AddFrames(context.Context, question.ImageID, ...int) ([]question.ImageID, error) {
	return nil, nil
}

func noDuplicates(context.Context) (*likeness.Duplicates, error) { return &likeness.Duplicates{}, nil }
