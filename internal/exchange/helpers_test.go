package exchange

import (
	"fmt"
	"strings"
	"testing"

	"labeler/internal/labelfile"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func wantText(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

// describe writes a file's rows as text, for comparison.
func describe(file *labelfile.File) string {
	var out strings.Builder
	for _, row := range file.Rows {
		if row.Unnameable {
			fmt.Fprintf(&out, "%s unnameable\n", row.Path)
		} else {
			fmt.Fprintf(&out, "%s %v\n", row.Path, file.Questions.FormatAnswers(row.Answers))
		}
	}
	return out.String()
}
