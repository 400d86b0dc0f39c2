package project

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/question"
	"labeler/internal/queue"
)

func TestSimultaneousRequestsGetDifferentImages(t *testing.T) {
	f := newFixture(t, 30)
	tasks := make([]*Task, 20)
	var requests sync.WaitGroup
	for i := range tasks {
		requests.Go(func() { tasks[i], _ = f.Next(t.Context(), 1, false) })
	}
	requests.Wait()
	seen := map[question.ImageID]bool{}
	for _, task := range tasks {
		seen[task.Image.ID] = true
	}
	if len(seen) != len(tasks) {
		t.Errorf("%d different images", len(seen))
	}
}

func TestHeldImageMovesOnAndALateLabelIsKept(t *testing.T) {
	f := newFixture(t, 1)
	late := f.next(1)
	if f.next(2) != nil || f.Vacancy() != Held {
		t.Fatalf("vacancy is %s", f.Vacancy())
	}
	f.elapsed.Add(int64(queue.LeaseTime))
	f.labelAges(2, 1)
	f.restart()
	if first, again := f.answer(1, late, map[string]any{"age": 3.0}), f.answer(1, late, map[string]any{"age": 3.0}); first != again {
		t.Errorf("a repeat became action %d after %d", again, first)
	}
	if f.Status().Labels != 2 || f.next(1) != nil || f.Vacancy() != Finished {
		t.Errorf("%+v, %s", f.Status(), f.Vacancy())
	}
	if _, err := f.ParseLease(2, late.Lease); err == nil {
		t.Error("one person's lease served another")
	}
}

func TestUndoLeavesTheModelOfAFreshFit(t *testing.T) {
	f := newFixture(t, 60)
	f.labelAges(1, 15)
	task := f.next(1)
	slip := f.answer(1, task, map[string]any{"age": 90.0})
	misled := f.predictedAges()
	undo, err := f.Undo(t.Context(), 1, slip)
	must(t, err)
	undone := f.predictedAges()
	f.restart()
	if fresh := f.predictedAges(); !floats.EqualApprox(undone, fresh, 1e-3) || floats.EqualApprox(misled, fresh, 0.1) {
		t.Errorf("after the undo %v, afresh %v", undone[:5], fresh[:5])
	}

	if _, err := f.Undo(t.Context(), 2, undo); question.CodeOf(err) != question.Forbidden {
		t.Errorf("another person's redo gave %v", err)
	}
	_, err = f.Undo(t.Context(), 1, undo)
	must(t, err)
	f.ReadLedger(func(l *ledger.Ledger) {
		if got := l.Consensus(task.Image.ID); len(got.Answers) != 1 || got.Answers[0].Value != 90 {
			t.Errorf("the redo gave %+v", got)
		}
	})
}

func TestAuditsAreBlindAndOnlyExportsLearnFromThem(t *testing.T) {
	f := newFixture(t, 100)
	tasks := f.labelAges(1, 20)
	must(t, f.AwaitModel(t.Context()))
	all, err := f.FitAll(t.Context(), f.ledger)
	must(t, err)
	for _, task := range tasks {
		id := task.Image.ID
		if task.Blind != f.Reserved(id) || task.Blind == f.Model().HasLearnt(id) || task.Blind && task.Suggestion != nil || !all.HasLearnt(id) {
			t.Errorf("image %d: %+v, learnt: %v", id, task, f.Model().HasLearnt(id))
		}
	}
	if got := f.Status().Audits; got != 4 {
		t.Errorf("%d audits in 20 tasks", got)
	}
}

func TestLabelledImagesComeBackForANewQuestion(t *testing.T) {
	f := newFixture(t, 5)
	f.labelAges(1, 4)
	openTab := f.next(1)
	f.ask(question.Question{Name: "species", Kind: question.Classes, Open: true})
	f.answer(1, openTab, map[string]any{"age": 1.0})
	for range 5 {
		task := f.next(2)
		if !task.Saved.Covers(1) {
			t.Errorf("image %d came back without its age", task.Image.ID)
		}
		f.answer(2, task, map[string]any{"species": "fox"})
	}
	if f.next(1) != nil || len(f.Questions()[1].Classes) != 1 {
		t.Errorf("work is left, or the classes are %v", f.Questions()[1].Classes)
	}
}

func TestBadVerdictAddsNoClass(t *testing.T) {
	f := newFixture(t, 2)
	f.ask(question.Question{Name: "species", Kind: question.Classes, Open: true})
	if _, err := f.ParseVerdict(t.Context(), 1, map[string]any{"species": "fox", "age": 101.0}, false); err == nil || len(f.Questions()[1].Classes) != 0 {
		t.Errorf("got %v and classes %v", err, f.Questions()[1].Classes)
	}
}

func TestLabelsOfAnotherProcessAreLearntUntilTheirAuthorIsExcluded(t *testing.T) {
	f := newFixture(t, 10)
	other, err := db.Open(t.Context(), filepath.Join(f.options.Dir, db.FileName))
	must(t, err)
	defer other.Close()
	_, err = other.Append(t.Context(), db.Action{Person: 7, Kind: question.ByImport},
		[]question.Label{{Image: 3, Person: 7, Purpose: question.Training, Verdict: question.Verdict{Answers: question.Answers{{Question: 1, Value: 5}}}}})
	must(t, err)
	if f.until(func(s Status) bool { return s.Labels == 1 }); !f.Model().HasLearnt(3) {
		t.Error("the import was not learnt")
	}
	must(t, f.ChangeSettings(t.Context(), func(s *question.Settings) error { s.Excluded = []question.PersonID{7}; return nil }))
	if f.until(func(s Status) bool { return s.Labels == 0 }); f.Model().HasLearnt(3) {
		t.Error("the excluded label is still in the model")
	}
}

func TestSecondOpinionsAreBlind(t *testing.T) {
	f := newFixture(t, 1)
	must(t, f.ChangeSettings(t.Context(), func(s *question.Settings) error { s.SecondOpinionShare = 1; return nil }))
	f.labelAges(1, 1)
	if f.next(1) != nil {
		t.Error("the first annotator was asked again")
	}
	if second := f.labelAges(2, 1)[0]; !second.Blind || !second.Saved.Empty() || f.next(3) != nil {
		t.Errorf("got %+v, or a third was asked", second)
	}
}

func TestDeletedImageIsNotHandedOut(t *testing.T) {
	f := newFixture(t, 2)
	must(t, os.Remove(filepath.Join(f.options.Catalog.Images, "000.png")))
	f.Catalog.Rescan()
	f.until(func(s Status) bool { return s.Missing == 1 })
	if task := f.labelAges(1, 1)[0]; task.Image.Path != "001.png" || f.next(1) != nil {
		t.Errorf("got %s, or more after it", task.Image.Path)
	}
}

func TestSecondServerIsRefused(t *testing.T) {
	if _, err := Open(t.Context(), newFixture(t, 1).options); question.CodeOf(err) != question.Conflict {
		t.Errorf("got %v", err)
	}
}

func TestReleasedAuditImagesStayReleasedAfterARestart(t *testing.T) {
	f := newFixture(t, 60)
	never := 0.0
	must(t, f.ChangeSettings(t.Context(), func(s *question.Settings) error { s.AuditShare = &never; return nil }))
	reserved := len(f.ReservedImages())
	f.labelAges(1, 60-reserved+1)
	want := f.ReservedImages()
	f.until(func(Status) bool {
		stored, err := db.Document[release](t.Context(), f.DB, releaseDocument)
		return err == nil && stored.From > 0
	})
	if f.restart(); len(want) >= reserved || !slices.Equal(f.ReservedImages(), want) {
		t.Errorf("%d were reserved, then %v, and after the restart %v", reserved, want, f.ReservedImages())
	}
}
