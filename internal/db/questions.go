package db

import (
	"context"
	"database/sql"

	"labeler/internal/question"
)

const (
	questionsDocument = "questions"
	settingsDocument  = "settings"
)

// Questions returns the project's questions.
func (d *DB) Questions(ctx context.Context) (question.Questions, error) {
	return Document[question.Questions](ctx, d, questionsDocument)
}

// ChangeQuestions stores what change makes of the questions, unless the result
// is invalid or would alter the meaning of a stored label.
func (d *DB) ChangeQuestions(ctx context.Context, change func(*question.Questions) error) error {
	return d.write(ctx, func(tx *sql.Tx) error { return changeQuestions(ctx, tx, change) })
}

func changeQuestions(ctx context.Context, tx *sql.Tx, change func(*question.Questions) error) error {
	_, err := changeDocument(ctx, tx, questionsDocument, func(questions *question.Questions) error {
		before := questions.Clone()
		if err := change(questions); err != nil {
			return err
		}
		if err := questions.Validate(); err != nil {
			return err
		}
		return questions.CheckKeeps(before, func(id question.QuestionID) (answered bool, err error) {
			// An undone label can be redone, and so counts, unless its import took its questions away with it.
			err = tx.QueryRowContext(ctx, `
				SELECT EXISTS (SELECT 1 FROM labels, json_each(answers) WHERE value ->> 'question' = ? AND action_id NOT IN (
					SELECT undoes FROM actions WHERE undoes IS NOT NULL AND questions IS NOT NULL GROUP BY undoes HAVING COUNT(*) % 2
				))`, id).Scan(&answered)
			return answered, err
		})
	})
	return err
}

// QuestionChange is what an import, or its undo, makes of the questions.
type QuestionChange struct {
	Before question.Questions `json:"before"`
	After  question.Questions `json:"after"`
}

func (c QuestionChange) apply(questions *question.Questions) error {
	// Classes are known by id, so ones that were added meanwhile would change the meaning of the labels.
	if !questions.Equal(c.Before) {
		return question.Errorf(question.Conflict, "the questions were changed meanwhile, so nothing was stored; run it again")
	}
	*questions = c.After
	return nil
}

// replaceQuestions may take away what labels refer to: its caller has checked that those are undone.
func replaceQuestions(ctx context.Context, tx *sql.Tx, change QuestionChange) error {
	_, err := changeDocument(ctx, tx, questionsDocument, change.apply)
	return err
}

// ChangeSettings stores what change makes of the settings, if the result is valid.
func (d *DB) ChangeSettings(ctx context.Context, change func(*question.Settings) error) error {
	_, err := ChangeDocument(ctx, d, settingsDocument, func(settings *question.Settings) error {
		if err := change(settings); err != nil {
			return err
		}
		return settings.Validate()
	})
	return err
}
