package labelfile

import (
	"errors"

	"labeler/internal/question"
)

func invalid(format string, args ...any) error {
	return question.Errorf(question.Invalid, format, args...)
}

// errorAt puts the place in the file, such as "line 7", before a fault and the column that it names.
func errorAt(place string, line int, err error) error {
	if fault, ok := errors.AsType[*question.Error](err); ok && fault.Field != "" {
		return invalid("%s %d, column %s: %s", place, line, fault.Field, fault.Message)
	}
	return invalid("%s %d: %v", place, line, err)
}
