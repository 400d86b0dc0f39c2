package project

import (
	"cmp"
	"context"
	"math"
	"slices"

	"labeler/internal/catalog"
	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/model"
	"labeler/internal/question"
	"labeler/internal/queue"
	"labeler/internal/sampling"
	"labeler/internal/stats"
)

// AuditedModel is the model that exports use, with what the audits say of it. Its predictions are
// calibrated batch by batch. It has learnt the audits, so each is predicted with its own label left out.
type AuditedModel struct {
	*Model
	Design       sampling.Design
	ledger       *ledger.Ledger
	images       *catalog.Catalog
	calibrations Calibrations
	// audits holds, by question, the uncalibrated predictions for the audits, in order of draw.
	audits map[question.QuestionID][]LeftOut
}

// FitAudited is FitAll and Audit for a project that need not be running.
func FitAudited(ctx context.Context, d *db.DB, l *ledger.Ledger, images *catalog.Catalog) (*AuditedModel, error) {
	drawn, err := LoadSampling(ctx, d, l, images)
	if err != nil {
		return nil, err
	}
	model, err := FitAll(ctx, l, images)
	if err != nil {
		return nil, err
	}
	return model.Audit(l, drawn, images), nil
}

// FitAudited is the function FitAudited for a running project, whose work on the images it reuses.
func (p *Project) FitAudited(ctx context.Context, l *ledger.Ledger) (*AuditedModel, error) {
	drawn, err := LoadSampling(ctx, p.DB, l, p.Catalog)
	if err != nil {
		return nil, err
	}
	model, err := p.FitAll(ctx, l)
	if err != nil {
		return nil, err
	}
	return model.Audit(l, drawn, p.Catalog), nil
}

// Audit checks a model from FitAll against the audits in l, which must not change afterwards.
func (m *Model) Audit(l *ledger.Ledger, drawn Sampling, images *catalog.Catalog) *AuditedModel {
	var ids []question.ImageID
	draws := map[question.ImageID]float64{}
	for id, consensus := range l.Labelled() {
		if consensus.Purpose == question.Audit {
			image, _ := images.Image(id)
			draws[id] = image.Draw
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b question.ImageID) int { return cmp.Compare(draws[a], draws[b]) })
	a := &AuditedModel{
		Model: m, Design: drawn.Design(ids, images, l.Consensus), ledger: l, images: images,
		calibrations: Calibrations{Batches: drawn.Batches, ByQuestion: map[question.QuestionID][]stats.Calibration{}},
		audits:       map[question.QuestionID][]LeftOut{},
	}
	for _, q := range l.Questions() {
		if !q.Traits().HasPoints {
			a.audits[q.ID] = m.leaveOut(&q, ids, l)
		}
	}
	a.applyConditions()
	for _, q := range l.Questions() {
		for _, audits := range a.uniformAudits(q.ID) {
			a.calibrations.ByQuestion[q.ID] = append(a.calibrations.ByQuestion[q.ID], a.calibrate(&q, audits))
		}
	}
	return a
}

// leaveOut predicts each of the images that need no further answer to a question, without its own label.
func (m *Model) leaveOut(q *question.Question, ids []question.ImageID, l *ledger.Ledger) []LeftOut {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id question.ImageID) bool {
		label := l.Consensus(id)
		return !m.Knows(id) || label.Lacks(q) && !l.Questions().RulesOut(q, label.Answers)
	})
	if len(ids) == 0 {
		return nil
	}
	entries := make([]LeftOut, len(ids))
	positions := make(map[question.ImageID]int, len(ids))
	for i, prediction := range m.Predict(ids) {
		entries[i].Image = ids[i]
		entries[i].Prediction = prediction
		positions[ids[i]] = i
	}
	for _, entry := range m.LeaveOneOut(q.ID) {
		if i, wanted := positions[entry.Image]; wanted {
			entries[i] = entry
		}
	}
	return entries
}

// applyConditions drops the guesses at questions that the model's other guesses rule out, as for an unlabelled image.
func (a *AuditedModel) applyConditions() {
	guessed := map[question.ImageID]question.Answers{}
	for q, audits := range a.audits {
		for _, audit := range audits {
			if guess, ok := audit.For(q); ok {
				guessed[audit.Image] = append(guessed[audit.Image], guess.Answer)
			}
		}
	}
	questions := a.ledger.Questions()
	for q, audits := range a.audits {
		for i := range audits {
			if questions.RulesOut(questions.ByID(q), guessed[audits[i].Image]) {
				audits[i].Guesses = nil
			}
		}
	}
}

// uniformAudits returns, by batch, the audits that are a plain random sample of it.
func (a *AuditedModel) uniformAudits(q question.QuestionID) [][]LeftOut {
	byBatch := make([][]LeftOut, a.Design.Batches.Len())
	for _, audit := range a.audits[q] {
		if index := a.Design.Batches.Of(audit.Image); a.Design.Uniform(audit.Image) {
			byBatch[index] = append(byBatch[index], audit)
		}
	}
	return byBatch
}

func (a *AuditedModel) calibrate(q *question.Question, audits []LeftOut) stats.Calibration {
	if q.Traits().HasClasses {
		return stats.CalibrateConfidence(a.trials(q, audits, true))
	}
	var misses []float64
	for _, audit := range audits {
		guess, guessed := audit.For(q.ID)
		answer, answered := a.ledger.Consensus(audit.Image).Answers.For(q.ID)
		if guessed && answered && guess.SD > 0 {
			for _, miss := range q.Misses(nil, guess.Answer, answer) {
				misses = append(misses, miss/guess.SD)
			}
		}
	}
	return stats.CalibrateSpread(misses)
}

// trials scores the guesses that an export would give. A confidence is that of an image which has
// an answer, so it is calibrated on those only. For a promise, a guess at any other is wrong.
func (a *AuditedModel) trials(q *question.Question, audits []LeftOut, answeredOnly bool) (trials []stats.Trial[question.ClassID]) {
	for _, audit := range audits {
		guess, guessed := audit.For(q.ID)
		answer, answered := a.ledger.Consensus(audit.Image).Answers.For(q.ID)
		answered = answered && !answer.CantTell
		if guessed && !audit.Unnameable && (answered || !answeredOnly) {
			trials = append(trials, stats.Trial[question.ClassID]{Guess: classGuess(guess), Right: answered && q.Right(guess.Answer, answer)})
		}
	}
	return trials
}

// Predict is Model.Predict, calibrated.
func (a *AuditedModel) Predict(ids []question.ImageID) []question.Prediction {
	predictions := a.Model.Predict(ids)
	for i, id := range ids {
		a.calibrations.Apply(a.ledger.Questions(), id, &predictions[i])
	}
	return predictions
}

// Within is Model.Within, calibrated.
func (a *AuditedModel) Within(scope model.Scope) *AuditedModel {
	within := *a
	within.Model = a.Model.Within(scope)
	return &within
}

// Audits returns the calibrated prediction for each audit of a question, made without its label.
func (a *AuditedModel) Audits(q question.QuestionID) map[question.ImageID]question.Prediction {
	predictions := map[question.ImageID]question.Prediction{}
	for _, audit := range a.audits[q] {
		a.calibrations.Apply(a.ledger.Questions(), audit.Image, &audit.Prediction)
		predictions[audit.Image] = audit.Prediction
	}
	return predictions
}

// Overall returns a question's calibration and evidence for images outside the project. They come from
// the batches that have been checked, each in proportion to its size. The confidences in it are calibrated.
func (a *AuditedModel) Overall(id question.QuestionID) (stats.Calibration, stats.Evidence[question.ClassID]) {
	q := a.ledger.Questions().ByID(id)
	byBatch := a.uniformAudits(id)
	rate := 1.0
	for index, audits := range byBatch {
		if len(audits) >= queue.MinAudits || len(byBatch) == 1 {
			rate = min(rate, float64(len(audits))/float64(max(1, a.Design.Batches.Size(index))))
		}
	}
	var pooled []LeftOut
	for index, audits := range byBatch {
		if len(audits) >= queue.MinAudits || len(byBatch) == 1 {
			pooled = append(pooled, audits[:min(len(audits), int(math.Round(rate*float64(a.Design.Batches.Size(index)))))]...)
		}
	}
	calibration := a.calibrate(q, pooled)
	var evidence stats.Evidence[question.ClassID]
	if q.Traits().HasClasses {
		evidence.Trials = a.trials(q, pooled, false)
		for _, rest := range a.sampleRest() {
			evidence.Rest = append(evidence.Rest, rest.Guesses(id)...)
		}
	}
	return calibration, evidence.Calibrated(calibration)
}
