// Package question holds the words that every other package shares: questions,
// answers, labels and predictions, with their validation. It imports nothing of ours.
package question

import (
	"errors"
	"fmt"
)

// Code is the kind of an Error. The web package maps it to an HTTP status.
type Code string

// The kinds of error that a user can act on.
const (
	Invalid     Code = "invalid"
	NotFound    Code = "not_found"
	Conflict    Code = "conflict"
	Forbidden   Code = "forbidden"
	TooLarge    Code = "too_large"
	Unavailable Code = "unavailable"
	DiskFull    Code = "disk_full"
)

// Error is a failure whose message is safe to show to a user.
type Error struct {
	Code Code
	// Field names the part of the input that is at fault, if one is.
	Field   string
	Message string
}

func (e *Error) Error() string {
	if e.Field == "" {
		return e.Message
	}
	return e.Field + ": " + e.Message
}

// Errorf returns an Error that concerns no one field.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalidf returns an Error about the named field of the input.
func Invalidf(field, format string, args ...any) error {
	return &Error{Code: Invalid, Field: field, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of the Error in err's chain, or "" if there is none.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}
