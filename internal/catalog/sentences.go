package catalog

import (
	"context"
	"errors"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"labeler/internal/al"
	"labeler/internal/encoder"
	"labeler/internal/encoder/hub"
	"labeler/internal/features"
	"labeler/internal/question"
)

const (
	// sentencesAtOnce bounds the work that an interruption can undo.
	sentencesAtOnce = 256
	// sentencesInMemory bounds those kept beside the cache, which may be read-only or busy.
	sentencesInMemory = 8192
)

// sentences gives the text tower's vectors. Each takes as long as a small image, so they are kept.
// It is safe for concurrent use.
type sentences struct {
	model  string
	cache  *features.Cache
	recent *lru.Cache[string, []float32]

	loading sync.Mutex
	text    *encoder.Text
}

func openSentences(model, dir string, origin features.Origin) (*sentences, error) {
	cache, errCache := features.OpenCache(dir, origin)
	recent, err := lru.New[string, []float32](sentencesInMemory)
	return &sentences{model: model, cache: cache, recent: recent}, errors.Join(errCache, err)
}

// tower loads the text tower, but waits for no download.
func (s *sentences) tower(ctx context.Context) (_ *encoder.Text, err error) {
	s.loading.Lock()
	defer s.loading.Unlock()
	if s.text != nil {
		return s.text, nil
	}
	if encoder.SigLIPDownload(s.model) > 0 {
		return nil, question.Errorf(question.Unavailable, "the model that reads words has not been downloaded yet")
	}
	dir, err := encoder.LocateSigLIP(ctx, s.model, hub.Bar(nil))
	if err == nil {
		s.text, err = encoder.LoadText(dir, encoder.Int8)
	}
	return s.text, err
}

// vectors returns one for each sentence, which the caller must not change.
func (s *sentences) vectors(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	var unknown []int
	for i, text := range texts {
		if vectors[i] = s.known(text); vectors[i] == nil {
			unknown = append(unknown, i)
		}
	}
	for lot := range slices.Chunk(unknown, sentencesAtOnce) {
		tower, err := s.tower(ctx)
		if err != nil {
			return nil, err
		}
		al.Parallel(len(lot), 1, func(lo, hi int) {
			for _, i := range lot[lo:hi] {
				if ctx.Err() == nil {
					vectors[i] = tower.Embed(texts[i])
					s.recent.Add(texts[i], vectors[i])
				}
			}
		})
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		_ = s.store(texts, vectors, lot) // What is not stored is worked out again after a restart.
	}
	return vectors, nil
}

// known returns nil for a sentence that is new, or whose stored vector is damaged.
func (s *sentences) known(text string) []float32 {
	if vector, ok := s.recent.Get(text); ok {
		return vector
	}
	if row, ok := s.cache.Find(features.HashOf([]byte(text)), ""); ok {
		return s.cache.Intact(0, row)
	}
	return nil
}

func (s *sentences) store(texts []string, vectors [][]float32, lot []int) error {
	writer, err := s.cache.Write()
	if err != nil {
		return err
	}
	for _, i := range lot {
		if err == nil {
			err = writer.Append(features.HashOf([]byte(texts[i])), []features.Vector{{Name: encoder.WordsView, Values: vectors[i]}})
		}
	}
	return errors.Join(err, writer.Close())
}
