// Package fields gives the facts about an item that nobody is asked, such as its site, camera or month,
// and groups a camera's items into events. It knows no database.
package fields

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"labeler/internal/question"
)

const (
	// DefaultEventGap joins the bursts that one animal triggers as it lingers.
	DefaultEventGap = time.Minute
	maxEventGap     = 24 * time.Hour

	maxFields     = 200
	maxNameLength = 100
	// unnamedLevel stands for a folder level that is no field.
	unnamedLevel = "_"
)

// Settings are the admin's choices about fields and events.
type Settings struct {
	// Levels names the folder levels, the outermost first.
	Levels []string `json:"levels,omitempty"`
	// EventGap is the longest pause within an event. Zero is DefaultEventGap.
	EventGap time.Duration `json:"event_gap,omitempty"`
}

// Gap returns the longest pause within an event.
func (s Settings) Gap() time.Duration { return cmp.Or(s.EventGap, DefaultEventGap) }

// ParseLevels reads names such as site/camera.
func ParseLevels(text string) (levels []string) {
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '/' || r == '\\' }) {
		if name = question.CleanName(name); name != "" {
			levels = append(levels, name)
		}
	}
	return levels
}

// Validate reports the first setting that cannot be used.
func (s Settings) Validate() error {
	if s.EventGap != 0 && (s.EventGap < time.Second || s.EventGap > maxEventGap) {
		return question.Invalidf("event_gap", "it must lie between a second and a day")
	}
	if slices.ContainsFunc(s.Levels, func(name string) bool { return strings.Contains(name, ",") }) {
		return question.Invalidf("fields", "part the names of the folder levels with slashes, as in site/camera")
	}
	return checkNames(slices.DeleteFunc(slices.Clone(s.Levels), func(name string) bool { return name == unnamedLevel }))
}

func checkNames(names []string) error {
	if len(names) > maxFields {
		return question.Invalidf("fields", "there can be at most %d", maxFields)
	}
	for i, name := range names {
		switch {
		case name == "" || utf8.RuneCountInString(name) > maxNameLength || strings.ContainsFunc(name, unicode.IsControl):
			return question.Invalidf("fields", "a name needs 1 to %d characters on one line, which %.200q has not", maxNameLength, name)
		case strings.Contains(name, "="):
			return question.Invalidf("fields", "a name cannot hold =, as %q does", name)
		case strings.EqualFold(name, "event"):
			return question.Invalidf("fields", "events are found from the capture times; give %q another name", name)
		case indexOf(names[:i], name) >= 0:
			return question.Invalidf("fields", "%q is named twice", name)
		}
	}
	return nil
}

// indexOf finds a name in any letter case.
func indexOf(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
