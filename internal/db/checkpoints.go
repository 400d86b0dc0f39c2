package db

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"

	"labeler/internal/question"
)

// Checkpoint is what the selecting model predicted for one question, at one time,
// for images that it had not learnt from.
type Checkpoint struct {
	Question question.QuestionID
	// Step is its place on the question's curve. It replaces any other at that step.
	Step int
	// Labels is how many labels the model had learnt from.
	Labels int
	// Fingerprint tells whether those labels, or the images, have changed since.
	Fingerprint int64
	// Images ascend, and Guesses holds equally many numbers for each.
	Images  []uint32
	Guesses []float32
}

// Checkpoints returns every checkpoint, in the order in which they were stored.
func (d *DB) Checkpoints(ctx context.Context) (checkpoints []Checkpoint, err error) {
	err = eachRow(ctx, d.readers, func(rows *sql.Rows) error {
		var c Checkpoint
		var images, guesses sql.RawBytes
		if err := rows.Scan(&c.Question, &c.Step, &c.Labels, &c.Fingerprint, &images, &guesses); err != nil {
			return err
		}
		c.Images, c.Guesses = make([]uint32, len(images)/4), make([]float32, len(guesses)/4)
		_, imagesErr := binary.Decode(images, binary.LittleEndian, c.Images)
		_, guessesErr := binary.Decode(guesses, binary.LittleEndian, c.Guesses)
		checkpoints = append(checkpoints, c)
		return errors.Join(imagesErr, guessesErr)
	}, `SELECT question_id, step, labels, fingerprint, images, guesses FROM checkpoints ORDER BY rowid`)
	return checkpoints, err
}

// StoreCheckpoint stores a checkpoint.
func (d *DB) StoreCheckpoint(ctx context.Context, c Checkpoint) error {
	images, imagesErr := binary.Append([]byte{}, binary.LittleEndian, c.Images)
	guesses, guessesErr := binary.Append([]byte{}, binary.LittleEndian, c.Guesses)
	if err := errors.Join(imagesErr, guessesErr); err != nil {
		return err
	}
	return d.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `
			INSERT OR REPLACE INTO checkpoints (question_id, step, labels, fingerprint, images, guesses)
			VALUES (?, ?, ?, ?, ?, ?)`, c.Question, c.Step, c.Labels, c.Fingerprint, images, guesses)
		return err
	})
}
