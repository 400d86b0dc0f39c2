package web

import (
	"context"
	"strings"

	"labeler/internal/catalog"
	"labeler/internal/question"
	"labeler/internal/report"
)

func (s *Server) wordsRoutes() {
	route(s, admin, "GET /words", "See how far the model that reads words has come, or what it would take", s.getWords)
	route(s, admin, "PUT /words", "Turn the model that reads words on or off", s.putWords)
	search := report.NewSearch(s.project)
	route(s, admin, "GET /search", "List the images that some words describe, the best match first",
		func(ctx context.Context, in *searchQuery) (*reply[searchPage], error) {
			return s.search(ctx, search, in)
		})
	route(s, admin, "POST /ask-next", "Have some images handed out before the model's picks", s.askNext)
}

func (s *Server) getWords(context.Context, *struct{}) (*reply[catalog.WordsProgress], error) {
	return respond(s.project.Catalog.Words(), nil)
}

type wordsChoice struct {
	On bool `json:"on"`
}

func (s *Server) putWords(ctx context.Context, in *struct{ Body wordsChoice }) (*reply[catalog.WordsProgress], error) {
	err := s.project.Catalog.SetWords(ctx, in.Body.On)
	return respond(s.project.Catalog.Words(), err)
}

type searchQuery struct {
	Words string `query:"words" required:"true" maxLength:"500" doc:"A description in English, such as: a bird in flight."`
	GalleryFilter
	From int `query:"from" minimum:"0"`
}

type searchPage struct {
	Items    []itemBody `json:"items" doc:"Images that await an audit are left out."`
	Next     int        `json:"next" doc:"Pass this as from to go on. A page can be short, or empty, before the end."`
	Total    int        `json:"total" doc:"The value of next at the end."`
	Searched int        `json:"searched" doc:"The images that the model which reads words has seen so far."`
}

func (s *Server) search(ctx context.Context, search *report.Search, in *searchQuery) (*reply[searchPage], error) {
	words := strings.TrimSpace(in.Words)
	if words == "" {
		return nil, question.Invalidf("words", "say what to look for")
	}
	filter, _, err := s.galleryFilter(ctx, &in.GalleryFilter)
	if err != nil {
		return nil, err
	}
	found, err := search.Find(ctx, words, in.From > 0)
	if err != nil {
		return nil, err
	}
	filter.Ranking = found.Images
	filter.Blind = true
	page := s.progress.Gallery(filter, in.From)
	return respond(searchPage{s.itemsJSON(page.Items), page.Next, page.Total, found.Searched}, nil)
}

type askNextRequest struct {
	Images []question.ImageID `json:"images" maxItems:"500" doc:"They replace those that were to be asked next."`
}

type askNextReply struct {
	Queued int `json:"queued" doc:"Images that are labelled, unknown, with someone or kept for an audit are left out."`
}

func (s *Server) askNext(_ context.Context, in *struct{ Body askNextRequest }) (*reply[askNextReply], error) {
	return respond(askNextReply{s.project.Prefer(in.Body.Images, len(in.Body.Images))}, nil)
}
