package project

import (
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fxamacker/cbor/v2"

	"labeler/internal/al"
	"labeler/internal/cachefile"
	"labeler/internal/catalog"
	"labeler/internal/cores"
	"labeler/internal/model"
	"labeler/internal/question"
)

const (
	standInName = "last-model"
	// standInInterval is how often a changing model is kept, in case the server is killed.
	standInInterval = 5 * time.Minute
	// maxStandInBytes leaves out a model that is slow to write and to read, and would take much memory meanwhile.
	maxStandInBytes = 512 << 20
)

// leastForStandIn is the number of images and labels together below which a fit is too quick to need a stand-in.
var leastForStandIn = 4000

// standIn is the selecting model of the last run, kept in the cache. It makes the suggestions from a restart until
// the first fit ends, and nothing else: like any model that awaits a fit, it may know labels that have since been undone.
type standIn struct {
	path string
	// loaded is nil once the first fit has ended, and if there is none that suits the project.
	loaded atomic.Pointer[model.Model]

	// saved is what this run last wrote. Only keepStandIn's goroutine touches it.
	saved modelVersion
}

// standInHeader comes before the model's weights in the file.
type standInHeader struct {
	// Fitted are the model's questions, and Asked the project's at the time, which may have had more classes.
	Fitted, Asked question.Questions
	// Probe is an image, and ProbeSum the checksum of its features, by which other features are noticed.
	Probe    question.ImageID
	ProbeSum uint32
}

func newStandIn(dir string) *standIn {
	return &standIn{path: filepath.Join(CacheDir(dir), standInName)}
}

// startLoading reads the file meanwhile. finish waits for that, and takes the model if it suits the project.
func (s *standIn) startLoading() (finish func(question.Questions, catalog.Features)) {
	var header standInHeader
	var decoded *model.Model
	var reading sync.WaitGroup
	reading.Go(func() {
		// Without the file, suggestions only come later.
		_ = cachefile.Read(s.path, func(data []byte) error {
			weights, err := cbor.UnmarshalFirst(data, &header)
			if err == nil {
				decoded, err = model.Decode(weights, header.Fitted)
			}
			return err
		})
	})
	return func(asked question.Questions, features catalog.Features) {
		reading.Wait()
		if sum, known := probeSum(features, header.Probe); known && sum == header.ProbeSum && slices.EqualFunc(header.Asked, asked, meansTheSame) {
			s.loaded.Store(decoded)
		}
	}
}

func meansTheSame(before, now question.Question) bool {
	sameClass := func(a, b question.Class) bool { return a.ID == b.ID && a.Name == b.Name }
	return model.Serves(before, now) && before.Name == now.Name && slices.EqualFunc(before.LiveClasses(), now.LiveClasses(), sameClass)
}

func probeSum(features catalog.Features, id question.ImageID) (sum uint32, known bool) {
	row, embedded := features.Row(id)
	if !embedded {
		return 0, false
	}
	data, err := binary.Append(nil, binary.LittleEndian, features.Views()[0].Row(row))
	return crc32.ChecksumIEEE(data), err == nil
}

// active reports whether suggestions come from the stand-in.
func (s *standIn) active() bool { return s.loaded.Load() != nil }

func (s *standIn) retire() { s.loaded.Store(nil) }

// predict reports false if the stand-in is not active, or the image lacks a view that it needs.
func (s *standIn) predict(ctx context.Context, images *catalog.Catalog, id question.ImageID) (question.Prediction, bool) {
	loaded := s.loaded.Load()
	if loaded == nil {
		return question.Prediction{}, false
	}
	features := images.Features()
	row, embedded := features.Row(id)
	if !embedded {
		return question.Prediction{}, false
	}
	predictions, err := loaded.Predict(ctx, nil, []model.Item{itemAt(features.Views(), row)})
	if err != nil {
		return question.Prediction{}, false
	}
	return predictions[0].Prediction, true
}

func itemAt(views []al.View, row int) model.Item {
	item := model.Item{Views: map[string][]float32{}}
	for _, view := range views {
		item.Views[view.Name] = view.Row(row)
	}
	return item
}

// keepStandIn writes the selecting model to the cache now and then, and when ctx ends.
func (p *Project) keepStandIn(ctx context.Context) {
	cores.Lower(cores.Fitting)
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-time.After(standInInterval):
		}
		if err := p.training.standIn.save(p.Model(), p.Questions()); err != nil {
			slog.Warn("the model is not kept, so suggestions will come later after a restart", "error", err)
		}
	}
}

// save leaves the file alone before the first fit, and removes it if the model is not worth keeping.
func (s *standIn) save(m *Model, asked question.Questions) error {
	if m.snapshot == nil {
		return nil
	}
	if m.version() == s.saved {
		return nil
	}
	guesser := m.snapshot.Guesser()
	size, storable := guesser.StoredSize()
	if guesser.Empty() || !storable || size > maxStandInBytes || m.Images()+m.snapshot.Learnt() < leastForStandIn {
		_ = os.Remove(s.path) // there seldom is one
		return nil
	}
	weights, err := guesser.Encode()
	if err != nil {
		return err
	}
	header := standInHeader{Fitted: guesser.Questions(), Asked: asked, Probe: m.features.Image(0)}
	header.ProbeSum, _ = probeSum(m.features, header.Probe)
	err = cachefile.Write(s.path, func(w io.Writer) error {
		headerErr := cbor.NewEncoder(w).Encode(header)
		_, weightsErr := w.Write(weights)
		return errors.Join(headerErr, weightsErr)
	})
	if err == nil {
		s.saved = m.version()
	}
	return err
}
