package web

import (
	"context"
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"labeler/internal/catalog"
	"labeler/internal/question"
)

func (s *Server) videoRoutes() {
	route(s, annotator, "GET /clips/{id}", "Get a clip as a video that browsers play, without sound or metadata", s.getClip, produces("video/mp4"))
	route(s, admin, "GET /videos", "List the videos", s.listVideos)
	route(s, admin, "PUT /videos/settings", "Choose whether short videos are asked about by their frames, or whole", s.putVideoSettings)
}

// VideoPlace is exported only so that huma sees its fields where it is embedded.
type VideoPlace struct {
	Video   question.ImageID `json:"video,omitempty" doc:"The video that a frame or clip is of."`
	Frame   *int             `json:"frame,omitempty" doc:"Of a video or a stack, counted from 0."`
	Seconds *float64         `json:"time_s,omitempty" doc:"From the video's first frame."`
	ClipURL string           `json:"clip_url,omitempty" doc:"The path of a clip's video. Its url gives its liveliest frame."`
}

func videoPlaceOf(image question.Image) VideoPlace {
	switch image.Kind {
	case question.Frame:
		return VideoPlace{Video: image.Source, Frame: &image.Frame, Seconds: new(image.Time.Seconds())}
	case question.Page:
		return VideoPlace{Frame: &image.Frame}
	case question.Clip:
		return VideoPlace{Video: image.Source, ClipURL: fmt.Sprintf("%s/clips/%d", apiPrefix, image.ID)}
	}
	return VideoPlace{}
}

func (s *Server) getClip(ctx context.Context, in *ImagePath) (*huma.StreamResponse, error) {
	return serveVideo(s.project.Catalog.Playable(ctx, in.Image))
}

// serveVideo answers requests for ranges too, without which a browser cannot seek.
func serveVideo(path string, err error) (*huma.StreamResponse, error) {
	return &huma.StreamResponse{Body: func(response huma.Context) {
		r, w := humachi.Unwrap(response)
		w.Header().Set("Content-Type", "video/mp4")
		w.Header().Set("Cache-Control", "private, no-cache")
		http.ServeFile(w, r, path)
	}}, err
}

type videoSettings struct {
	Mode catalog.VideoMode `json:"mode" enum:"auto,frames,clips"`
}

type videoList struct {
	Mode   catalog.VideoMode `json:"mode" enum:"auto,frames,clips"`
	Clips  bool              `json:"clips" doc:"Whether short videos are now asked about whole."`
	Videos []listedVideo     `json:"videos" nullable:"false" doc:"By name."`
}

type listedVideo struct {
	ID       question.ImageID `json:"id"`
	FileName string           `json:"file_name"`
	Clip     bool             `json:"clip" doc:"It is asked about whole."`
	Images   int              `json:"images" doc:"How many of its frames are on offer, or 1 for a clip."`
}

func (s *Server) listVideos(ctx context.Context, _ *struct{}) (*reply[videoList], error) {
	mode, clips, err := s.project.Catalog.VideoMode(ctx)
	list := videoList{Mode: mode, Clips: clips, Videos: []listedVideo{}}
	for _, source := range s.project.Catalog.Videos() {
		listed := listedVideo{ID: source.ID, FileName: source.Path}
		for _, part := range s.project.Catalog.Parts(source.ID) {
			if !part.Missing {
				listed.Images++
				listed.Clip = listed.Clip || part.Kind == question.Clip
			}
		}
		list.Videos = append(list.Videos, listed)
	}
	return respond(list, err)
}

func (s *Server) putVideoSettings(ctx context.Context, in *struct{ Body videoSettings }) (*reply[videoSettings], error) {
	return respond(in.Body, s.project.Catalog.SetVideoMode(ctx, in.Body.Mode))
}
