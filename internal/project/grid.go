package project

import (
	"context"
	"math/rand/v2"
	"slices"

	"labeler/internal/al"
	"labeler/internal/fields"
	"labeler/internal/question"
	"labeler/internal/queue"
)

// ScreenSize is the most images on a grid screen.
const ScreenSize = 48

// screenPatience is the longest wait for the model. It leaves time to make the screen.
const screenPatience = patience / 3

// Subject is what a screen is about: a question and, if the answer is one class, that class.
type Subject struct {
	Question question.QuestionID `json:"question"`
	Class    question.ClassID    `json:"class" doc:"0 for unnameable, and for tags."`
}

// Screen is a set of images to which the model gives one answer, each leased to one person.
type Screen struct {
	Subject
	// Verdict is that answer, or that they are unnameable.
	Verdict question.Verdict
	// Images come with the least certain first.
	Images []question.Image
	Leases []string
}

// NextScreen leases the screen that saves the most work. Where an audit is due, or no screen
// would save enough, it leases a single image instead; with nothing left it returns neither.
// Question 0 in want means the first that suits a grid, and class 0 any class. A class or a
// filter asks for a screen however unsure the model is. The filter does not bind single images.
func (p *Project) NextScreen(ctx context.Context, person question.PersonID, want Subject, among fields.Filter) (*Screen, *Task, error) {
	q, err := gridQuestion(p.Questions(), want)
	if err != nil {
		return nil, nil, err
	}
	if task := p.NextAudit(person); task != nil {
		return nil, task, nil
	}
	if q != nil {
		impatient, cancel := context.WithTimeout(ctx, screenPatience)
		defer cancel()
		p.awaitFreshModel(impatient)
		if screen := p.leaseScreen(person, q, q.Resolve(want.Class), among); screen != nil {
			return screen, nil, nil
		}
	}
	task, err := p.Next(ctx, person, false)
	return nil, task, err
}

// gridQuestion returns nil if no question suits a grid. A screen is a suggestion, so they must be allowed.
func gridQuestion(questions question.Questions, want Subject) (*question.Question, error) {
	for i := range questions {
		q := &questions[i]
		if !q.Traits().HasClasses || q.NoSuggestions || want.Question != 0 && want.Question != q.ID {
			continue
		}
		if want.Class != 0 && q.Resolve(want.Class) == 0 {
			return nil, question.Invalidf("class", "%s has no class %d", q.Name, want.Class)
		}
		return q, nil
	}
	if want.Question != 0 && questions.ByID(want.Question) == nil {
		return nil, question.Invalidf("question", "there is no question %d", want.Question)
	}
	return nil, nil
}

func (p *Project) leaseScreen(person question.PersonID, q *question.Question, only question.ClassID, among fields.Filter) *Screen {
	p.mu.Lock()
	p.queue.ThinReserve()
	untaught := only == 0 && among.PassesAll() && (discovering(p.ledger, q) || needsTeaching(p.ledger, q))
	p.mu.Unlock()
	if untaught {
		return nil
	}
	model, guesses := p.Model(), &p.gridGuesses
	guesses.Lock()
	defer guesses.Unlock()
	free, labelled := p.freeImages(q, guesses.tiles[q.ID], among)
	guesses.renew(model, q, free, min(maxTiles, max(leastRenewed, renewalWork/(labelled+1))))
	tiles := guesses.ranked(q)
	if only != 0 {
		tiles = slices.DeleteFunc(tiles, func(t tile) bool { return !t.answer.Has(only) })
	}
	group, _ := fullest(tiles, 0)
	least := 0.0
	if only == 0 && among.PassesAll() {
		var worthwhile bool
		if group, least, worthwhile = bestScreen(tiles, len(free)); !worthwhile {
			return nil
		}
	}
	// Only guesses of the present model go on the screen. A few spare ones replace those that change.
	shortlist := tilesOf(tiles, group, 0, ScreenSize+ScreenSize/3)
	if len(shortlist) == 0 {
		return nil
	}
	guesses.predict(model, q, imagesOf(slices.DeleteFunc(shortlist, func(t tile) bool { return t.turn == guesses.turn })))
	tiles = slices.DeleteFunc(guesses.ranked(q), func(t tile) bool { return t.turn != guesses.turn })
	return p.hold(person, q, tilesOf(tiles, group, least, ScreenSize))
}

// freeImages returns images that could go on a screen for a question: all that have a
// guess, and up to maxTiles others from all over the pool. It also counts the labelled images.
func (p *Project) freeImages(q *question.Question, guessed map[question.ImageID]tile, among fields.Filter) (ids []question.ImageID, labelled int) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	free := func(row int) bool {
		if !among.PassesAll() {
			if image, _ := p.Catalog.Image(p.features.Image(row)); !among.Passes(image) {
				return false
			}
		}
		if !p.queue.Selectable(row) {
			return false
		}
		consensus := p.ledger.Consensus(p.features.Image(row))
		return consensus.Lacks(q) && p.ledger.Questions().Applies(q, consensus.Answers)
	}
	for _, row := range al.Tour(p.queue.Len(), rand.Int()) {
		if len(ids) == maxTiles {
			break
		}
		if id := p.features.Image(row); free(row) && guessed[id].image == 0 {
			ids = append(ids, id)
		}
	}
	for id := range guessed {
		if row, ok := p.features.Row(id); ok && free(row) {
			ids = append(ids, id)
		}
	}
	return ids, p.ledger.Counts().Labelled
}

// hold leases those of one group's tiles that are still free, and returns nil if none is.
func (p *Project) hold(person question.PersonID, q *question.Question, tiles []tile) *Screen {
	p.mu.Lock()
	defer p.mu.Unlock()
	var rows []int
	for _, t := range tiles {
		if row, ok := p.features.Row(t.image); ok && p.queue.Selectable(row) {
			rows = append(rows, row)
		}
	}
	if rows = p.queue.Hold(rows, person, p.Now()); len(rows) == 0 {
		return nil
	}
	p.queue.CountScreen()
	screen := &Screen{Subject: Subject{q.ID, tiles[0].answer.Class}}
	if tiles[0].group == unnameableGroup {
		screen.Verdict.Unnameable = true
	} else {
		screen.Verdict.Answers = question.Answers{tiles[0].answer}
	}
	for _, row := range slices.Backward(rows) {
		image, _ := p.Catalog.Image(p.features.Image(row))
		screen.Images = append(screen.Images, image)
		screen.Leases = append(screen.Leases, p.sign(Lease{Image: image.ID, kind: queue.Screen}, person))
	}
	return screen
}
