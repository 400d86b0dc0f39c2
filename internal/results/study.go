package results

import (
	"context"
	"slices"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/model"
	"labeler/internal/project"
	"labeler/internal/question"
)

const (
	predictionBlock = 2048
	// surveyedAtOnce bounds images × questions in memory.
	surveyedAtOnce = 2_000_000
)

// Study is a project at one moment, with the model that its exports use. It is not safe for concurrent use.
type Study struct {
	db     *db.DB
	ledger *ledger.Ledger
	images *catalog.Catalog
	model  *project.AuditedModel
	// ids lists the images on offer, in the order of the surveys.
	ids    []question.ImageID
	passes []*pass
	// Progress, if set, hears how many images have been predicted.
	Progress func(done, total int)
}

// pass is the surveys that come from one run of the model over the images. An interrupted one goes on where it was.
type pass struct {
	surveys []*Survey
	scope   model.Scope
	done    int
}

// NewStudy fits the model to the labels in l, which must not change afterwards. The project need not be running.
func NewStudy(ctx context.Context, d *db.DB, l *ledger.Ledger, images *catalog.Catalog) (*Study, error) {
	return newStudy(ctx, d, l, images, func() (*project.AuditedModel, error) { return project.FitAudited(ctx, d, l, images) })
}

func newStudy(ctx context.Context, d *db.DB, l *ledger.Ledger, images *catalog.Catalog, fit func() (*project.AuditedModel, error)) (_ *Study, err error) {
	// Another process may have labelled images that it was the first to read.
	if err := images.Refresh(ctx); err != nil {
		return nil, err
	}
	s := &Study{db: d, ledger: l, images: images, ids: make([]question.ImageID, 0, images.Count())}
	for image := range images.Items() {
		if !image.Missing {
			s.ids = append(s.ids, image.ID)
		}
	}
	s.model, err = fit()
	return s, err
}

// survey returns that of the first of some questions, and makes those of the next ones in the same pass.
// Unless spreads is set, a slider's may lack the standard deviations.
func (s *Study) survey(ctx context.Context, questions question.Questions, spreads bool) (*Survey, error) {
	spreads = spreads && questions[0].Traits().HasRange
	for _, p := range s.passes {
		at := slices.IndexFunc(p.surveys, func(survey *Survey) bool { return survey.question.ID == questions[0].ID })
		if at >= 0 && (p.scope.Spreads || !spreads) {
			return p.surveys[at], s.finish(ctx, p)
		}
	}
	room := max(1, surveyedAtOnce/max(1, len(s.ids)))
	questions = questions[:min(len(questions), room)]
	for _, p := range s.passes {
		room -= len(p.surveys)
	}
	if room < len(questions) {
		s.passes = nil
	}
	p := &pass{}
	var ids []question.QuestionID
	for i := range questions {
		p.surveys = append(p.surveys, NewSurvey(&questions[i], len(s.ids)))
		ids = append(ids, questions[i].ID)
	}
	p.scope = project.ScopeOf(s.ledger.Questions(), ids, spreads)
	s.passes = append(s.passes, p)
	return p.surveys[0], s.finish(ctx, p)
}

func (s *Study) finish(ctx context.Context, p *pass) error {
	if p.done == len(s.ids) {
		return nil
	}
	audits := make([]map[question.ImageID]question.Prediction, len(p.surveys))
	for i, survey := range p.surveys {
		audits[i] = s.model.Audits(survey.question.ID)
	}
	within := s.model.Within(p.scope)
	for ids := range slices.Chunk(s.ids[p.done:], predictionBlock) {
		if err := ctx.Err(); err != nil {
			return err
		}
		predictions := s.predict(within, ids)
		for _, id := range ids {
			image, _ := s.images.Image(id)
			for i, survey := range p.surveys {
				survey.Add(s.observe(survey.question, image, predictions[id], audits[i]))
			}
		}
		if p.done += len(ids); s.Progress != nil {
			s.Progress(p.done, len(s.ids))
		}
	}
	return nil
}

// predict answers for those of the images that people have not fully answered.
func (s *Study) predict(by *project.AuditedModel, ids []question.ImageID) map[question.ImageID]question.Prediction {
	questions := s.ledger.Questions()
	ids = slices.DeleteFunc(slices.Clone(ids), func(id question.ImageID) bool { return s.ledger.Consensus(id).Complete(questions) })
	predictions := make(map[question.ImageID]question.Prediction, len(ids))
	for i, prediction := range by.Predict(ids) {
		label := s.ledger.Consensus(ids[i])
		if !label.Empty() {
			// Someone who answered any question found the image nameable.
			prediction.Unnameable = false
			prediction.UnnameableChance = 0
		}
		predictions[ids[i]] = questions.Applicable(prediction, label.Answers)
	}
	return predictions
}

func (s *Study) observe(q *question.Question, image question.Image, prediction question.Prediction, audits map[question.ImageID]question.Prediction) Observation {
	label := s.ledger.Consensus(image.ID).Verdict
	o := Observation{
		Image: image.ID, Draw: image.Draw, Label: label, Prediction: prediction,
		Known:  !label.Lacks(q) || s.ledger.Questions().RulesOut(q, label.Answers),
		Unseen: !s.model.Knows(image.ID),
	}
	if leftOut, audited := audits[image.ID]; audited {
		o.Audit = true
		o.Prediction = leftOut
	}
	return o
}
