package project

import (
	"context"
	"errors"

	"labeler/internal/question"
)

// Questions returns the project's questions, which must not be changed in place.
func (s *state) Questions() question.Questions {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.ledger.Questions()
}

// Settings returns the project's settings, which must not be changed in place.
func (s *state) Settings() question.Settings {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.ledger.Settings()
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
	return errors.Join(p.Refresh(ctx), p.Catalog.RefreshVideos(ctx))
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
	unknown := map[string][]string{}
	for name, answer := range answers {
		if q := questions.ByName(name); q != nil && len(q.NewClasses(answer)) > 0 {
			unknown[name] = q.NewClasses(answer)
		}
	}
	if len(unknown) == 0 {
		err = parse(questions)
		return verdict, err
	}
	err = p.ChangeQuestions(ctx, func(questions *question.Questions) error {
		for name, classes := range unknown {
			q := questions.ByName(name)
			for i := 0; q != nil && i < len(classes); i++ {
				if _, err := q.AddClass(classes[i]); err != nil {
					return err
				}
			}
		}
		return parse(*questions)
	})
	return verdict, err
}
