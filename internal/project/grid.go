package project

import (
	"context"

	"labeler/internal/fields"
	"labeler/internal/question"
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
		maker := screenMaker{leaseDesk: p.leaseDesk, guesses: &p.gridGuesses, model: p.Model(), person: person, question: q, among: among}
		if screen := maker.leaseScreen(q.Resolve(want.Class)); screen != nil {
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
