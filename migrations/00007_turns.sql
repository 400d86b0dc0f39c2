-- +goose Up

-- When the file system last changed the file's entry, in Unix nanoseconds; 0 if it does not say.
-- Unlike modified, it shows a rename, and an edit that keeps the size and restores the time.
ALTER TABLE files ADD COLUMN changed INTEGER NOT NULL DEFAULT 0;

-- Append-only. An item's orientation changed, so the points of its labels up to last_label are read turned.
CREATE TABLE turns (
    id               INTEGER PRIMARY KEY,
    image_id         INTEGER NOT NULL,
    last_label       INTEGER NOT NULL,
    from_orientation INTEGER NOT NULL, -- as in EXIF
    to_orientation   INTEGER NOT NULL,
    width            INTEGER NOT NULL, -- of the upright item, before
    height           INTEGER NOT NULL
) STRICT;
