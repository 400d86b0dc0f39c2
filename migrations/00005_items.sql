-- +goose Up

-- A row of images is now a source, which is all that a file holds, or a part of one.
-- The hash of a part is made from that of its source, and is the key of its features.

-- What the picture's digest starts with, metadata left out. NULL until a file of an earlier format is read again.
ALTER TABLE images ADD COLUMN picture BLOB;
-- The hash of another file that held the picture, by which shards may know it.
ALTER TABLE images ADD COLUMN alias BLOB;
ALTER TABLE images ADD COLUMN orientation INTEGER NOT NULL DEFAULT 0; -- as in EXIF
ALTER TABLE images ADD COLUMN camera TEXT NOT NULL DEFAULT '';
ALTER TABLE images ADD COLUMN sequence INTEGER NOT NULL DEFAULT 0;    -- place in a burst, from 1
ALTER TABLE images ADD COLUMN warning TEXT NOT NULL DEFAULT '';       -- a fault that leaves it usable
-- The id of the file row with which it last changed, so that other processes can catch up; 0 if it never did.
ALTER TABLE images ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
CREATE INDEX revised_images ON images (revision) WHERE revision > 0;

-- Frames, clips and boxes. No row is ever deleted.
CREATE TABLE parts (
    image_id   INTEGER PRIMARY KEY,
    source_id  INTEGER NOT NULL,
    kind       INTEGER NOT NULL, -- 0 in a photo, 1 a frame, 2 a clip
    frame      INTEGER NOT NULL,
    time       INTEGER NOT NULL, -- nanoseconds into the video
    box_left   INTEGER NOT NULL, -- upright pixels; all four are 0 for no box
    box_top    INTEGER NOT NULL,
    box_width  INTEGER NOT NULL,
    box_height INTEGER NOT NULL,
    confidence REAL NOT NULL,    -- the detector's
    category   TEXT NOT NULL,    -- the detector's
    withdrawn  INTEGER NOT NULL, -- a later list of boxes left it out
    revision   INTEGER NOT NULL
) STRICT;
CREATE INDEX revised_parts ON parts (revision) WHERE revision > 0;
