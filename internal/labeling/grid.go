package labeling

import (
	"context"
	"crypto/rand"
	mathrand "math/rand/v2"
	"slices"

	"labeler/internal/queue"
	"labeler/internal/schema"
)

const (
	// ScreenSize is the most images on a grid screen.
	ScreenSize = 48
	// screenCandidates bounds the images that are predicted for one screen.
	screenCandidates = 4096
)

// Subject is what a screen is about: a class of a question or, with class 0, unnameable images.
type Subject struct {
	Question schema.QuestionID `json:"question"`
	Class    schema.ClassID    `json:"class" doc:"0 for unnameable."`
}

// Screen is a set of images that the model puts in one class, each leased to one person.
type Screen struct {
	Subject
	// Images come with the least certain first.
	Images []schema.Image
	Leases []string
}

// NextScreen leases the screen that saves the most work. Where an audit is due, or no screen
// would save enough, it leases a single image instead; with nothing left it returns neither.
// Question 0 in want means the first that suits a grid, and class 0 any class.
func (p *Project) NextScreen(ctx context.Context, person schema.PersonID, want Subject) (*Screen, *Task, error) {
	q, err := gridQuestion(p.Questions(), want)
	if err != nil {
		return nil, nil, err
	}
	if task := p.NextAudit(person); task != nil {
		return nil, task, nil
	}
	if q != nil {
		impatient, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		p.awaitRound(impatient, 0)
		if screen := p.leaseScreen(person, q, q.Resolve(want.Class)); screen != nil {
			return screen, nil, nil
		}
	}
	task, err := p.Next(ctx, person, false)
	return nil, task, err
}

// gridQuestion returns nil if no question suits a grid. A screen is a suggestion, so they must be allowed.
func gridQuestion(questions schema.Questions, want Subject) (*schema.Question, error) {
	for i := range questions {
		q := &questions[i]
		if q.Kind != schema.Classes || q.NoSuggestions || want.Question != 0 && want.Question != q.ID {
			continue
		}
		if want.Class != 0 && q.Resolve(want.Class) == 0 {
			return nil, schema.Invalidf("class", "%s has no class %d", q.Name, want.Class)
		}
		return q, nil
	}
	if want.Question != 0 && questions.ByID(want.Question) == nil {
		return nil, schema.Invalidf("question", "there is no question %d", want.Question)
	}
	return nil, nil
}

func (p *Project) leaseScreen(person schema.PersonID, q *schema.Question, only schema.ClassID) *Screen {
	p.mu.Lock()
	p.queue.ThinReserve()
	untaught := only == 0 && (discovering(p.ledger, q) || needsTeaching(p.ledger, q))
	p.mu.Unlock()
	if untaught {
		return nil
	}
	candidates := p.candidatesFor(q.ID)
	groups := groupByClass(q, candidates, p.Model().Predict(candidates))
	if only != 0 {
		return p.hold(person, Subject{q.ID, only}, groups[only])
	}
	// Another annotator may have taken the best screen meanwhile.
	for _, class := range rankScreens(groups, len(candidates)) {
		if screen := p.hold(person, Subject{q.ID, class}, confident(groups[class])); screen != nil {
			return screen
		}
	}
	return nil
}

// candidatesFor returns the free images that lack an answer to a question, or a random sample of them.
func (p *Project) candidatesFor(q schema.QuestionID) []schema.ImageID {
	var ids []schema.ImageID
	p.mu.RLock()
	for row := range p.queue.Len() {
		if p.queue.Selectable(row) && !p.ledger.Consensus(p.features.Image(row)).Covers(q) {
			ids = append(ids, p.features.Image(row))
		}
	}
	p.mu.RUnlock()
	if len(ids) <= screenCandidates {
		return ids
	}
	for i := range screenCandidates {
		j := i + mathrand.IntN(len(ids)-i)
		ids[i], ids[j] = ids[j], ids[i]
	}
	return ids[:screenCandidates]
}

// hold leases the first tiles that are still free, and returns nil if none is.
func (p *Project) hold(person schema.PersonID, subject Subject, tiles []tile) *Screen {
	p.mu.Lock()
	defer p.mu.Unlock()
	var rows []int
	for _, t := range tiles {
		if row, ok := p.features.Row(t.image); ok && p.queue.Selectable(row) && len(rows) < ScreenSize {
			rows = append(rows, row)
		}
	}
	if rows = p.queue.Hold(rows, person, p.Now()); len(rows) == 0 {
		return nil
	}
	p.queue.CountScreen()
	screen := &Screen{Subject: subject}
	for _, row := range slices.Backward(rows) {
		image, _ := p.Catalog.Image(p.features.Image(row))
		screen.Images = append(screen.Images, image)
		screen.Leases = append(screen.Leases, p.sign(Lease{Image: image.ID, kind: queue.Screen, nonce: rand.Text()[:16]}, person))
	}
	return screen
}
