package report

import (
	"context"
	"slices"
	"sync"

	"labeler/internal/al"
	"labeler/internal/catalog"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/simd"
)

// mostFound bounds a search's results. Whatever matches less well is of no interest.
const mostFound = 5000

// Search finds images by words. It is safe for concurrent use.
type Search struct {
	project *project.Project

	mu sync.Mutex
	// last keeps the pages of one search in step while more images arrive.
	last Found
}

// Found is the result of a search.
type Found struct {
	Words string
	// Images has the best match first.
	Images []question.ImageID
	// Searched counts the images that the model which reads words had seen.
	Searched int
}

// NewSearch searches the images of a project.
func NewSearch(p *project.Project) *Search { return &Search{project: p} }

// Find ranks the images by how well the words describe them. With again, it may repeat its last result.
func (s *Search) Find(ctx context.Context, words string, again bool) (Found, error) {
	s.mu.Lock()
	found := s.last
	s.mu.Unlock()
	if again && found.Words == words {
		return found, nil
	}
	if !s.project.Catalog.ReadsWords() {
		return Found{}, question.Errorf(question.Conflict, "searching needs the model that reads words: turn it on, on the Questions page or with --words")
	}
	found, err := rank(ctx, s.project.Catalog.Features(), words)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.last = found
	}
	return found, err
}

func rank(ctx context.Context, pool catalog.Features, words string) (Found, error) {
	found := Found{Words: words, Images: []question.ImageID{}}
	at := slices.IndexFunc(pool.Views(), func(view al.View) bool { return view.Sentences != nil })
	if at < 0 {
		return found, nil
	}
	view := pool.Views()[at]
	query, err := view.Sentences(ctx, []string{words})
	if err != nil {
		return found, err
	}
	cosines := make([]float32, pool.Len())
	seen := make([]bool, pool.Len())
	al.Parallel(pool.Len(), 1024, func(lo, hi int) {
		for row := lo; row < hi && ctx.Err() == nil; row++ {
			if features := view.Row(row); features != nil {
				cosines[row] = simd.Dot(query[0], features)
				seen[row] = true
			}
		}
	})
	for _, row := range al.Best(cosines, mostFound, 0, func(row int) bool { return seen[row] }) {
		found.Images = append(found.Images, pool.Image(row))
	}
	found.Searched = pool.Len() - view.Missing
	return found, ctx.Err()
}
