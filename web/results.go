package web

import (
	"bytes"
	"context"
	"io"
	"mime"
	"time"

	"labeler/internal/question"
	"labeler/internal/report"
	"labeler/internal/results"
	"labeler/templates"
)

func (s *Server) resultRoutes() {
	s.page(admin, "/results", templates.Results)
	route(s, admin, "GET /results", "Estimate counts and means, with 95% intervals", s.getResults)
	route(s, admin, "GET /results/table.csv", "Download the results", s.getResultsCSV, produces("text/csv"))
	route(s, admin, "GET /results/chart.svg", "Draw one question's results", s.getResultsChart, produces("image/svg+xml"))
	route(s, admin, "GET /results/report.html", "Download a report with the results, the errors and a draft of the methods", s.getReport, produces("text/html"))
	route(s, admin, "GET /results/difference", "Estimate the difference between two groups", s.getDifference)
	route(s, admin, "GET /results/narrowing", "Say how many more audits would narrow an estimate to a width", s.planNarrowing)
	route(s, admin, "POST /results/narrowing", "Have those audits asked before anything else", s.startNarrowing)
	route(s, admin, "DELETE /results/narrowing", "Stop asking them", s.stopNarrowing)
	route(s, admin, "GET /people/raters", "Compare each person's answers with the others' and the model's", s.getRaters)
}

type resultsBody struct {
	results.Table
	ExtraAudits int `json:"extra_audits" doc:"How many audits that narrow an estimate have yet to be answered."`
}

func (s *Server) getResults(ctx context.Context, in *results.Query) (*reply[resultsBody], error) {
	return results.Use(ctx, s.results, func(study *results.Study) (*reply[resultsBody], error) {
		table, err := study.Table(ctx, *in)
		if err != nil {
			return nil, err
		}
		return respond(resultsBody{*table, s.project.ExtraAudits()}, nil)
	})
}

// resultsFile has a study write a download, which is sent only once it is whole.
func (s *Server) resultsFile(ctx context.Context, name, contentType string, write func(*results.Study, io.Writer) error) (*attachment, error) {
	return results.Use(ctx, s.results, func(study *results.Study) (*attachment, error) {
		var body bytes.Buffer
		err := write(study, &body)
		return &attachment{contentType, mime.FormatMediaType("attachment", map[string]string{"filename": name}), body.Bytes()}, err
	})
}

func (s *Server) getResultsCSV(ctx context.Context, in *results.Query) (*attachment, error) {
	return s.resultsFile(ctx, "results.csv", "text/csv; charset=utf-8", func(study *results.Study, w io.Writer) error {
		table, err := study.Table(ctx, *in)
		if err != nil {
			return err
		}
		return table.WriteCSV(w)
	})
}

func (s *Server) getResultsChart(ctx context.Context, in *struct {
	results.Query
	results.ChartOptions
}) (*attachment, error) {
	return s.resultsFile(ctx, "results.svg", "image/svg+xml", func(study *results.Study, w io.Writer) error {
		table, err := study.TableOfOne(ctx, in.Query)
		if err != nil {
			return err
		}
		bars, err := table.Chart(in.ChartOptions)
		if err != nil {
			return err
		}
		svg, err := bars.SVG()
		if err == nil {
			_, err = io.WriteString(w, string(svg))
		}
		return err
	})
}

func (s *Server) getReport(ctx context.Context, in *results.Query) (*attachment, error) {
	return s.resultsFile(ctx, "report.html", "text/html; charset=utf-8", func(study *results.Study, w io.Writer) error {
		return study.WriteReport(ctx, w, *in, results.About{Project: s.options.Name, Version: s.options.Version, Now: time.Now()})
	})
}

func (s *Server) getDifference(ctx context.Context, in *struct {
	results.Query
	results.Pick
	Minus []string `query:"minus,explode" doc:"The group to subtract, named as group is."`
}) (*reply[results.Difference], error) {
	return results.Use(ctx, s.results, func(study *results.Study) (*reply[results.Difference], error) {
		table, err := study.TableOfOne(ctx, in.Query)
		if err != nil {
			return nil, err
		}
		return respond(table.Difference(in.Pick, in.Minus))
	})
}

type narrowingQuery struct {
	results.Query
	results.Pick
	Width float64 `query:"width" required:"true" doc:"From the interval's low end to its high end, in the units of the count or the mean."`
}

func (s *Server) planNarrowing(ctx context.Context, in *narrowingQuery) (*reply[results.Plan], error) {
	return results.Use(ctx, s.results, func(study *results.Study) (*reply[results.Plan], error) {
		return respond(study.Narrow(ctx, in.Query, in.Pick, in.Width))
	})
}

func (s *Server) startNarrowing(ctx context.Context, in *narrowingQuery) (*reply[results.Plan], error) {
	plan, err := s.planNarrowing(ctx, in)
	if err != nil {
		return nil, err
	}
	if plan.Body.Audits == 0 {
		return nil, question.Errorf(question.Conflict, "no audit is needed, or none is left to ask")
	}
	return plan, s.project.AskRound(ctx, plan.Body.Round)
}

func (s *Server) stopNarrowing(ctx context.Context, _ *struct{}) (*struct{}, error) {
	return nil, s.project.StopRound(ctx)
}

type raterList struct {
	Raters []report.Rater `json:"raters" nullable:"false"`
}

func (s *Server) getRaters(context.Context, *struct{}) (*reply[raterList], error) {
	return respond(raterList{s.progress.Raters()}, nil)
}
