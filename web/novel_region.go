package web

import (
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"labeler/internal/question"
)

const (
	// A close-up is a square, closeUpMargin times as wide as its region and at least leastCloseUp of the frame's shorter side.
	closeUpMargin, leastCloseUp = 1.3, 0.08
	// A square of more than mostCloseUp of that side would show no more than the frame does.
	mostCloseUp = 0.6
)

// Area is a rectangle of an image.
type Area struct {
	Left   int `json:"left" query:"left" minimum:"0" maximum:"1000000" doc:"In pixels of the upright, full-size image."`
	Top    int `json:"top" query:"top" minimum:"0" maximum:"1000000"`
	Width  int `json:"width" query:"width" minimum:"1" maximum:"1000000" required:"true"`
	Height int `json:"height" query:"height" minimum:"1" maximum:"1000000" required:"true"`
}

// regionBody is where a fixed camera's frame differs most from its background.
type regionBody struct {
	Area
	CloseUpURL string `json:"close_up_url,omitempty" doc:"The path of a thumbnail of the region, unless that fills most of the frame."`
}

// hintedImageJSON is imageJSON with the novel region. Nothing blind may be described by it.
func (s *Server) hintedImageJSON(frame question.Image) imageBody {
	body := imageJSON(frame)
	// Where only points are placed, every frame has its subject, and the most novel place is a paw or a shadow.
	if !slices.ContainsFunc(s.project.Questions(), func(q question.Question) bool { return !q.Traits().HasPoints }) {
		return body
	}
	region, found := s.project.Catalog.NovelRegion(frame.ID)
	area := region.In(frame.Width, frame.Height)
	if !found || area.Empty() {
		return body
	}
	body.NovelRegion = &regionBody{Area: Area{Left: area.Min.X, Top: area.Min.Y, Width: area.Dx(), Height: area.Dy()}}
	if square, enlarges := closeUp(area, frame); enlarges {
		body.NovelRegion.CloseUpURL = fmt.Sprintf("%s/images/%d/area?left=%d&top=%d&width=%d&height=%d",
			apiPrefix, frame.ID, square.Min.X, square.Min.Y, square.Dx(), square.Dy())
	}
	return body
}

// closeUp returns a square of a frame around an area, and whether that is worth showing.
func closeUp(area image.Rectangle, frame question.Image) (image.Rectangle, bool) {
	shorter := float64(min(frame.Width, frame.Height))
	side := int(max(closeUpMargin*float64(max(area.Dx(), area.Dy())), leastCloseUp*shorter))
	middle := area.Min.Add(area.Max).Div(2)
	left := max(min(middle.X-side/2, frame.Width-side), 0)
	top := max(min(middle.Y-side/2, frame.Height-side), 0)
	return image.Rect(left, top, left+side, top+side), float64(side) <= mostCloseUp*shorter
}

func (s *Server) getArea(ctx context.Context, in *struct {
	ImagePath
	Area
}) (*huma.StreamResponse, error) {
	area := image.Rect(in.Left, in.Top, in.Left+in.Width, in.Top+in.Height)
	return imageResponse(s.project.Catalog.RenderArea(ctx, in.Image, area))
}
