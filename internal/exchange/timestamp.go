package exchange

import (
	"errors"
	"strings"
	"time"
)

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05",
	"2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly,
}

// parseTime reads an ISO 8601 time, which is in UTC unless it says otherwise. Empty text is the zero time.
func parseTime(text string) (time.Time, error) {
	if isMissing(text) {
		return time.Time{}, nil
	}
	text = strings.Replace(strings.TrimSuffix(text, " UTC"), " ", "T", 1)
	for _, layout := range timeLayouts {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment.UTC(), nil
		}
	}
	return time.Time{}, errors.New("is not a time like 2026-03-14T10:00:00Z; write the year first, or remove the column")
}

// formatTime writes a time in UTC, and the zero time as empty text.
func formatTime(moment time.Time) string {
	if moment.IsZero() {
		return ""
	}
	return moment.UTC().Format(time.RFC3339Nano)
}

// formatClock writes a camera's clock reading, which has no time zone.
func formatClock(reading time.Time) string {
	if reading.IsZero() {
		return ""
	}
	return reading.Format("2006-01-02T15:04:05")
}
