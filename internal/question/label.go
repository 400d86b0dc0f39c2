package question

import "time"

// PersonID names an annotator or an admin.
type PersonID int64

// LabelID numbers labels in the order in which they were stored.
type LabelID int64

// ActionID names the labels that were stored together, and that one undo reverts.
type ActionID int64

// ActionKind is how labels came to be stored.
type ActionKind string

// The kinds of action.
const (
	ByLease      ActionKind = "label"
	ByCorrection ActionKind = "correction"
	ByBurst      ActionKind = "burst"
	ByGrid       ActionKind = "grid"
	BySettling   ActionKind = "settle"
	ByImport     ActionKind = "import"
	ByUndo       ActionKind = "undo"
)

// Purpose says whether the selecting model may learn from a label.
type Purpose string

// The purposes of a label. Only Training labels reach the selecting model.
const (
	Training Purpose = "training"
	Audit    Purpose = "audit"
	Test     Purpose = "test"
)

// Label is all that one person says of one image. It replaces that person's
// earlier label for the image, and with an empty verdict withdraws it.
type Label struct {
	ID      LabelID
	Action  ActionID
	Image   ImageID
	Person  PersonID
	At      time.Time
	Purpose Purpose
	// Settles marks an admin's ruling, which outweighs the other labels.
	Settles bool
	Verdict
}
