package web

import (
	"context"

	"labeler/internal/report"
	"labeler/templates"
)

func (s *Server) galleryRoutes() {
	s.page(admin, "/gallery", templates.Gallery)
	route(s, admin, "GET /gallery", "List images with their labels and predictions", s.listGallery)
	route(s, admin, "GET /gallery/count", "Count the images that pass the gallery's filters", s.countMatches)
	route(s, admin, "POST /gallery/actions", "Label, tag, accept or set aside many images, as one action", s.storeBulk)
	route(s, admin, "GET /duplicates", "List the groups of near-duplicates", s.listDuplicates)
	route(s, admin, "GET /gallery/{id}", "Get an image's label, prediction and history", s.getGalleryItem)
	route(s, admin, "GET /gallery/{id}/similar", "List the images that look most like one", s.listSimilar)
	s.wordsRoutes()
}

type galleryPage struct {
	Items []itemBody `json:"items"`
	Next  int        `json:"next" doc:"Pass this as from to go on. A page can be short, or empty, before the end."`
	Total int        `json:"total" doc:"The value of next at the end."`
}

func (s *Server) listGallery(ctx context.Context, in *GalleryQuery) (*reply[galleryPage], error) {
	filter, err := s.orderedFilter(ctx, in)
	if err != nil {
		return nil, err
	}
	page := s.progress.Gallery(filter, in.From)
	return respond(galleryPage{s.itemsJSON(page.Items), page.Next, page.Total}, nil)
}

type galleryItemQuery struct {
	ImagePath
	Points bool `query:"points" doc:"Predict the landmarks too, which takes a pass of the encoder."`
}

func (s *Server) getGalleryItem(ctx context.Context, in *galleryItemQuery) (*reply[itemBody], error) {
	item, err := s.progress.Item(in.Image)
	if err == nil && in.Points {
		item, err = s.progress.WithPoints(ctx, item)
	}
	if err != nil {
		return nil, err
	}
	items, err := s.itemsWithHistory(ctx, []report.Item{item})
	return respond(items[0], err)
}

type similarPage struct {
	Items   []itemBody `json:"items"`
	Pending bool       `json:"pending,omitempty" doc:"The search goes on: ask again."`
}

func (s *Server) listSimilar(_ context.Context, in *ImagePath) (*reply[similarPage], error) {
	items, pending, err := s.progress.Like(in.Image)
	return respond(similarPage{s.itemsJSON(items), pending}, err)
}
