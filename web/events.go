package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"labeler/internal/question"
)

const (
	// heartbeat keeps proxies from closing a quiet stream. It is also how soon a revoked person's stream ends.
	heartbeat = 5 * time.Second
	// A client that takes no data for this long is dropped.
	stalledAfter = 30 * time.Second
)

// eventRoute adds a stream of server-sent events under /api/v1. watch returns the values to
// send as JSON. Its context ends when the client goes or loses the role, or the server stops.
func eventRoute[T any](s *Server, role question.Role, path, summary string, watch func(context.Context) <-chan T) {
	route(s, role, "GET "+path, summary, func(ctx context.Context, _ *struct{}) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(response huma.Context) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			_, w := humachi.Unwrap(response)
			sendEvents(ctx, s, w, role, watch(ctx))
		}}, nil
	}, produces("text/event-stream"))
}

func sendEvents[T any](ctx context.Context, s *Server, w http.ResponseWriter, role question.Role, events <-chan T) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // nginx would hold events back.
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for message := "retry: 1000"; writeEvent(w, message) == nil; {
		select {
		case <-ctx.Done():
			return
		case <-s.stopping:
			return
		case <-ticker.C:
			if _, err := s.authorize(ctx, visitorOf(ctx).credential, role); err != nil {
				return
			}
			message = ":"
		case event, open := <-events:
			if !open {
				return
			}
			data, err := json.Marshal(event)
			if err != nil {
				data, _ = json.Marshal(problemOf(err))
				_ = writeEvent(w, "event: failure\ndata: "+string(data)) // The stream ends either way.
				return
			}
			message = "data: " + string(data)
		}
	}
}

func writeEvent(w http.ResponseWriter, message string) error {
	controller := http.NewResponseController(w)
	if err := controller.SetWriteDeadline(time.Now().Add(stalledAfter)); err != nil {
		return err
	}
	if _, err := fmt.Fprint(w, message, "\n\n"); err != nil {
		return err
	}
	return controller.Flush()
}

// produces describes an operation whose reply is not JSON.
func produces(contentType string) func(*huma.Operation) {
	return func(operation *huma.Operation) {
		operation.Responses = map[string]*huma.Response{
			"200": {Description: "OK", Content: map[string]*huma.MediaType{contentType: {}}},
		}
	}
}
