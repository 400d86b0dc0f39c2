package project_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"labeler/internal/catalog"
	"labeler/internal/exchange"
	"labeler/internal/labelfile"
	"labeler/internal/project"
	"labeler/internal/question"
)

var (
	fileNames = []string{"a.png", "b.png", "c.png"}
	// A is the admin, who rules and imports.
	personNames = []string{"A", "B", "C"}
)

// TestAnySequenceExportsWhatPeopleSaid takes -rapid.seed and -rapid.checks for a wider search.
func TestAnySequenceExportsWhatPeopleSaid(t *testing.T) {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "25", "rapid.steps": "40"} {
		if !given[name] {
			if err := flag.Set(name, value); err != nil {
				t.Fatal(err)
			}
		}
	}
	photos := t.TempDir()
	for i, name := range fileNames {
		var file bytes.Buffer
		if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 1+i, 4))); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(photos, name), file.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(r *rapid.T) {
		s := newSequence(r, project.Options{Dir: t.TempDir(), Catalog: catalog.Options{Images: photos, Seed: 1}})
		defer func() { s.must(s.project.Close()) }()
		r.Repeat(map[string]func(*rapid.T){
			"":             s.compare,
			"label":        func(*rapid.T) { s.store(question.ByLease, 1) },
			"correct":      func(*rapid.T) { s.store(question.ByCorrection, 1) },
			"rule":         func(*rapid.T) { s.store(question.BySettling, 1) },
			"burst":        func(*rapid.T) { s.store(question.ByBurst, 3) },
			"grid":         func(*rapid.T) { s.store(question.ByGrid, 3) },
			"withdraw":     s.withdraw,
			"undo":         s.undo,
			"slip":         s.slip,
			"import":       s.importRow,
			"wrong import": s.wrongImport,
			"edit export":  s.editExport,
			"exclude":      s.exclude,
			"add question": s.addQuestion,
			"condition":    s.setCondition,
			"rename":       s.rename,
			"merge":        s.merge,
			"restart":      s.restart,
		})
	})
}

// sequence does the same things to a project and to the reference.
type sequence struct {
	t       *rapid.T
	options project.Options
	project *project.Project
	people  map[string]question.PersonID
	images  map[string]question.ImageID
	names   int

	reference
	actions []storedAction
}

// storedAction is an action, or an undo or redo of one.
type storedAction struct {
	id     question.ActionID
	person string
	deed   *deed
	// undoing says that to undo it leaves the deed undone.
	undoing bool
}

func newSequence(t *rapid.T, options project.Options) *sequence {
	s := &sequence{t: t, options: options, people: map[string]question.PersonID{}, images: map[string]question.ImageID{}}
	s.excluded = map[string]bool{}
	s.open()
	for file := range s.project.Catalog.Files() {
		s.images[file.Path] = file.Image
	}
	for _, name := range personNames {
		person, err := s.project.DB.EnsurePerson(t.Context(), name)
		s.must(err)
		s.people[name] = person.ID
	}
	s.addQuestion(t)
	s.addQuestion(t)
	return s
}

func (s *sequence) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *sequence) open() {
	var err error
	s.project, err = project.Open(s.t.Context(), s.options)
	s.must(err)
	s.must(s.project.Catalog.Scan(s.t.Context()))
	s.must(s.project.Catalog.Identify(s.t.Context(), fileNames))
}

func (s *sequence) restart(*rapid.T) {
	s.must(s.project.Close())
	s.open()
}

// pick draws a position, which keeps the log of a failure short.
func pick[T any](s *sequence, what string, from []T) T {
	return from[rapid.IntRange(0, len(from)-1).Draw(s.t, what)]
}

func (s *sequence) newName(stem string) string {
	s.names++
	return fmt.Sprint(stem, s.names)
}

func (s *sequence) drawAnswer(q question.Question) string {
	if q.Traits().HasRange {
		return pick(s, "value", []string{"10", "20", "50"})
	}
	return pick(s, "class", q.LiveClasses()).Name
}

// drawAnswers answers some of the questions, or finds the image unnameable.
func (s *sequence) drawAnswers() map[string]string {
	if rapid.IntRange(0, 7).Draw(s.t, "nameable") == 7 {
		return map[string]string{unnameable: "true"}
	}
	answers := map[string]string{}
	for range 2 {
		q := pick(s, "question", s.project.Questions())
		answers[q.Name] = s.drawAnswer(q)
	}
	return answers
}

func (s *sequence) edit(file string, answers map[string]string) project.Edit {
	wire := map[string]any{}
	for name, answer := range answers {
		if value, err := strconv.ParseFloat(answer, 64); err == nil {
			wire[name] = value
		} else if name != unnameable {
			wire[name] = answer
		}
	}
	verdict, err := s.project.ParseVerdict(s.t.Context(), s.images[file], wire, len(wire) == 0)
	s.must(err)
	return project.Edit{Image: s.images[file], Verdict: verdict}
}

// saying returns what a person says with these answers, as the reference takes it.
func saying(file, person string, answers map[string]string, ruling bool) (all []said) {
	for _, name := range slices.Sorted(maps.Keys(answers)) {
		all = append(all, said{file, person, name, answers[name], ruling})
	}
	return all
}

// record adds an action to the reference. One that the project took for a repeat must have changed nothing.
func (s *sequence) record(id question.ActionID, person string, all []said) {
	d := &deed{said: all}
	s.deeds = append(s.deeds, d)
	if id == 0 || slices.ContainsFunc(s.actions, func(a storedAction) bool { return a.id == id }) {
		s.compare(s.t)
		d.undone = true
		return
	}
	s.actions = append(s.actions, storedAction{id, person, d, true})
}

func (s *sequence) store(kind question.ActionKind, mostImages int) {
	person := pick(s, "person", personNames)
	if kind == question.BySettling {
		person = pick(s, "admin", personNames[:2])
	}
	request := project.Request{Person: s.people[person], Kind: kind}
	answers := s.drawAnswers()
	var all []said
	for _, file := range rapid.SliceOfNDistinct(rapid.SampledFrom(fileNames), 1, mostImages, rapid.ID).Draw(s.t, "images") {
		request.Edits = append(request.Edits, s.edit(file, answers))
		labelled := len(s.counted(file)) > 0
		own := map[string]string{}
		for _, old := range s.standing(file) {
			if old.person == person {
				own[old.question] = old.answer
			}
		}
		awaitsAudit := (kind == question.ByBurst || kind == question.ByGrid) && !labelled && s.project.Reserved(s.images[file])
		if taken := kind == question.ByBurst && labelled && !maps.Equal(own, answers); !taken && !awaitsAudit {
			all = append(all, saying(file, person, answers, kind == question.BySettling)...)
		}
	}
	id, err := s.project.Store(s.t.Context(), request)
	if len(all) == 0 && question.CodeOf(err) == question.Invalid {
		return
	}
	s.must(err)
	s.record(id, person, all)
}

func (s *sequence) withdraw(t *rapid.T) {
	person, file, q := pick(s, "person", personNames), pick(s, "image", fileNames), pick(s, "question", s.project.Questions())
	id, err := s.project.Store(t.Context(), project.Request{
		Person: s.people[person], Kind: question.ByCorrection, Edits: []project.Edit{{Image: s.images[file]}},
		Withdraws: map[question.ImageID][]question.QuestionID{s.images[file]: {q.ID}},
	})
	s.must(err)
	s.record(id, person, []said{{image: file, person: person, question: q.Name, answer: withdrawn}})
}

// undo takes back any action, however old, or any undo.
func (s *sequence) undo(t *rapid.T) {
	if len(s.actions) == 0 {
		t.Skip()
	}
	action := pick(s, "action", s.actions)
	id, err := s.project.Undo(t.Context(), s.people[action.person], action.id)
	if question.CodeOf(err) == question.Conflict {
		// It may refuse only what would leave every answer as it is.
		before := s.answers()
		action.deed.undone = !action.deed.undone
		after := s.answers()
		action.deed.undone = !action.deed.undone
		if !maps.Equal(before, after) && strings.Contains(err.Error(), "later answer") {
			t.Fatalf("%v, though %v would become %v", err, before, after)
		}
		return
	}
	s.must(err)
	action.deed.undone = action.undoing
	s.actions = append(s.actions, storedAction{id, action.person, action.deed, !action.undoing})
}

// answers returns the set of everyone's standing answers.
func (s *sequence) answers() map[said]bool {
	all := map[said]bool{}
	for _, file := range fileNames {
		for _, answer := range s.standing(file) {
			answer.ruling = false
			all[answer] = true
		}
	}
	return all
}

// slip does something and undoes it, which must leave no trace in an export.
func (s *sequence) slip(t *rapid.T) {
	before, actions := s.snapshot(), len(s.actions)
	s.store(pick(s, "kind", []question.ActionKind{question.ByCorrection, question.BySettling, question.ByGrid}), 1)
	if len(s.actions) == actions {
		return
	}
	action := s.actions[actions]
	_, err := s.project.Undo(t.Context(), s.people[action.person], action.id)
	s.must(err)
	action.deed.undone = true
	s.wantSnapshot(before)
}

func (s *sequence) runImport(text string) question.ActionID {
	report, err := exchange.Import(s.t.Context(), s.project.DB, s.project.Catalog, func(known question.Questions) (*labelfile.File, error) {
		return labelfile.Parse([]byte(text), labelfile.ReadOptions{Known: known, Extend: true})
	}, exchange.ImportOptions{Person: s.people["A"]})
	s.must(err)
	s.must(s.project.Refresh(s.t.Context()))
	return report.Action
}

func (s *sequence) importRow(*rapid.T) {
	person, file, q := pick(s, "person", personNames), pick(s, "image", fileNames), pick(s, "question", s.project.Questions())
	answer := s.drawAnswer(q)
	id := s.runImport(fmt.Sprintf("file_name,%s,annotator\n%s,%s,%s\n", q.Name, file, answer, person))
	// The consensus under the name that an export gives it is not taken for that person's own answer.
	if id == 0 && s.row(file)[q.Name] == answer {
		return
	}
	s.record(id, "A", saying(file, person, map[string]string{q.Name: answer}, false))
}

// wrongImport adds a question, and a class or a wider range, and takes it all back.
func (s *sequence) wrongImport(t *rapid.T) {
	before, q := s.snapshot(), pick(s, "question", s.project.Questions())
	id := s.runImport(fmt.Sprintf("file_name,%s,colour,unnameable,captured_at\n%s,777,red,false,\n", q.Name, pick(s, "image", fileNames)))
	if s.project.Questions().ByName("colour") == nil {
		t.Fatal("the import added no question")
	}
	_, err := s.project.Undo(t.Context(), s.people["A"], id)
	s.must(err)
	s.wantSnapshot(before)
}

// editExport imports the export as it is, which must change nothing, and then with one cell changed.
func (s *sequence) editExport(t *rapid.T) {
	table := s.table("csv")
	if len(table) < 2 {
		t.Skip()
	}
	if id := s.runImport(s.export("csv")); id != 0 {
		t.Fatalf("importing the export stored labels:\n%s", s.export("csv"))
	}
	row, q := pick(s, "row", table[1:]), pick(s, "question", s.project.Questions())
	file, column, answer := row[0], slices.Index(table[0], q.Name), s.drawAnswer(q)
	if row[column] == "" || row[column] == answer {
		return
	}
	row[column] = answer
	var text strings.Builder
	s.must(csv.NewWriter(&text).WriteAll(table))
	id := s.runImport(text.String())
	if id == 0 && strings.HasPrefix(q.Name, "slider") && slices.ContainsFunc(s.deeds, func(d *deed) bool {
		return slices.ContainsFunc(d.said, func(old said) bool { return old.image == file && old.question == q.Name && old.answer == answer })
	}) {
		return // an export from before the median moved would look just the same
	}
	speakers := slices.DeleteFunc(s.counted(file), func(old said) bool { return old.question != q.Name && old.question != unnameable })
	if len(speakers) == 1 {
		s.record(id, "A", saying(file, speakers[0].person, map[string]string{q.Name: answer}, false))
	} else {
		s.record(id, "A", saying(file, "A", map[string]string{q.Name: answer}, true))
	}
}

func (s *sequence) exclude(t *rapid.T) {
	name := pick(s, "person", personNames)
	s.excluded[name] = !s.excluded[name]
	s.must(s.project.ChangeSettings(t.Context(), func(settings *question.Settings) error {
		settings.Excluded = nil
		for _, name := range personNames {
			if s.excluded[name] {
				settings.Excluded = append(settings.Excluded, s.people[name])
			}
		}
		return nil
	}))
}

func (s *sequence) change(change func(*question.Questions) error) {
	s.must(s.project.ChangeQuestions(s.t.Context(), change))
}

func (s *sequence) addQuestion(t *rapid.T) {
	q, definition := question.Question{Name: s.newName("classes"), Kind: question.Classes}, "deer,fox,hare"
	switch len(s.project.Questions()) {
	case 1, 3:
		q, definition = question.Question{Name: s.newName("slider"), Kind: question.Slider}, "0:60"
	case 4:
		t.Skip()
	}
	s.must(q.Define(definition))
	s.change(func(questions *question.Questions) error { questions.Add(q); return nil })
}

// setCondition has the second question asked unless the first has some class, or else asked always.
func (s *sequence) setCondition(*rapid.T) {
	about, q := s.project.Questions()[0], s.project.Questions()[1]
	var onlyIf *question.Condition
	s.unless = said{}
	if q.OnlyIf == nil {
		class := pick(s, "class", about.LiveClasses())
		onlyIf = &question.Condition{Question: about.ID, Classes: []question.ClassID{class.ID}, Not: true}
		s.dependent = q.Name
		s.unless = said{question: about.Name, answer: class.Name}
	}
	s.change(func(questions *question.Questions) error { questions.ByID(q.ID).OnlyIf = onlyIf; return nil })
}

func (s *sequence) rename(*rapid.T) {
	q := s.project.Questions()[0]
	class, name := pick(s, "class", q.LiveClasses()), s.newName("class")
	s.change(func(questions *question.Questions) error { return questions.ByID(q.ID).RenameClass(class.ID, name) })
	s.reference.rename(q.Name, class.Name, name)
}

// merge also adds a class under the name that has gone, which must be a new one.
func (s *sequence) merge(*rapid.T) {
	q := s.project.Questions()[0]
	pair := rapid.Permutation(q.LiveClasses()).Draw(s.t, "classes")
	s.change(func(questions *question.Questions) error {
		if err := questions.ByID(q.ID).MergeClass(pair[0].ID, pair[1].ID); err != nil {
			return err
		}
		_, err := questions.ByID(q.ID).NewClass(pair[0].Name)
		return err
	})
	s.reference.rename(q.Name, pair[0].Name, pair[1].Name)
}

func (s *sequence) export(name string) string {
	format, err := labelfile.FormatFor(name, "")
	s.must(err)
	x, err := exchange.NewExport(s.t.Context(), s.project.DB, s.project.Catalog, exchange.ExportOptions{Format: format})
	s.must(err)
	var text strings.Builder
	s.must(x.Write(&text))
	return text.String()
}

func (s *sequence) table(format string) [][]string {
	table, err := csv.NewReader(strings.NewReader(s.export(format))).ReadAll()
	s.must(err)
	return table
}

func (s *sequence) snapshot() string {
	questions, err := json.Marshal(s.project.Questions())
	s.must(err)
	return s.export("csv") + s.export("labels") + string(questions)
}

func (s *sequence) wantSnapshot(want string) {
	if got := s.snapshot(); got != want {
		s.t.Fatalf("after the undo:\n%s\nbefore:\n%s", got, want)
	}
}

// rows returns an export's rows by column, and beside each its filled answers.
func (s *sequence) rows(format string) (rows, answers []map[string]string) {
	table := s.table(format)
	for _, cells := range table[1:] {
		row, filled := map[string]string{}, map[string]string{}
		for i, name := range table[0] {
			row[name] = cells[i]
			if cells[i] != "" && s.project.Questions().ByName(name) != nil || name == unnameable && cells[i] == "true" {
				filled[name] = cells[i]
			}
		}
		rows = append(rows, row)
		answers = append(answers, filled)
	}
	return rows, answers
}

// compare requires both exports to say what the reference does, and to be true about who said it.
func (s *sequence) compare(t *rapid.T) {
	got, want := map[string]map[string]string{}, map[string]map[string]string{}
	rows, answers := s.rows("csv")
	for i, row := range rows {
		got[row["file_name"]] = answers[i]
		for name, answer := range answers[i] {
			person := row[name+"_annotator"]
			if person == "" {
				person = row["annotator"]
			}
			if s.row(row["file_name"])[name] == answer && !s.vouches(row["file_name"], name, answer, person) {
				t.Fatalf("%s did not say %s in %v", person, name, row)
			}
		}
	}
	gotEach, wantEach := map[said]bool{}, map[said]bool{}
	rows, answers = s.rows("labels")
	for i, row := range rows {
		for name, answer := range answers[i] {
			gotEach[said{row["file_name"], row["annotator"], name, answer, row["settled"] == "true"}] = true
		}
	}
	for _, file := range fileNames {
		if row := s.row(file); len(row) > 0 {
			want[file] = row
		}
		for _, answer := range s.counted(file) {
			wantEach[answer] = true
		}
	}
	if !maps.Equal(gotEach, wantEach) {
		t.Fatalf("each person's answers are\n%v, want\n%v", gotEach, wantEach)
	}
	if !maps.EqualFunc(got, want, maps.Equal) {
		t.Fatalf("the export is\n%v, want\n%v", got, want)
	}
}
