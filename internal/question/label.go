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
	InBulk       ActionKind = "bulk"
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

// The purposes of the rows that are marks. They share the log and its undo with labels, and are nobody's answers.
const (
	// Accepted holds a guess of the model's.
	Accepted Purpose = "accepted"
	SetAside Purpose = "set_aside"
	// Reopened clears the marks before it.
	Reopened Purpose = "reopened"
)

// IsMark reports whether a row with this purpose is a mark.
func (p Purpose) IsMark() bool { return p == Accepted || p == SetAside || p == Reopened }

// Label is what one person said of one image at one time. Each answer replaces only that
// person's answer to the same question. "Unnameable" replaces all their answers, and any answer replaces it.
type Label struct {
	ID      LabelID
	Action  ActionID
	Image   ImageID
	Person  PersonID
	At      time.Time
	Purpose Purpose
	// Settles marks an admin's ruling, which outweighs other answers to the questions that it names.
	Settles bool
	// ReplacesAll marks a label of format version 1, which took the place of all that the person had said.
	ReplacesAll bool
	Verdict
	// Withdraws lists the questions whose answers the person takes back. It takes back "unnameable" too.
	Withdraws []QuestionID
	// Undoes, if set, is all that the label says: it switches that label off or, if it is off, on again.
	Undoes LabelID
}
