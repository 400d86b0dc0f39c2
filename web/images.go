package web

import (
	"context"
	"fmt"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"labeler/internal/catalog"
	"labeler/internal/question"
)

func (s *Server) imageRoutes() {
	route(s, annotator, "GET /images/{id}/{size}", "Get an image, upright and without metadata", s.getImage, produces("image/*"))
	route(s, annotator, "GET /images/{id}/area", "Get a thumbnail of a part of an image", s.getArea, produces("image/*"))
}

// imageBody is an image as the API describes it.
type imageBody struct {
	ID          question.ImageID `json:"id"`
	FileName    string           `json:"file_name" doc:"Relative to the image folder, with forward slashes."`
	Width       int              `json:"width" doc:"Of the upright, full-size image, in whose pixels landmarks are given."`
	Height      int              `json:"height"`
	URL         string           `json:"url" doc:"The path of the image at screen size."`
	CapturedAt  time.Time        `json:"captured_at,omitzero" doc:"By the camera's clock."`
	Box         *boxBody         `json:"box,omitempty" doc:"Given if the image is a box in a larger picture."`
	NovelRegion *regionBody      `json:"novel_region,omitempty" doc:"Where a fixed camera's frame differs most from its background. Given in tasks that are not blind, on screens and in events."`
	VideoPlace
}

func imageJSON(image question.Image) imageBody {
	return imageBody{
		ID: image.ID, FileName: image.Path, Width: image.Width, Height: image.Height, CapturedAt: image.CapturedAt,
		URL: fmt.Sprintf("%s/images/%d/%s", apiPrefix, image.ID, catalog.Screen), Box: boxJSON(image), VideoPlace: videoPlaceOf(image),
	}
}

// ImageSizePath names an image and its size in a URL.
type ImageSizePath struct {
	ID   question.ImageID `path:"id"`
	Size catalog.Size     `path:"size" enum:"thumbnail,screen,full" doc:"Full size is served without further loss."`
}

func (s *Server) getImage(ctx context.Context, in *ImageSizePath) (*huma.StreamResponse, error) {
	return imageResponse(s.project.Catalog.Render(ctx, in.ID, in.Size))
}

func imageResponse(content []byte, contentType string, err error) (*huma.StreamResponse, error) {
	return &huma.StreamResponse{Body: func(response huma.Context) {
		r, w := humachi.Unwrap(response)
		w.Header().Set("Content-Type", contentType)
		serveRevalidated(w, r, "", content)
	}}, err
}

// ImagePath names an image in a URL.
type ImagePath struct {
	Image question.ImageID `path:"id"`
}

func (p ImagePath) notFound() error {
	return question.Errorf(question.NotFound, "there is no image %d", p.Image)
}
