package web

import (
	"context"
	"fmt"

	"github.com/danielgtaylor/huma/v2"

	"labeler/internal/boxes"
	"labeler/internal/catalog"
	"labeler/internal/question"
)

func (s *Server) boxRoutes() {
	route(s, annotator, "GET /images/{id}/whole/{size}", "Get the picture that a box is cut from", s.getWholeImage, produces("image/*"))
	route(s, admin, "GET /boxes", "Count the boxes, and get their settings", s.getBoxes)
	route(s, admin, "PUT /boxes", "Choose between boxes and whole images, and set the boxes' threshold", s.putBoxes)
	route(s, admin, "POST /boxes", "Add MegaDetector's JSON, COCO or a zip of YOLO's text files, sent as the body", s.addBoxes, func(operation *huma.Operation) {
		operation.MaxBodyBytes = maxUploadBytes
		operation.BodyReadTimeout = uploadTimeout
	})
}

// boxBody is where an item lies in the picture that it is cut from.
type boxBody struct {
	Left     int    `json:"left" doc:"In pixels of the upright, full-size picture."`
	Top      int    `json:"top"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
	InWidth  int    `json:"whole_width"`
	InHeight int    `json:"whole_height"`
	WholeURL string `json:"whole_url" doc:"The path of that picture at screen size."`
}

// boxJSON is nil for an item that is no box.
func boxJSON(image question.Image) *boxBody {
	if !image.IsBox() {
		return nil
	}
	return &boxBody{
		Left: image.Box.Min.X, Top: image.Box.Min.Y, Width: image.Box.Dx(), Height: image.Box.Dy(),
		InWidth: image.WholeSize.X, InHeight: image.WholeSize.Y,
		WholeURL: fmt.Sprintf("%s/images/%d/whole/%s", apiPrefix, image.ID, catalog.Screen),
	}
}

func (s *Server) getWholeImage(ctx context.Context, in *ImageSizePath) (*huma.StreamResponse, error) {
	return imageResponse(s.project.Catalog.RenderWhole(ctx, in.ID, in.Size))
}

// BoxSettings is exported only so that huma sees its fields where it is embedded.
type BoxSettings struct {
	On         bool    `json:"on" doc:"People are asked about the boxes, and not about whole images."`
	Confidence float64 `json:"confidence" minimum:"0" maximum:"1" doc:"The least that a box must have."`
}

type boxSummary struct {
	BoxSettings
	Given    bool     `json:"given" doc:"The project has had a file of boxes."`
	Kept     int      `json:"kept" doc:"The boxes that reach the threshold."`
	Doubtful int      `json:"doubtful" doc:"Those that do not."`
	Bare     int      `json:"bare" doc:"The images with no box that does."`
	Unread   int      `json:"unread" doc:"The files whose boxes are not counted yet."`
	Notes    []string `json:"notes,omitempty" doc:"What was left out of the file just sent."`
}

func (s *Server) boxSummary(notes []string) boxSummary {
	now := s.project.Catalog.Boxes()
	return boxSummary{BoxSettings(now.BoxSettings), now.Given, now.Kept, now.Doubtful, now.Bare, now.Unread, notes}
}

func (s *Server) getBoxes(context.Context, *struct{}) (*reply[boxSummary], error) {
	return respond(s.boxSummary(nil), nil)
}

func (s *Server) putBoxes(ctx context.Context, in *struct{ Body BoxSettings }) (*reply[boxSummary], error) {
	defer s.project.Catalog.Rescan()
	err := s.project.Catalog.ChangeBoxSettings(ctx, func(settings *catalog.BoxSettings) { *settings = catalog.BoxSettings(in.Body) })
	return respond(s.boxSummary(nil), err)
}

func (s *Server) addBoxes(ctx context.Context, in *struct {
	RawBody []byte `contentType:"application/octet-stream"`
}) (*reply[boxSummary], error) {
	list, err := boxes.Parse(in.RawBody)
	if err != nil {
		return nil, err
	}
	defer s.project.Catalog.Rescan()
	notes, err := s.project.Catalog.AddBoxes(ctx, list)
	return respond(s.boxSummary(notes), err)
}
