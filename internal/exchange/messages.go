package exchange

import "labeler/internal/question"

func invalid(format string, args ...any) error {
	return question.Errorf(question.Invalid, format, args...)
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
