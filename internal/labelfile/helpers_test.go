package labelfile

import (
	"fmt"
	"strings"
	"testing"

	"labeler/internal/question"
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
func describe(file *File) string {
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

func mustParse(t *testing.T, text string, options ReadOptions) *File {
	t.Helper()
	file, err := Parse([]byte(text), options)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// rewrite writes a file's rows in a format, as if each image were 640 by 480 and held its own path.
func rewrite(t testing.TB, file *File, name string) string {
	t.Helper()
	format := must(FormatFor(name, ""))(t)
	content := &Content{
		Questions: must(format.Choose(file.Questions, ""))(t),
		ReadImage: func(e *Entry) ([]byte, error) { return []byte(e.Path), nil },
		Entries: func(visit func(*Entry) error) error {
			for _, row := range file.Rows {
				e := Entry{Path: row.Path, Image: question.Image{Width: 640, Height: 480}, Verdict: row.Verdict, Annotator: row.Annotator, At: row.At}
				if err := visit(&e); err != nil {
					return err
				}
			}
			return nil
		},
	}
	var out strings.Builder
	must(0, format.Write(&out, content))(t)
	return out.String()
}
