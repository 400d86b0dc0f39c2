package labelfile

import (
	"errors"
	"strings"
	"time"
)

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04",
	"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z0700", "2006-01-02 15:04:05Z07",
}

// Spreadsheets write a date in one of these ways, and then perhaps a time of day.
var (
	dateLayouts  = []string{time.DateOnly, "2006/1/2", "2006:01:02", "2.1.2006", "2 Jan 2006", "Jan 2, 2006", "2/1/2006", "1/2/2006"}
	clockLayouts = []string{"", " 15:04:05", " 15:04", " 3:04:05 PM", " 3:04 PM"}
)

// parseTime reads a time, which is in UTC unless it says otherwise. Empty text is the zero time.
func parseTime(text string) (moment time.Time, err error) {
	if isMissing(text) {
		return moment, nil
	}
	for _, layout := range timeLayouts {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment.UTC(), nil
		}
	}
	for _, date := range dateLayouts {
		for _, clock := range clockLayouts {
			reading, err := time.Parse(date+clock, strings.TrimSuffix(text, " UTC"))
			if err == nil && !moment.IsZero() && !reading.Equal(moment) {
				return moment, errors.New("could have the day or the month first; write it like 2026-03-14 10:00, or remove the column")
			} else if err == nil {
				moment = reading
			}
		}
		if !moment.IsZero() && !strings.HasPrefix(date, "2/") {
			return moment, nil
		}
	}
	return moment, errors.New("is not a time like 2026-03-14 10:00; correct it, or remove the column")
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
