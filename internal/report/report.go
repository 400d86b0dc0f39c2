package report

import (
	"cmp"
	"context"
	"reflect"
	"time"

	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// watchInterval is how often an open dashboard is checked for news.
const watchInterval = 200 * time.Millisecond

// Overview is the state of the whole project.
type Overview struct {
	Status          project.Status `json:"status"`
	Revision        int            `json:"revision" doc:"Changes whenever any question's detail does."`
	UnnameableRate  *stats.Band    `json:"unnameable_rate,omitempty" doc:"The share of the folder that is unnameable, going by the audits."`
	SecondsPerLabel float64        `json:"seconds_per_label,omitempty" doc:"One person's recent time for each label that teaches the model, audits included."`
	Fault           string         `json:"fault,omitempty" doc:"Why the curves have stopped moving, if they have."`
	Questions       []Summary      `json:"questions"`
}

// Summary is how good the model is at one question, and how that stands to the target.
type Summary struct {
	ID           question.QuestionID `json:"id"`
	Name         string              `json:"name"`
	Kind         question.Kind       `json:"kind"`
	Unit         string              `json:"unit,omitempty"`
	Metric       stats.Metric        `json:"metric" enum:"error_rate,rmse,median_distance"`
	Labels       int                 `json:"labels" doc:"How many labels the selecting model may learn from."`
	Source       question.Purpose    `json:"source" enum:"audit,test" doc:"The images that the error is measured on."`
	Measured     int                 `json:"measured" doc:"How many of them there are."`
	Needed       int                 `json:"needed" doc:"How many it takes for an error to be given."`
	Error        *stats.Band         `json:"error,omitempty" doc:"Over the batches, by their unlabelled images. Absent while one that matters has too few audits."`
	Batches      []BatchResult       `json:"batches,omitempty" doc:"Absent while there is only one."`
	Target       float64             `json:"target,omitempty"`
	Forecast     *stats.Forecast     `json:"forecast,omitempty"`
	Verification *Verification       `json:"verification,omitempty"`
}

// Detail is all that is known of one question.
type Detail struct {
	Summary
	Breakdown
	Acceptance *Acceptance `json:"acceptance,omitempty"`
	EmptyLoss  *EmptyLoss  `json:"empty_loss,omitempty" doc:"Only for a question with a class such as empty."`
}

// Overview returns the present counts and the latest measurements.
func (t *Tracker) Overview() Overview {
	t.measureOnce()
	t.mu.Lock()
	goals, measured := t.goals, t.measured
	overview := Overview{Revision: t.revision, UnnameableRate: measured.unnameableRate, SecondsPerLabel: measured.secondsPerLabel}
	for _, fault := range t.faults {
		overview.Fault = max(overview.Fault, fault.Error())
	}
	t.mu.Unlock()
	questions := t.project.Questions()
	overview.Status, overview.Questions = t.project.Status(), make([]Summary, len(questions))
	for i := range questions {
		overview.Questions[i] = summarise(&questions[i], measured.questions[questions[i].ID], goals)
	}
	return overview
}

// Question returns the latest measurements of one question.
func (t *Tracker) Question(id question.QuestionID) (Detail, error) {
	q, err := t.question(id)
	if err != nil {
		return Detail{}, err
	}
	t.measureOnce()
	t.mu.Lock()
	goals, m, rest := t.goals, t.measured.questions[id], t.rest
	t.mu.Unlock()
	detail := Detail{Summary: summarise(q, m, goals), Breakdown: m.Breakdown}
	if q.Traits().HasClasses {
		evidence := m.evidence(id, rest)
		detail.addAcceptance(m, evidence, cmp.Or(goals.Precision, defaultPrecision))
		if m.emptyLoss != nil {
			detail.EmptyLoss = m.emptyLoss.withDiscards(m.batches, evidence)
		}
	}
	return detail, nil
}

func summarise(q *question.Question, m measurement, g goals) Summary {
	s := Summary{
		ID: q.ID, Name: q.Name, Kind: q.Kind, Unit: q.Unit, Metric: metricOf(q), Labels: m.labels,
		Source: cmp.Or(m.source, question.Audit), Measured: m.measured, Needed: minMeasured, Error: m.error, Target: g.Targets[q.ID],
	}
	if s.Error != nil && s.Target > 0 {
		steps := make([]stats.Step, len(m.Curves[0].Points))
		for i, point := range m.Curves[0].Points {
			steps[i] = point.Step
		}
		s.Forecast = new(s.Metric.Extrapolate(steps, s.Target))
	}
	if m.unchecked && s.Target > 0 {
		s.Forecast = &stats.Forecast{Outlook: stats.Unchecked}
	}
	if len(m.batches) > 1 {
		s.Batches = m.batches
	}
	if run, ok := g.Verifications[q.ID]; ok {
		s.Verification = run.asMeasured(m.verification)
	}
	return s
}

// Watch sends the overview at once and whenever it changes, until ctx ends.
// It polls, so a reader that stalls holds up nothing but itself.
func (t *Tracker) Watch(ctx context.Context) <-chan Overview {
	overviews := make(chan Overview)
	go func() {
		for sent := (Overview{}); ctx.Err() == nil; pause(ctx, watchInterval) {
			if overview := t.Overview(); !reflect.DeepEqual(overview, sent) {
				select {
				case overviews <- overview:
					sent = overview
				case <-ctx.Done():
				}
			}
		}
	}()
	return overviews
}
