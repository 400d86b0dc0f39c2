package labelfile

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"labeler/internal/expect"
	"labeler/internal/question"
)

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
	format := expect.Must(FormatFor(name, ""))(t)
	content := &Content{
		Questions: expect.Must(format.Choose(file.Questions, ""))(t),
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
	expect.Must(0, format.Write(&out, content))(t)
	return out.String()
}

func writeTree(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		expect.Must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))(t)
		expect.Must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))(t)
	}
	return dir
}

// memoryFolder holds images of 640 by 480 pixels.
type memoryFolder struct {
	images []question.Image
	// frames is how many of each video can be added.
	frames int
}

func folderOf(paths ...string) *memoryFolder {
	m := &memoryFolder{}
	for i, path := range paths {
		id := question.ImageID(i + 1)
		m.images = append(m.images, question.Image{ID: id, Source: id, Path: path, Width: 640, Height: 480})
	}
	return m
}

// add makes a part of a source, which is then no longer labelled whole.
func (m *memoryFolder) add(source question.ImageID, part question.Part) *memoryFolder {
	item := m.images[source-1]
	item.ID = question.ImageID(len(m.images) + 1)
	item.Part = part
	item.Missing = false
	if part.IsBox() {
		item.Width = part.Box.Dx()
		item.Height = part.Box.Dy()
	}
	m.images[source-1].Missing = true
	m.images = append(m.images, item)
	return m
}

func (m *memoryFolder) Location() string                         { return "/photos" }
func (m *memoryFolder) Identify(context.Context, []string) error { return nil }

func (m *memoryFolder) Image(id question.ImageID) (question.Image, bool) { return m.images[id-1], true }

func (m *memoryFolder) Parts(source question.ImageID) []question.Image {
	return slices.DeleteFunc(slices.Clone(m.images), func(item question.Image) bool { return item.Source != source || item.ID == source })
}

func (m *memoryFolder) Files() iter.Seq[question.File] {
	return func(yield func(question.File) bool) {
		for _, item := range m.images {
			if item.ID == item.Source && !yield(question.File{Path: item.Path, Image: item.ID}) {
				return
			}
		}
	}
}

// outcome says what a file gives each item of the folder, and then which paths it leaves out.
func (m *memoryFolder) outcome(file *File, err error) string {
	if err != nil {
		return "refused: " + err.Error()
	}
	labels, _, err := file.Locate(context.Background(), m)
	if err != nil {
		return "refused: " + err.Error()
	}
	var lines []string
	for _, label := range labels {
		answers := fmt.Sprint(file.Questions.FormatAnswers(label.Answers))
		lines = append(lines, m.images[label.Image-1].Name()+" "+pick(label.Unnameable, "unnameable", answers[len("map["):len(answers)-1]))
	}
	for _, row := range slices.Concat(file.Unfound, file.LeftOut) {
		lines = append(lines, "not "+row.Path)
	}
	return strings.Join(lines, "; ")
}

func (m *memoryFolder) FrameCount(context.Context, question.ImageID) (int, error) {
	return m.frames, nil
}

func (m *memoryFolder) AddFrames(_ context.Context, source question.ImageID, numbers ...int) ([]question.ImageID, error) {
	for _, n := range numbers {
		known := slices.ContainsFunc(m.Parts(source), func(part question.Image) bool { return part.Frame == n })
		if !known {
			m.add(source, question.Part{Kind: question.Frame, Frame: n})
		}
	}
	return nil, nil
}
