package question

import (
	"slices"
	"unicode/utf8"
)

// Settings are the admin's choices about who is asked what, and whose labels count.
type Settings struct {
	// Instructions are shown to annotators beside each question's own.
	Instructions string `json:"instructions,omitempty"`
	// AuditShare is the share of tasks that are audits. Nil means 1 in 5 until there are 100, then 1 in 10.
	AuditShare *float64 `json:"audit_share,omitempty"`
	// SecondOpinionShare is the share of labelled images that go blind to a second person.
	SecondOpinionShare float64 `json:"second_opinion_share,omitempty"`
	// Excluded people's labels are kept, but count for nothing.
	Excluded []PersonID `json:"excluded,omitempty"`
}

// Excludes reports whether a person's labels are set aside.
func (s Settings) Excludes(person PersonID) bool { return slices.Contains(s.Excluded, person) }

// Validate reports the first setting that is out of range.
func (s Settings) Validate() error {
	switch {
	case utf8.RuneCountInString(s.Instructions) > MaxInstructions:
		return Invalidf("instructions", "they can have at most %d characters", MaxInstructions)
	case s.AuditShare != nil && !within(*s.AuditShare, 0, 0.5):
		return Invalidf("audit_share", "it must lie between 0 and 0.5")
	case !within(s.SecondOpinionShare, 0, 1):
		return Invalidf("second_opinion_share", "it must lie between 0 and 1")
	}
	return nil
}
