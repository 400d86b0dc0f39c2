// Package web serves a running project: its pages, its API and the sign-in that guards both.
package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-chi/chi/v5"

	"labeler/internal/db"
	"labeler/internal/demo"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/report"
	"labeler/internal/results"
)

const (
	maxHeaderBytes = 64 << 10
	headerTimeout  = 10 * time.Second
	bodyTimeout    = time.Minute
	idleTimeout    = 2 * time.Minute
	// shutdownGrace is how long requests under way get to finish.
	shutdownGrace = 5 * time.Second
)

// Options describe a server. Addresses are a scheme and a host, with no path.
type Options struct {
	// Name is the project's, as pages show it.
	Name    string
	Version string
	// ListeningURL is the server's own address, and PublicURL that of a proxy or a name in front of it, if any.
	ListeningURL, PublicURL string
	// Demo is the simulated annotator, which only the demo has.
	Demo *demo.Annotator
}

// Server is the HTTP face of one project.
type Server struct {
	project  *project.Project
	progress *report.Tracker
	results  *results.Cache
	options  Options
	site     db.Site
	router   *chi.Mux
	apis     map[question.Role]huma.API
	stopping chan struct{}
}

// New returns a server for the project, and records its address for later invitations.
func New(ctx context.Context, project *project.Project, options Options) (*Server, error) {
	site, err := project.DB.RecordSite(ctx, options.ListeningURL, options.PublicURL)
	if err != nil {
		return nil, err
	}
	s := &Server{project: project, options: options, site: site, router: chi.NewRouter(), stopping: make(chan struct{})}
	if s.progress, err = report.Open(ctx, project); err != nil {
		return nil, err
	}
	s.results = results.NewCache(project)
	protection, err := s.crossOriginProtection()
	if err != nil {
		return nil, err
	}
	s.router.Use(setSecurityHeaders, protection.Handler)
	s.router.NotFound(s.require(annotator)(s.refuse(errNoSuchPage)).ServeHTTP)
	s.apis = s.newAPIs()
	s.addRoutes()
	return s, nil
}

// Serve answers requests until ctx ends, and then lets those under way finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler: s.router, MaxHeaderBytes: maxHeaderBytes, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout,
	}
	defer s.progress.Start(ctx)()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	close(s.stopping)
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
