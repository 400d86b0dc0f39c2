package project

import (
	"context"
	"maps"

	"labeler/internal/question"
)

// Questions returns the project's questions, which must not be changed in place.
func (p *Project) Questions() question.Questions {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.ledger.Questions()
}

// Settings returns the project's settings, which must not be changed in place.
func (p *Project) Settings() question.Settings {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.ledger.Settings()
}

// ChangeQuestions stores what change makes of the questions, unless the result
// is invalid, does not suit the strategy, or would alter the meaning of a label.
func (p *Project) ChangeQuestions(ctx context.Context, change func(*question.Questions) error) error {
	err := p.DB.ChangeQuestions(ctx, func(questions *question.Questions) error {
		if err := change(questions); err != nil {
			return err
		}
		return p.options.Learn.Check(*questions)
	})
	if err != nil {
		return err
	}
	return p.Refresh(ctx)
}

// ChangeSettings stores what change makes of the settings, if the result is valid.
func (p *Project) ChangeSettings(ctx context.Context, change func(*question.Settings) error) error {
	if err := p.DB.ChangeSettings(ctx, change); err != nil {
		return err
	}
	return p.Refresh(ctx)
}

// ParseVerdict reads answers in the API's form. A class that an open question
// lacks is added, but only if the rest of the verdict is fit to store for the image.
func (p *Project) ParseVerdict(ctx context.Context, id question.ImageID, answers map[string]any, unnameable bool) (verdict question.Verdict, err error) {
	image, err := p.image(id)
	if err != nil {
		return verdict, err
	}
	parse := func(questions question.Questions) (err error) {
		verdict.Unnameable = unnameable
		if verdict.Answers, err = questions.ParseAnswers(answers); err != nil {
			return err
		}
		return questions.Check(verdict, image)
	}
	questions := p.Questions()
	unknown := maps.Clone(answers)
	maps.DeleteFunc(unknown, func(name string, answer any) bool {
		q := questions.ByName(name)
		class, named := answer.(string)
		return q == nil || !q.Open || q.Kind != question.Classes || !named || q.ClassByName(class) != 0
	})
	if len(unknown) == 0 {
		err = parse(questions)
		return verdict, err
	}
	err = p.ChangeQuestions(ctx, func(questions *question.Questions) error {
		for name, class := range unknown {
			if q := questions.ByName(name); q != nil {
				if _, err := q.AddClass(class.(string)); err != nil {
					return err
				}
			}
		}
		return parse(*questions)
	})
	return verdict, err
}
