package web

import (
	"context"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"labeler/internal/project"
	"labeler/internal/question"
)

func (s *Server) taskRoutes() {
	route(s, annotator, "POST /next", "Lease the next image", s.nextTask, func(operation *huma.Operation) {
		task := s.apis[annotator].OpenAPI().Components.Schemas.Schema(reflect.TypeFor[taskBody](), true, "")
		operation.Responses = map[string]*huma.Response{
			"200": {Description: "An image, held for you", Content: map[string]*huma.MediaType{"application/json": {Schema: task}}},
			"204": {Description: "Nothing is left to hand out"},
		}
	})
	route(s, annotator, "POST /labels", "Store a label durably, and lease the next image", s.submitLabel)
}

type nextReply struct {
	Status int
	Body   *taskBody
}

func (s *Server) nextTask(ctx context.Context, in *struct {
	Fresh bool `query:"fresh" doc:"First let the model take in the labels so far, waiting briefly if need be."`
}) (*nextReply, error) {
	task, err := s.project.Next(ctx, personOf(ctx).ID, in.Fresh)
	if task == nil {
		return &nextReply{Status: http.StatusNoContent}, err
	}
	return &nextReply{http.StatusOK, s.taskJSON(task)}, err
}

// VerdictBody is what a person says of an image.
type VerdictBody struct {
	Answers    map[string]any `json:"answers,omitempty" doc:"By question: a class's name, a number, or each point as [x, y] or null. A null answer is \"can't tell\"."`
	Unnameable bool           `json:"unnameable,omitempty" doc:"Nobody could answer for this image."`
}

func (s *Server) parseVerdict(ctx context.Context, image question.ImageID, body VerdictBody) (question.Verdict, error) {
	return s.project.ParseVerdict(ctx, image, body.Answers, body.Unnameable)
}

type labelRequest struct {
	Lease string `json:"lease" maxLength:"200"`
	Key   string `json:"key,omitempty" maxLength:"100" doc:"Any text of yours. A request with a key that you have used before stores nothing, even after a later answer."`
	VerdictBody
	Next *bool `json:"next,omitempty" doc:"False to lease no further image."`
}

type labelReceipt struct {
	Action question.ActionID `json:"action" doc:"Names this label for an undo."`
	Next   *taskBody         `json:"next" doc:"Null if nothing is left to hand out."`
}

func (s *Server) submitLabel(ctx context.Context, in *struct{ Body labelRequest }) (*reply[labelReceipt], error) {
	person := personOf(ctx).ID
	lease, err := s.project.ParseLease(person, in.Body.Lease)
	if err != nil {
		return nil, err
	}
	verdict, err := s.parseVerdict(ctx, lease.Image, in.Body.VerdictBody)
	if err != nil {
		return nil, err
	}
	action, err := s.project.Store(ctx, project.Request{
		Person: person, Kind: question.ByLease, Key: clientKey(in.Body.Key), Lease: lease, Edits: []project.Edit{{Image: lease.Image, Verdict: verdict}},
	})
	if declined := in.Body.Next != nil && !*in.Body.Next; err != nil || declined {
		return respond(labelReceipt{Action: action}, err)
	}
	task, err := s.project.Next(ctx, person, false)
	return respond(labelReceipt{action, s.taskJSON(task)}, err)
}
