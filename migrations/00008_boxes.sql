-- +goose Up

-- What the lists of boxes said of each path. A file's boxes become parts when it is next read, and then follow
-- its picture. The digest stays, so that the same list, given again, does not put them on what lies there now.
CREATE TABLE detections (
    path    TEXT PRIMARY KEY,
    digest  BLOB NOT NULL,
    pending TEXT -- JSON, until the boxes are parts
) STRICT, WITHOUT ROWID;
CREATE INDEX pending_detections ON detections (path) WHERE pending IS NOT NULL;
