package web

import (
	"bytes"
	"context"
	"fmt"

	"labeler/internal/question"
	"labeler/internal/report"
	"labeler/templates"
)

func (s *Server) dashboardRoutes() {
	s.page(admin, "/dashboard", templates.Dashboard)
	route(s, admin, "GET /progress", "Get each question's error and stop advice", s.getProgress)
	eventRoute(s, admin, "/progress/events", "Follow /progress as server-sent events", s.progress.Watch)
	route(s, admin, "PUT /progress/precision", "Choose the precision at which acceptance is shown", s.setPrecision)
	route(s, admin, "GET /progress/questions/{id}", "Get a question's curves and where its error comes from", s.getDetail)
	route(s, admin, "GET /progress/questions/{id}/curve.csv", "Download a question's error curves", s.getCurveCSV, produces("text/csv"))
	route(s, admin, "PUT /progress/questions/{id}/target", "Set a question's target error", s.setTarget)
	route(s, admin, "POST /progress/questions/{id}/verification", "Freeze the model, and serve only audits until there is a verdict", s.verify)
	route(s, admin, "DELETE /progress/questions/{id}/verification", "Stop verifying", s.stopVerifying)
	route(s, admin, "POST /progress/questions/{id}/classes/{class}/find-more", "Have likely images of a class asked next", s.findMore)
}

// QuestionPath names a question in a URL.
type QuestionPath struct {
	Question question.QuestionID `path:"id"`
}

type progressQuery struct {
	Wait bool `query:"wait" doc:"Reply once the folder has been read, and the model and its figures reflect every label so far. Landmarks may still lag."`
}

func (s *Server) getProgress(ctx context.Context, in *progressQuery) (*reply[report.Overview], error) {
	if in.Wait {
		if err := s.progress.CatchUp(ctx); err != nil {
			return nil, err
		}
	}
	return respond(s.progress.Overview(), nil)
}

func (s *Server) getDetail(_ context.Context, in *QuestionPath) (*reply[report.Detail], error) {
	return respond(s.progress.Question(in.Question))
}

// attachment is a small download that is made whole before it is sent.
type attachment struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func (s *Server) getCurveCSV(_ context.Context, in *QuestionPath) (*attachment, error) {
	detail, err := s.progress.Question(in.Question)
	table := bytes.NewBufferString("measured_on,labels," + string(detail.Metric) + ",low,high,images\n")
	for _, curve := range detail.Curves {
		for _, p := range curve.Points {
			fmt.Fprintf(table, "%s,%d,%.6g,%.6g,%.6g,%d\n", curve.Source, p.Labels, p.Value, p.Low, p.High, p.Images)
		}
	}
	return &attachment{"text/csv; charset=utf-8", `attachment; filename="error-curve.csv"`, table.Bytes()}, err
}

type targetRequest struct {
	Target float64 `json:"target" doc:"An error rate below 1, an RMSE, or a median distance in pixels. 0 clears the target."`
}

func (s *Server) setTarget(ctx context.Context, in *struct {
	QuestionPath
	Body targetRequest
}) (*struct{}, error) {
	return nil, s.progress.SetTarget(ctx, in.Question, in.Body.Target)
}

type precisionRequest struct {
	Precision float64 `json:"precision" doc:"From 0.5 to 0.999."`
}

func (s *Server) setPrecision(ctx context.Context, in *struct{ Body precisionRequest }) (*struct{}, error) {
	return nil, s.progress.SetPrecision(ctx, in.Body.Precision)
}

func (s *Server) verify(ctx context.Context, in *QuestionPath) (*struct{}, error) {
	return nil, s.progress.Verify(ctx, in.Question)
}

func (s *Server) stopVerifying(ctx context.Context, in *QuestionPath) (*struct{}, error) {
	return nil, s.progress.StopVerifying(ctx, in.Question)
}

type searchReceipt struct {
	Queued  int  `json:"queued"`
	Pending bool `json:"pending,omitempty" doc:"The search goes on, and will queue what it finds."`
}

func (s *Server) findMore(_ context.Context, in *struct {
	QuestionPath
	Class question.ClassID `path:"class"`
}) (*reply[searchReceipt], error) {
	queued, pending, err := s.progress.FindMore(in.Question, in.Class)
	return respond(searchReceipt{queued, pending}, err)
}
