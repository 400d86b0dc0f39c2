package web

import (
	"bytes"
	"context"
	"image"
	"io"
	"mime"
	"mime/multipart"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"labeler/internal/modelfile"
	"labeler/internal/predict"
	"labeler/internal/question"
)

// maxPhotoBytes is above the files of any camera.
const maxPhotoBytes = 128 << 20

type photoUpload struct {
	ContentType string `header:"Content-Type" hidden:"true"`
	Box         []int  `query:"box" minItems:"4" maxItems:"4" doc:"Predict only this area: its left, top, width and height, in pixels of the upright image. A project of boxes needs this or cut_out."`
	CutOut      bool   `query:"cut_out" doc:"The image is one subject, cut out as a box would be."`
	RawBody     []byte `contentType:"application/octet-stream"`
}

type uploadAnswerBody struct {
	Answers    map[string]any       `json:"answers" doc:"The model's answers, in the form that /labels takes. It is empty for an unnameable image."`
	Certainty  map[string]certainty `json:"certainty" doc:"How sure the model is of each."`
	Unnameable bool                 `json:"unnameable"`
	Unfamiliar bool                 `json:"unfamiliar" doc:"The image is unlike the project's, so the answers are not to be trusted."`
	Width      int                  `json:"width" doc:"Of the upright image or the box, in whose pixels landmarks are given."`
	Height     int                  `json:"height"`
	Nearest    []nearestBody        `json:"nearest" nullable:"false" doc:"The labelled images that look most like it, the closest first. It is empty for an annotator."`
}

type nearestBody struct {
	Image      imageBody      `json:"image"`
	Answers    map[string]any `json:"answers"`
	Unnameable bool           `json:"unnameable"`
}

func (s *Server) predictRoutes() {
	service := predict.NewService(s.project)
	s.playerRoutes(service)
	route(s, annotator, "POST /predict", "Predict an image, sent as the body or as a form's file. Nothing is stored",
		func(ctx context.Context, in *photoUpload) (*reply[*uploadAnswerBody], error) {
			return respond(predictUpload(ctx, service, in))
		},
		func(operation *huma.Operation) { operation.MaxBodyBytes = maxPhotoBytes })
	route(s, admin, "GET /model", "Download the model, as `labeler save` writes it",
		func(ctx context.Context, _ *struct{}) (*huma.StreamResponse, error) {
			return s.downloadModel(ctx, service)
		},
		produces("application/zip"))
}

func predictUpload(ctx context.Context, service *predict.Service, in *photoUpload) (*uploadAnswerBody, error) {
	data, err := in.photo()
	if err != nil {
		return nil, question.Invalidf("image", "the form has no file that can be read")
	}
	box, err := in.box()
	if err != nil {
		return nil, err
	}
	answer, err := service.Predict(ctx, predict.Upload{Data: data, Box: box, CutOut: in.CutOut})
	if err != nil {
		return nil, err
	}
	body := &uploadAnswerBody{
		Answers: map[string]any{}, Certainty: map[string]certainty{},
		Unnameable: answer.Unnameable, Unfamiliar: answer.Unfamiliar, Width: answer.Image.Width, Height: answer.Image.Height,
	}
	for _, guess := range answer.Guesses {
		if q := answer.Questions.ByID(guess.Question); q != nil && !answer.Unnameable {
			body.Answers[q.Name] = q.Format(guess.Answer)
			body.Certainty[q.Name] = certaintyOf(q, guess)
		}
	}
	body.Nearest = []nearestBody{}
	// The examples show what other people answered, also for an image that awaits this person's blind opinion.
	if personOf(ctx).Role != admin {
		return body, nil
	}
	for _, example := range answer.Nearest {
		verdict := example.Verdict
		body.Nearest = append(body.Nearest, nearestBody{imageJSON(example.Image), answer.Questions.FormatAnswers(verdict.Answers), verdict.Unnameable})
	}
	return body, nil
}

// box is empty if none is given.
func (in *photoUpload) box() (image.Rectangle, error) {
	if len(in.Box) == 0 {
		return image.Rectangle{}, nil
	}
	corner := image.Pt(in.Box[0], in.Box[1])
	box := image.Rectangle{Min: corner, Max: corner.Add(image.Pt(in.Box[2], in.Box[3]))}
	if box.Empty() || slices.Min(in.Box) < 0 {
		return box, question.Invalidf("box", "its left and top must be 0 or more, and its width and height 1 or more")
	}
	return box, nil
}

// photo returns the body, or the first file of a form.
func (in *photoUpload) photo() ([]byte, error) {
	mediaType, params, _ := mime.ParseMediaType(in.ContentType)
	if mediaType != "multipart/form-data" {
		return in.RawBody, nil
	}
	form := multipart.NewReader(bytes.NewReader(in.RawBody), params["boundary"])
	for {
		part, err := form.NextPart()
		if err != nil {
			return nil, err
		}
		if part.FileName() != "" {
			return io.ReadAll(part)
		}
	}
}

func (s *Server) downloadModel(ctx context.Context, service *predict.Service) (*huma.StreamResponse, error) {
	file, err := service.Save(ctx)
	if err != nil {
		return nil, err
	}
	file.Labeler = s.options.Version
	return &huma.StreamResponse{Body: func(stream huma.Context) {
		// The client has been told of any failure.
		_ = s.sendFile(stream, s.options.Name+modelfile.Extension, "application/zip", file.Write)
	}}, nil
}
