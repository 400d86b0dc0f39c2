-- +goose Up

-- What the selecting model predicted for the audit and test images as it learnt.
-- Past models cannot be recomputed exactly, so their predictions are kept.
CREATE TABLE checkpoints (
    question_id INTEGER NOT NULL,
    step        INTEGER NOT NULL, -- grows with the logarithm of labels
    labels      INTEGER NOT NULL,
    fingerprint INTEGER NOT NULL,
    images      BLOB NOT NULL,    -- little-endian uint32 ids, ascending
    guesses     BLOB NOT NULL,    -- little-endian float32, equally many for each image
    PRIMARY KEY (question_id, step)
) STRICT;
