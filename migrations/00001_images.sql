-- +goose Up

-- Neither table has an index: the catalog holds both in memory and keeps them unique, and an
-- index in random order would make adding a million files many times slower.

-- One row a distinct content. Ids are dense, and no row is ever deleted.
CREATE TABLE images (
    id          INTEGER PRIMARY KEY,
    hash        BLOB NOT NULL,    -- first 16 bytes of the file's SHA-256
    width       INTEGER NOT NULL, -- upright
    height      INTEGER NOT NULL,
    captured_at INTEGER NOT NULL, -- the camera's clock as Unix milliseconds, or 0
    draw        REAL NOT NULL     -- uniform in [0, 1); the lowest are the audit images
) STRICT;

-- What each path held, in the order seen. A path's last row is what it holds now;
-- its earlier rows remain only where they name another image.
CREATE TABLE files (
    id       INTEGER PRIMARY KEY,
    path     TEXT NOT NULL,    -- relative, with forward slashes
    size     INTEGER NOT NULL, -- -1 once the file is gone
    modified INTEGER NOT NULL, -- Unix nanoseconds
    image_id INTEGER NOT NULL, -- 0 for none
    problem  TEXT NOT NULL     -- why it cannot be used, or empty
) STRICT;
