package web

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"labeler/internal/cores"
	"labeler/internal/exchange"
	"labeler/internal/labelfile"
	"labeler/internal/question"
	"labeler/templates"
)

type exportQuery struct {
	Format      string  `query:"format" default:"csv" doc:"One of those that GET /export/formats lists."`
	Question    string  `query:"question" doc:"Export only this question."`
	Predictions bool    `query:"predictions" doc:"Add the model's answers where people gave none."`
	Precision   float64 `query:"precision" doc:"With predictions, keep only the classes that the audits show to be right this often, such as 0.95."`
	Partial     bool    `query:"partial" doc:"With predictions, go ahead though images are still being embedded."`
	Split       string  `query:"split" maxLength:"40" doc:"The shares of train, validation and test, such as 80/10/10. Near-duplicates stay on one side."`
	SplitBy     string  `query:"split_by" doc:"What else stays on one side: event (the default), a field's name, or image."`
	SplitSeed   uint64  `query:"split_seed"`
	Ticket      string  `query:"ticket" maxLength:"64" doc:"Any name for this download, by which to ask how it has ended."`
}

type exportPreview struct {
	Files  int      `json:"files" doc:"How many files the export speaks of."`
	AtMost bool     `json:"at_most,omitempty" doc:"Those that the model gives no answer for will be left out."`
	Split  string   `json:"split,omitempty" doc:"What each part would hold."`
	Notes  []string `json:"notes"`
}

func (s *Server) exportRoutes() {
	s.page(admin, "/export", templates.Export)
	downloads := &downloadLog{outcomes: map[string]downloadOutcome{}}
	route(s, admin, "GET /export", "Download the labels", func(ctx context.Context, in *exportQuery) (*huma.StreamResponse, error) {
		return s.download(ctx, in, downloads.start(in.Ticket))
	}, produces("application/octet-stream"))
	route(s, admin, "GET /export/downloads/{ticket}", "Say how a download has ended", func(_ context.Context, in *struct {
		Ticket string `path:"ticket"`
	}) (*reply[downloadOutcome], error) {
		return respond(downloads.outcome(in.Ticket), nil)
	})
	route(s, admin, "GET /export/preview", "Check an export, and say what it would leave out", s.previewExport)
	route(s, admin, "GET /export/formats", "List the formats", func(context.Context, *struct{}) (*reply[[]labelfile.Format], error) {
		return respond(labelfile.Formats(), nil)
	})
}

func (s *Server) newExport(ctx context.Context, in *exportQuery) (*exchange.Export, error) {
	format, err := labelfile.FormatFor(in.Format, "")
	if err != nil {
		return nil, err
	}
	if p := s.project.Catalog.Progress(); in.Predictions && !in.Partial && p.Busy && p.Embedded < p.Images {
		return nil, &question.Error{Code: question.Conflict, Field: "partial", Message: "some images are still being embedded and have no prediction yet; wait, or export without them"}
	}
	labels, err := s.project.CopyLedger(ctx)
	if err != nil {
		return nil, err
	}
	return exchange.NewExport(ctx, s.project.DB, s.project.Catalog, exchange.ExportOptions{
		Format: format, Question: in.Question, Predictions: in.Predictions, Precision: in.Precision,
		Split: exchange.SplitOptions{Shares: in.Split, By: in.SplitBy, Seed: in.SplitSeed}, Duplicates: s.progress.Likeness.Duplicates,
		Ledger: labels,
	})
}

func (s *Server) previewExport(ctx context.Context, in *exportQuery) (_ *reply[exportPreview], err error) {
	var export *exchange.Export
	// A plain preview visits only the labelled images.
	visited := s.project.Status().Labelled
	if in.Predictions || in.Split != "" {
		visited = s.project.Catalog.Count()
	}
	cores.RunOver(visited, func() { export, err = s.newExport(ctx, in) })
	if err != nil {
		return nil, err
	}
	files, exact := export.Files()
	return respond(exportPreview{files, !exact, export.Summary, export.Notes}, nil)
}

func (s *Server) download(ctx context.Context, in *exportQuery, ended func(error)) (_ *huma.StreamResponse, err error) {
	var export *exchange.Export
	images := s.project.Catalog.Count()
	cores.RunOver(images, func() { export, err = s.prepareDownload(ctx, in) })
	if err != nil {
		ended(err)
		return nil, err
	}
	return &huma.StreamResponse{Body: func(stream huma.Context) {
		cores.RunOver(images, func() { ended(s.sendFile(stream, export.Format.FileName, export.Format.ContentType, export.Write)) })
	}}, nil
}

func (s *Server) prepareDownload(ctx context.Context, in *exportQuery) (*exchange.Export, error) {
	if err := s.checkFolder(ctx); err != nil {
		return nil, err
	}
	export, err := s.newExport(ctx, in)
	if err == nil && in.Predictions {
		err = export.Fit(s.project.Catalog)
	}
	return export, err
}
