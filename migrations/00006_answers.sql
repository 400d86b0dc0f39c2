-- +goose Up

-- A row of labels now holds the answers that a person gave at one time, and each replaces only
-- their answer to the same question. Rows of format version 1 replaced all that the person had said.
ALTER TABLE labels ADD COLUMN replaces_all INTEGER NOT NULL DEFAULT 1;
-- JSON: the ids of questions whose answers the person takes back, or null.
ALTER TABLE labels ADD COLUMN withdraws TEXT;
-- The label that this row switches off or, if it is off, on again; or 0.
ALTER TABLE labels ADD COLUMN undoes INTEGER NOT NULL DEFAULT 0;

-- The action that this one switches off or on again, in the same way.
ALTER TABLE actions ADD COLUMN undoes INTEGER;
-- The action that this one merely said again under a new key. It has no labels of its own.
ALTER TABLE actions ADD COLUMN repeats INTEGER;
-- JSON: the questions before and after an import that changed them, or the undo of one.
ALTER TABLE actions ADD COLUMN questions TEXT;

CREATE INDEX actions_by_undone ON actions (undoes) WHERE undoes IS NOT NULL;
