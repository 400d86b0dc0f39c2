package results

import (
	"context"
	"slices"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/project"
	"labeler/internal/question"
)

const (
	predictionBlock = 2048
	// surveyedAtOnce bounds images × questions in memory. One pass of the model answers every question.
	surveyedAtOnce = 2_000_000
)

// Study is a project at one moment, with the model that its exports use. It is not safe for concurrent use.
type Study struct {
	db     *db.DB
	ledger *ledger.Ledger
	images *catalog.Catalog
	model  *project.AuditedModel
	// ids lists the images on offer, in the order of the surveys.
	ids     []question.ImageID
	surveys map[question.QuestionID]*Survey
	// Progress, if set, hears how many images have been predicted.
	Progress func(done, total int)
}

// NewStudy fits the model to the labels in l, which must not change afterwards. The project need not be running.
func NewStudy(ctx context.Context, d *db.DB, l *ledger.Ledger, images *catalog.Catalog) (_ *Study, err error) {
	// Another process may have labelled images that it was the first to read.
	if err := images.Refresh(ctx); err != nil {
		return nil, err
	}
	s := &Study{db: d, ledger: l, images: images}
	for image := range images.Items() {
		if !image.Missing {
			s.ids = append(s.ids, image.ID)
		}
	}
	s.model, err = project.FitAudited(ctx, d, l, images)
	return s, err
}

// survey returns a question's survey, and makes those of the questions that follow it in the same pass.
func (s *Study) survey(ctx context.Context, q *question.Question, wanted question.Questions) (*Survey, error) {
	if survey := s.surveys[q.ID]; survey != nil {
		return survey, nil
	}
	wanted = wanted[slices.IndexFunc(wanted, func(other question.Question) bool { return other.ID == q.ID }):]
	wanted = wanted[:min(len(wanted), max(1, surveyedAtOnce/max(1, len(s.ids))))]
	s.surveys = nil
	surveys := map[question.QuestionID]*Survey{}
	audits := map[question.QuestionID]map[question.ImageID]question.Prediction{}
	for i := range wanted {
		surveys[wanted[i].ID] = NewSurvey(&wanted[i], len(s.ids))
		audits[wanted[i].ID] = s.model.Audits(wanted[i].ID)
	}
	done := 0
	for ids := range slices.Chunk(s.ids, predictionBlock) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		predictions := s.predict(ids)
		for _, id := range ids {
			image, _ := s.images.Image(id)
			for i := range wanted {
				surveys[wanted[i].ID].Add(s.observe(&wanted[i], image, predictions[id], audits[wanted[i].ID]))
			}
		}
		if done += len(ids); s.Progress != nil {
			s.Progress(done, len(s.ids))
		}
	}
	s.surveys = surveys
	return surveys[q.ID], nil
}

// predict answers for those of the images that people have not fully answered.
func (s *Study) predict(ids []question.ImageID) map[question.ImageID]question.Prediction {
	questions := s.ledger.Questions()
	ids = slices.DeleteFunc(slices.Clone(ids), func(id question.ImageID) bool { return s.ledger.Consensus(id).Complete(questions) })
	predictions := make(map[question.ImageID]question.Prediction, len(ids))
	for i, prediction := range s.model.Predict(ids) {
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
