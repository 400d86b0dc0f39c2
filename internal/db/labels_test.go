package db

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"labeler/internal/question"
)

func openWithSlider(t *testing.T) (*DB, string) {
	path := filepath.Join(t.TempDir(), "a b#?%20", FileName)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	d, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	err = d.ChangeQuestions(t.Context(), func(qs *question.Questions) error {
		qs.Add(question.Question{Name: "age", Kind: question.Slider, Max: 1000})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return d, path
}

func ageLabels(n int) (labels []question.Label) {
	for i := range n {
		labels = append(labels, question.Label{
			Image: question.ImageID(i + 1), Person: 1, At: time.UnixMilli(int64(i)), Purpose: question.Training,
			Verdict: question.Verdict{Answers: question.Answers{{Question: 1, Value: float64(i) / 3}}},
		})
	}
	return labels
}

func storedLabels(t *testing.T, d *DB) []question.Label {
	changes, err := d.ChangesSince(t.Context(), Position{})
	if err != nil {
		t.Fatal(err)
	}
	return changes.Labels
}

func TestRepeatedActionIsStoredOnce(t *testing.T) {
	d, _ := openWithSlider(t)
	want := ageLabels(2*labelsPerInsert + 3)
	first, err1 := d.Append(t.Context(), Action{Person: 1, Key: "k"}, want)
	second, err2 := d.Append(t.Context(), Action{Person: 1, Key: "k"}, want)
	got := storedLabels(t, d)
	if err := errors.Join(err1, err2); err != nil || first != second || len(got) != len(want) {
		t.Fatalf("actions %d and %d stored %d labels: %v", first, second, len(got), err)
	}
	for i, label := range got {
		if label.Image != want[i].Image || !label.At.Equal(want[i].At) || !label.Equal(want[i].Verdict) {
			t.Errorf("label %d came back as %+v", i, label)
		}
	}
}

func TestAnsweredQuestionKeepsItsMeaning(t *testing.T) {
	d, _ := openWithSlider(t)
	narrow := func(qs *question.Questions) error { (*qs)[0].Max /= 2; return nil }
	if err := d.ChangeQuestions(t.Context(), narrow); err != nil {
		t.Fatalf("without labels: %v", err)
	}
	if _, err := d.Append(t.Context(), Action{Person: 1}, ageLabels(1)); err != nil {
		t.Fatal(err)
	}
	if err := d.ChangeQuestions(t.Context(), narrow); question.CodeOf(err) != question.Invalid {
		t.Errorf("narrowing gave %v", err)
	}
	if err := d.ChangeQuestions(t.Context(), func(qs *question.Questions) error { *qs = nil; return nil }); question.CodeOf(err) != question.Invalid {
		t.Errorf("removing gave %v", err)
	}
}

func TestFullDatabaseStoresNothingAndRecovers(t *testing.T) {
	d, _ := openWithSlider(t)
	limitPages := func(pages string) {
		if _, err := d.writer.Exec("PRAGMA max_page_count = " + pages); err != nil {
			t.Fatal(err)
		}
	}
	limitPages("1")
	if _, err := d.Append(t.Context(), Action{Person: 1, Key: "k"}, ageLabels(500)); question.CodeOf(err) != question.DiskFull {
		t.Fatalf("got %v", err)
	}
	if n := len(storedLabels(t, d)); n != 0 {
		t.Fatalf("%d labels were stored", n)
	}
	limitPages("100000")
	if _, err := d.Append(t.Context(), Action{Person: 1, Key: "k"}, ageLabels(500)); err != nil || len(storedLabels(t, d)) != 500 {
		t.Fatalf("with room again: %v", err)
	}
}

func TestDatabaseOfANewerReleaseIsRefused(t *testing.T) {
	d, path := openWithSlider(t)
	err := d.write(t.Context(), func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), "newer labeler") {
		t.Errorf("got %v", err)
	}
}

func TestALongLogIsReadInOrderFromAnyPosition(t *testing.T) {
	d, _ := openWithSlider(t)
	want := ageLabels(2*labelsPerQuery + 7)
	if _, err := d.Append(t.Context(), Action{Person: 1}, want); err != nil {
		t.Fatal(err)
	}
	for _, seen := range []int{0, 7, len(want)} {
		changes, err := d.ChangesSince(t.Context(), Position{Label: question.LabelID(seen)})
		same := func(a, b question.Label) bool { return a.Image == b.Image && a.Equal(b.Verdict) }
		if err != nil || !slices.EqualFunc(changes.Labels, want[seen:], same) || int(changes.Position.Label) != len(want) {
			t.Errorf("after %d: %d labels up to %+v: %v", seen, len(changes.Labels), changes.Position, err)
		}
	}
}

func TestAnImportIsStagedWhileAnotherWrites(t *testing.T) {
	d, path := openWithSlider(t)
	own, err := connectWriter(path)
	if err != nil {
		t.Fatal(err)
	}
	defer own.Close()
	if err := d.write(t.Context(), func(*sql.Tx) error { return stage(t.Context(), own, ageLabels(100)) }); err != nil {
		t.Fatal(err)
	}
	if n := len(storedLabels(t, d)); n != 0 {
		t.Errorf("%d staged labels can be read", n)
	}
}
