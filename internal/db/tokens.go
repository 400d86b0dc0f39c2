package db

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"time"

	"labeler/internal/question"
)

// TokenKind is what a secret is good for. It is good for nothing else.
type TokenKind string

// The kinds of secret.
const (
	// LinkToken starts sessions, any number of them, so that a chat program's preview does not use it up.
	LinkToken    TokenKind = "link"
	SessionToken TokenKind = "session"
	APIToken     TokenKind = "api"
)

// Lifetime is how long a secret of this kind works, or 0 if until it is revoked.
func (k TokenKind) Lifetime() time.Duration {
	const day = 24 * time.Hour
	return map[TokenKind]time.Duration{LinkToken: 30 * day, SessionToken: 90 * day}[k]
}

// Secrets are 128 random bits, so a fast hash is enough.
func hashToken(secret string) []byte {
	hash := sha256.Sum256([]byte(secret))
	return hash[:]
}

func addToken(ctx context.Context, tx *sql.Tx, person question.PersonID, kind TokenKind) (string, error) {
	now, secret := time.Now(), rand.Text()
	if _, err := tx.ExecContext(ctx, `DELETE FROM tokens WHERE expires_at <= ?`, now.UnixMilli()); err != nil {
		return "", err
	}
	expiry := sql.NullInt64{Int64: now.Add(kind.Lifetime()).UnixMilli(), Valid: kind.Lifetime() > 0}
	_, err := tx.ExecContext(ctx, `INSERT INTO tokens (hash, person_id, kind, expires_at) VALUES (?, ?, ?, ?)`,
		hashToken(secret), person, kind, expiry)
	return secret, err
}

// PersonByToken returns whose secret this is, or a NotFound error if it is unknown, expired or revoked.
func (d *DB) PersonByToken(ctx context.Context, kind TokenKind, secret string) (question.Person, error) {
	return personByToken(ctx, d.readers, kind, secret)
}

func personByToken(ctx context.Context, from querier, kind TokenKind, secret string) (question.Person, error) {
	return scanPerson(from.QueryRowContext(ctx, `
		SELECT `+personColumns+` FROM tokens JOIN people ON id = person_id
		WHERE hash = ? AND kind = ? AND (expires_at IS NULL OR expires_at > ?)`,
		hashToken(secret), kind, time.Now().UnixMilli()))
}

// StartSession exchanges a link's secret for a new session's.
func (d *DB) StartSession(ctx context.Context, link string) (session string, err error) {
	// A stranger's guesses must not queue for the writer.
	if _, err := d.PersonByToken(ctx, LinkToken, link); err != nil {
		return "", err
	}
	err = d.write(ctx, func(tx *sql.Tx) error {
		person, err := personByToken(ctx, tx, LinkToken, link)
		if err == nil {
			session, err = addToken(ctx, tx, person.ID, SessionToken)
		}
		return err
	})
	return session, err
}

// EndSession forgets a session's secret.
func (d *DB) EndSession(ctx context.Context, session string) error {
	return d.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM tokens WHERE hash = ? AND kind = ?`, hashToken(session), SessionToken)
		return err
	})
}

// PeopleWithAccess returns those who hold a link, a session or a token that works.
func (d *DB) PeopleWithAccess(ctx context.Context) (map[question.PersonID]bool, error) {
	people := map[question.PersonID]bool{}
	return people, eachRow(ctx, d.readers, func(rows *sql.Rows) error {
		var id question.PersonID
		err := rows.Scan(&id)
		people[id] = true
		return err
	}, `SELECT DISTINCT person_id FROM tokens WHERE expires_at IS NULL OR expires_at > ?`, time.Now().UnixMilli())
}
