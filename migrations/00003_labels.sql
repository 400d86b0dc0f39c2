-- +goose Up

-- Small JSON documents: the questions, the settings, the project's secret.
CREATE TABLE documents (
    name     TEXT PRIMARY KEY,
    revision INTEGER NOT NULL,
    body     TEXT NOT NULL
) STRICT;

-- Labels that were stored together. The key makes a repeated request store nothing.
CREATE TABLE actions (
    id        INTEGER PRIMARY KEY,
    person_id INTEGER NOT NULL,
    kind      TEXT NOT NULL,
    key       TEXT,
    at        INTEGER NOT NULL, -- Unix milliseconds
    UNIQUE (person_id, key)
) STRICT;

-- Append-only. A person's latest row for an image is their label for it.
CREATE TABLE labels (
    id         INTEGER PRIMARY KEY,
    action_id  INTEGER NOT NULL REFERENCES actions,
    image_id   INTEGER NOT NULL,
    person_id  INTEGER NOT NULL,
    at         INTEGER NOT NULL, -- Unix milliseconds
    purpose    TEXT NOT NULL,
    settles    INTEGER NOT NULL,
    unnameable INTEGER NOT NULL,
    answers    TEXT NOT NULL     -- JSON; questions and classes by id
) STRICT;

-- +goose StatementBegin
CREATE TRIGGER labels_are_never_changed BEFORE UPDATE ON labels
BEGIN
    SELECT RAISE(ABORT, 'labels are append-only');
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER labels_are_never_deleted BEFORE DELETE ON labels
BEGIN
    SELECT RAISE(ABORT, 'labels are append-only');
END;
-- +goose StatementEnd
