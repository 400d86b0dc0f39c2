package db

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
)

// Document returns the JSON document stored under name, or the zero T if there is none.
func Document[T any](ctx context.Context, d *DB, name string) (T, error) {
	return readDocument[T](ctx, d.readers, name)
}

// ChangeDocument reads, changes and stores a document in one transaction, and returns the result.
func ChangeDocument[T any](ctx context.Context, d *DB, name string, change func(*T) error) (document T, err error) {
	err = d.write(ctx, func(tx *sql.Tx) error {
		document, err = changeDocument(ctx, tx, name, change)
		return err
	})
	return document, err
}

func readDocument[T any](ctx context.Context, from querier, name string) (document T, err error) {
	var body []byte
	err = from.QueryRowContext(ctx, `SELECT body FROM documents WHERE name = ?`, name).Scan(&body)
	if errors.Is(err, sql.ErrNoRows) {
		return document, nil
	}
	if err == nil {
		err = json.Unmarshal(body, &document)
	}
	return document, err
}

func changeDocument[T any](ctx context.Context, tx *sql.Tx, name string, change func(*T) error) (T, error) {
	document, err := readDocument[T](ctx, tx, name)
	if err != nil {
		return document, err
	}
	if err := change(&document); err != nil {
		return document, err
	}
	body, err := json.Marshal(document)
	if err != nil {
		return document, err
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO documents (name, revision, body) VALUES (?, 1, ?)
		ON CONFLICT (name) DO UPDATE SET revision = revision + 1, body = excluded.body
		WHERE body != excluded.body`, name, string(body))
	return document, err
}
