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
			err = tx.QueryRowContext(ctx,
				`SELECT EXISTS (SELECT 1 FROM labels, json_each(answers) WHERE value ->> 'question' = ?)`, id).Scan(&answered)
			return answered, err
		})
	})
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
