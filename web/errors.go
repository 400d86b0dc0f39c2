package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"labeler/internal/question"
	"labeler/templates"
)

// problem is the body of every failed API call.
type problem struct {
	Status  int    `json:"status" doc:"The HTTP status."`
	Message string `json:"message" doc:"What went wrong, in words fit to show."`
	Field   string `json:"field,omitempty" doc:"The part of the request at fault, if one is."`
}

func (p *problem) Error() string  { return p.Message }
func (p *problem) GetStatus() int { return p.Status }

var statusByCode = map[question.Code]int{
	question.Invalid:     http.StatusUnprocessableEntity,
	question.NotFound:    http.StatusNotFound,
	question.Conflict:    http.StatusConflict,
	question.Forbidden:   http.StatusForbidden,
	question.TooLarge:    http.StatusRequestEntityTooLarge,
	question.Unavailable: http.StatusServiceUnavailable,
	question.DiskFull:    http.StatusInsufficientStorage,
}

// problemOf is the one mapping from errors to HTTP. An error that was not written for users is only logged.
func problemOf(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if e, ok := errors.AsType[*question.Error](err); ok {
		return &problem{Status: cmp.Or(statusByCode[e.Code], http.StatusBadRequest), Message: err.Error(), Field: e.Field}
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &problem{Status: http.StatusRequestEntityTooLarge, Message: "the request is too large"}
	}
	if errors.Is(err, context.Canceled) {
		return &problem{Status: http.StatusServiceUnavailable, Message: "the request was cut short; try again"}
	}
	slog.Error("a request failed", "error", err)
	return &problem{Status: http.StatusInternalServerError, Message: "something went wrong on the server; its log says what"}
}

// huma's own refusals take the same form as ours. This variable is the hook that it offers.
func init() {
	huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
		for _, cause := range causes {
			if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
				return problemOfDetail(status, detail)
			}
		}
		return &problem{Status: status, Message: message}
	}
}

func problemOfDetail(status int, detail *huma.ErrorDetail) *problem {
	// A location is "query.fresh", "body.answers.age" or just "body".
	_, field, _ := strings.Cut(detail.Location, ".")
	message := detail.Message
	if body, whole := detail.Value.(string); whole && status == http.StatusBadRequest && field == "" {
		field, message = faultInJSON(body), "not valid JSON ("+message+")"
	}
	if missing, ok := strings.CutPrefix(message, "expected required property "); ok {
		field, message = strings.TrimPrefix(field+"."+strings.TrimSuffix(missing, " to be present"), "."), "it is required"
	}
	if field != "" {
		message = field + ": " + message
	}
	return &problem{Status: status, Message: message, Field: field}
}

// fail answers with an error: as JSON under the API, and as a page elsewhere.
func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	p := problemOf(err)
	if p.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	switch {
	case strings.HasPrefix(r.URL.Path, apiPrefix):
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(p.Status)
		_ = json.NewEncoder(w).Encode(p) // Only a client that has gone can fail this.
	case p.Status == http.StatusUnauthorized:
		render(w, r, p.Status, templates.SignIn(s.frame(r), errors.Is(err, errBadLink)))
	default:
		render(w, r, p.Status, templates.Failure(s.frame(r), p.Status, p.Message))
	}
}
