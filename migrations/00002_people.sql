-- +goose Up

-- People are never deleted, since labels name them.
CREATE TABLE people (
    id      INTEGER PRIMARY KEY,
    name    TEXT NOT NULL UNIQUE,
    role    TEXT NOT NULL CHECK (role IN ('annotator', 'admin')),
    revoked INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Sign-in links, browser sessions and API tokens. Only a secret's SHA-256 is kept.
CREATE TABLE tokens (
    hash       BLOB PRIMARY KEY,
    person_id  INTEGER NOT NULL REFERENCES people,
    kind       TEXT NOT NULL,
    expires_at INTEGER -- Unix milliseconds; null for never
) STRICT, WITHOUT ROWID;
