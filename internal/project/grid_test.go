package project

import (
	"slices"
	"testing"

	"labeler/internal/fields"
	"labeler/internal/ledger"
	"labeler/internal/question"
)

const stage question.QuestionID = 2

// newStageFixture asks, beside the age, whether an image is of the young (class 1) or the old.
func newStageFixture(t *testing.T, images int) *fixture {
	f := newFixture(t, images)
	f.ask(question.Question{Name: "stage", Kind: question.Classes, Classes: []question.Class{{ID: 1, Name: "young"}, {ID: 2, Name: "old"}}})
	return f
}

func (f *fixture) stageOf(image question.Image) question.Answer {
	return question.Answer{Question: stage, Class: question.ClassID(1 + f.ages[image.Path]/10)}
}

// answerGrid answers one screen or single image in full, and returns it.
func (f *fixture) answerGrid() (*Screen, *Task) {
	f.t.Helper()
	const person = 1
	must(f.t, f.AwaitModel(f.t.Context()))
	screen, task, err := f.NextScreen(f.t.Context(), person, Subject{}, fields.Filter{})
	must(f.t, err)
	if task != nil {
		f.answer(person, task, map[string]any{"age": f.ages[task.Image.Path], "stage": map[string]any{"id": float64(f.stageOf(task.Image).Class)}})
	}
	if screen != nil {
		var edits []Edit
		for _, image := range screen.Images {
			if f.Reserved(image.ID) {
				f.t.Errorf("the audit image %s is on a screen", image.Path)
			}
			edits = append(edits, Edit{image.ID, question.Verdict{Answers: question.Answers{{Question: 1, Value: f.ages[image.Path]}, f.stageOf(image)}}})
		}
		_, err = f.Label(f.t.Context(), person, "", edits, question.ByGrid)
		must(f.t, err)
	}
	return screen, task
}

func TestAGridRunLabelsEverythingAndPacesAuditsByAction(t *testing.T) {
	const images = 300
	f := newStageFixture(t, images)
	actions, audits := 0, 0
	for screen, task := f.answerGrid(); screen != nil || task != nil; screen, task = f.answerGrid() {
		actions++
		if task != nil && task.Blind {
			audits++
		}
		if screen != nil && len(screen.Images) > ScreenSize {
			t.Errorf("a screen has %d images", len(screen.Images))
		}
	}
	if status := f.Status(); status.Labelled != images || status.Audits != audits {
		t.Errorf("after %d audits the status is %+v", audits, status)
	}
	if actions > images/2 || audits < actions/10 || audits > actions/5+1 {
		t.Errorf("it took %d actions, of which %d were audits", actions, audits)
	}
}

func TestScreensAreHeldAndObeyTheQuestion(t *testing.T) {
	f := newStageFixture(t, 200)
	must(t, f.ChangeSettings(t.Context(), func(s *question.Settings) error { s.AuditShare = new(0.0); return nil }))
	for range discoveryLull {
		f.answerGrid()
	}
	must(t, f.AwaitModel(t.Context()))
	seen := map[question.ImageID]bool{}
	for _, person := range []question.PersonID{1, 1, 2} {
		screen, _, err := f.NextScreen(t.Context(), person, Subject{stage, question.ClassID(person)}, fields.Filter{})
		must(t, err)
		if screen == nil || screen.Class != question.ClassID(person) {
			t.Fatalf("asked for class %d, and got %+v", person, screen)
		}
		for _, image := range screen.Images {
			if seen[image.ID] {
				t.Errorf("%s is on two screens", image.Path)
			}
			seen[image.ID] = true
		}
	}
	if _, _, err := f.NextScreen(t.Context(), 1, Subject{stage, 9}, fields.Filter{}); question.CodeOf(err) != question.Invalid {
		t.Errorf("an unknown class gave %v", err)
	}
	must(t, f.ChangeQuestions(t.Context(), func(qs *question.Questions) error { qs.ByID(stage).NoSuggestions = true; return nil }))
	if screen, task := f.answerGrid(); screen != nil || task == nil {
		t.Errorf("with suggestions off there came %+v and %+v", screen, task)
	}
}

func TestLabellingTogetherLeavesOutAuditImages(t *testing.T) {
	f := newFixture(t, 40)
	reserved := f.ReservedImages()
	var edits []Edit
	for id := range question.ImageID(40) {
		edits = append(edits, Edit{id + 1, question.Verdict{Unnameable: true}})
		if slices.ContainsFunc(slices.Concat(f.EventFrames(1, id+1)), func(frame question.Image) bool { return slices.Contains(reserved, frame.ID) }) {
			t.Errorf("the burst of image %d has an audit image", id+1)
		}
	}
	_, err := f.Label(t.Context(), 1, "", edits, question.ByBurst)
	must(t, err)
	if labelled := f.Status().Labelled; len(reserved) == 0 || labelled != 40-len(reserved) {
		t.Errorf("%d of 40 were labelled, with %d reserved", labelled, len(reserved))
	}
}

func TestAnEventTeachesAsASingleLabelDoes(t *testing.T) {
	f := newStageFixture(t, 60)
	var edits []Edit
	for id := range question.ImageID(60) {
		if !f.Reserved(id + 1) {
			edits = append(edits, Edit{id + 1, question.Verdict{Answers: question.Answers{{Question: stage, Class: 1}}}})
		}
	}
	for i, kind := range []question.ActionKind{question.ByGrid, question.ByBurst} {
		_, err := f.Label(t.Context(), 1, "", edits[5*i:5*i+5], kind)
		must(t, err)
		f.ReadLedger(func(l *ledger.Ledger) {
			if owed := needsTeaching(l, l.Questions().ByID(stage), f.latestEvents); owed != (kind == question.ByGrid) {
				t.Errorf("after a %s, single labels are owed: %v", kind, owed)
			}
		})
	}
}

func TestRecentFollowsUndoAndRedo(t *testing.T) {
	f := newFixture(t, 20)
	tasks := f.labelAges(1, 3)
	f.labelAges(2, 1)
	undoNewest := func(wantImage question.ImageID, wantCount int) question.ActionID {
		t.Helper()
		recent, images, err := f.Recent(t.Context(), 1, 30)
		must(t, err)
		if len(recent) != wantCount || images != wantCount || recent[0].Labels[0].Image != wantImage {
			t.Fatalf("got %+v and %d images; want %d, image %d first", recent, images, wantCount, wantImage)
		}
		undo, err := f.Undo(t.Context(), 1, recent[0].Action)
		must(t, err)
		return undo
	}
	_, err := f.Undo(t.Context(), 1, undoNewest(tasks[2].Image.ID, 3))
	must(t, err)
	undoNewest(tasks[2].Image.ID, 3)
	undoNewest(tasks[1].Image.ID, 2)
}

func TestExamplesStandForTheirAnswers(t *testing.T) {
	f := newStageFixture(t, 40)
	var edits []Edit
	for i := range 21 {
		answers := question.Answers{{Question: 1, Value: float64(i)}, {Question: stage, Class: question.ClassID(1 + i/18)}}
		edits = append(edits, Edit{question.ImageID(i + 1), question.Verdict{Answers: answers}})
	}
	_, err := f.Label(t.Context(), 1, "", edits, question.ByCorrection)
	must(t, err)
	_, err = f.Label(t.Context(), 1, "", []Edit{{2, question.Verdict{Unnameable: true}}}, question.ByCorrection)
	must(t, err)
	for q, want := range map[question.QuestionID][]question.ImageID{1: {1, 6, 11, 16, 21}, stage: {1, 3, 4, 5, 6, 19, 20, 21}} {
		var got []question.ImageID
		for _, example := range f.Examples(f.Questions().ByID(q)) {
			got = append(got, example.Image)
		}
		if !slices.Equal(got, want) {
			t.Errorf("question %d has the examples %v, want %v", q, got, want)
		}
	}
}
