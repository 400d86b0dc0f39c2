package web

import (
	"context"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"labeler/internal/labelfile"
	"labeler/internal/predict"
	"labeler/internal/question"
	"labeler/templates"
)

// A part is played at partRate frames a second whatever the film's own rate, so that its clock counts frames.
const partRate, partSide = 30, 1280

// player is for admins, since it shows the predictions for frames that await a blind audit.
type player struct {
	*Server
	watcher *predict.Watcher
}

func (s *Server) playerRoutes(service *predict.Service) {
	lifetime, end := context.WithCancel(context.Background())
	go func() {
		<-s.stopping
		end()
	}()
	p := player{s, predict.NewWatcher(lifetime, service)}
	s.page(admin, "/videos", templates.Videos)
	route(s, admin, "GET /videos/{id}", "Describe a video", p.getVideo)
	route(s, admin, "GET /videos/{id}/frames/{frame}", "Get any frame as an image", p.getFrame, produces("image/*"))
	route(s, admin, "POST /videos/{id}/frames", "Add a frame to the images that can be labelled", p.addFrame)
	route(s, admin, "GET /videos/{id}/parts/{part}", "Get part_frames frames as a video that browsers play", p.getPart, produces("video/mp4"))
	route(s, admin, "GET /videos/{id}/track", "Get the answers for a part, as far as they are ready; asking keeps the work going", p.getTrack)
	route(s, admin, "GET /videos/{id}/export", "Download the answers for every frame, as `labeler predict` writes them", p.export, produces("application/octet-stream"))
}

type videoBody struct {
	FileName   string  `json:"file_name"`
	Width      int     `json:"width"`
	Height     int     `json:"height"`
	Frames     int     `json:"frames"`
	Rate       float64 `json:"rate" doc:"The mean number of frames a second."`
	PartFrames int     `json:"part_frames"`
	PartRate   int     `json:"part_rate" doc:"The frames a second of each part's video."`
	Damage     string  `json:"damage,omitempty"`
}

func (p player) getVideo(ctx context.Context, in *ImagePath) (*reply[videoBody], error) {
	film, err := p.project.Catalog.LooseFilm(ctx, in.Image)
	if err != nil {
		return nil, err
	}
	return respond(videoBody{film.Name, film.Width, film.Height, film.Frames, film.MeanRate(), predict.PartFrames, partRate, film.Damage}, nil)
}

func (p player) getFrame(ctx context.Context, in *struct {
	ImagePath
	Frame int `path:"frame" minimum:"0"`
}) (*huma.StreamResponse, error) {
	content, err := p.project.Catalog.RenderFrame(ctx, in.Image, in.Frame)
	return &huma.StreamResponse{Body: func(response huma.Context) {
		r, w := humachi.Unwrap(response)
		w.Header().Set("Content-Type", http.DetectContentType(content))
		serveRevalidated(w, r, "", content)
	}}, err
}

type frameRequest struct {
	Frame int `json:"frame" minimum:"0" doc:"For a video that is asked about whole, the reply is its clip."`
}

func (p player) addFrame(ctx context.Context, in *struct {
	ImagePath
	Body frameRequest
}) (*reply[imageBody], error) {
	images := p.project.Catalog
	for _, part := range images.Parts(in.Image) {
		if part.Kind == question.Clip && !part.Missing {
			return respond(imageJSON(part), nil)
		}
	}
	ids, err := images.AddFrames(ctx, in.Image, in.Body.Frame)
	if err != nil {
		return nil, err
	}
	image, _ := images.Image(ids[0])
	return respond(imageJSON(image), p.project.Refresh(ctx))
}

func (p player) getPart(ctx context.Context, in *struct {
	ImagePath
	Part int `path:"part" minimum:"0" maximum:"10000000"`
}) (*huma.StreamResponse, error) {
	first := in.Part * predict.PartFrames
	return serveVideo(p.project.Catalog.PlayableStretch(ctx, in.Image, first, first+predict.PartFrames, partSide, partRate))
}

type trackBody struct {
	Frames   []trackedFrame `json:"frames" nullable:"false" doc:"Those of the part that have been reached."`
	Runs     []predict.Run  `json:"runs" nullable:"false" doc:"The marks of the whole video, as far as it has been predicted."`
	Fresh    bool           `json:"fresh" doc:"The part is finished."`
	Working  bool           `json:"working" doc:"Some part is not."`
	Outdated bool           `json:"outdated" doc:"There are newer labels, which refit takes in."`
	Trouble  string         `json:"trouble,omitempty" doc:"Why the work has stopped."`
}

type trackedFrame struct {
	Frame      int             `json:"frame"`
	Seconds    float64         `json:"time_s"`
	Prediction *predictionBody `json:"prediction"`
	Label      VerdictBody     `json:"label,omitzero"`
}

func (p player) getTrack(ctx context.Context, in *struct {
	ImagePath
	Frame int  `query:"frame" minimum:"0" doc:"Any frame of the part."`
	Ahead bool `query:"ahead" doc:"Do not move the work to this part."`
	Refit bool `query:"refit" doc:"Start again if the model has changed."`
}) (*reply[trackBody], error) {
	view, err := p.watcher.View(ctx, in.Image, in.Frame, !in.Ahead, in.Refit)
	body := trackBody{Frames: []trackedFrame{}, Runs: view.Runs, Fresh: view.Fresh, Working: view.Working, Outdated: view.Outdated}
	if view.Trouble != nil {
		body.Trouble = problemOf(view.Trouble).Message
	}
	for _, row := range view.Rows {
		frame := trackedFrame{Frame: row.Image.Frame, Seconds: row.Image.Time.Seconds(), Prediction: predictionJSON(view.Questions, row.Prediction.Prediction)}
		if !row.Label.Empty() {
			frame.Label = verdictJSON(view.Questions, row.Label.Verdict)
		}
		body.Frames = append(body.Frames, frame)
	}
	return respond(body, err)
}

func (p player) export(ctx context.Context, in *struct {
	ImagePath
	Format   string `query:"format" enum:"csv,deeplabcut,video" default:"csv"`
	Question string `query:"question" doc:"Write only this question."`
}) (*huma.StreamResponse, error) {
	format, err := labelfile.PredictionFormatFor(in.Format, "")
	if err != nil {
		return nil, err
	}
	job, predictor, err := p.watcher.Export(ctx, in.Image, predict.Options{Format: format, Question: in.Question})
	if err != nil {
		return nil, err
	}
	source, _ := p.project.Catalog.Image(in.Image)
	name := strings.TrimSuffix(path.Base(source.Path), path.Ext(source.Path)) + "-" + in.Format + path.Ext(format.FileName)
	return &huma.StreamResponse{Body: func(stream huma.Context) {
		// The client has been told of any failure.
		_ = p.sendFile(stream, name, format.ContentType, func(w io.Writer) error { return format.Write(w, job.Content(ctx, predictor)) })
	}}, nil
}
