package exchange

import (
	"cmp"
	"fmt"
	"slices"

	"labeler/internal/labelfile"
	"labeler/internal/phrase"
	"labeler/internal/question"
)

// Report says what an import did, or would do.
type Report struct {
	Format string `json:"format"`
	Unit   string `json:"unit" doc:"What the numbers of unmatched rows count: line, row, task, annotation, object or image."`
	DryRun bool   `json:"dry_run"`

	Added      int `json:"added" doc:"New labels."`
	Changed    int `json:"changed" doc:"Labels that replace or complete one by the same person."`
	Overruling int `json:"overruling" doc:"Corrections to labeler's own export of what several people said, stored as the importer's rulings."`
	Excluded   int `json:"excluded" doc:"Rows of excluded people, which are kept but do not count."`
	Test       int `json:"test" doc:"Of the added and changed labels, those in the test set."`
	Disputed   int `json:"disputed" doc:"Of the added labels, those that differ from other people's."`
	Unchanged  int `json:"unchanged" doc:"Rows that the project already has."`
	Outdated   int `json:"outdated" doc:"Rows older than the person's label in the project, which stays."`
	Repeated   int `json:"repeated" doc:"Rows for the image and annotator of an earlier row."`

	Fields    []string           `json:"fields" doc:"The columns that become fields."`
	Described int                `json:"described" doc:"The images that get values for them."`
	Columns   []labelfile.Column `json:"columns" doc:"What each column of a table becomes."`
	Problem   string             `json:"problem,omitempty" doc:"In a preview, why the file would be refused."`
	Paths     string             `json:"paths,omitempty" doc:"How the file's paths are read, unless they are the image folder's own."`

	Questions  []QuestionReport      `json:"questions"`
	Annotators []string              `json:"annotators"`
	Unmatched  []labelfile.Unmatched `json:"unmatched" doc:"Rows that are left out, wholly or in part, and why."`
	Notes      []string              `json:"notes"`
	Summary    []string              `json:"summary" doc:"The counts in words."`
	Action     question.ActionID     `json:"action,omitempty" doc:"The action that stored the labels, for an undo."`
}

// QuestionReport is a question that a file answers.
type QuestionReport struct {
	Name    string        `json:"name"`
	Kind    question.Kind `json:"kind"`
	Change  string        `json:"change" enum:"new,extended,unchanged"`
	Answers int           `json:"answers"`
	Detail  string        `json:"detail" doc:"Its classes, range or points, in words."`
}

func newReport(file *labelfile.File, options ImportOptions) *Report {
	return &Report{Format: file.Format, Unit: file.Unit, DryRun: options.DryRun}
}

func (r *Report) leaveOut(row *labelfile.Row, reason string) {
	r.Unmatched = append(r.Unmatched, labelfile.Unmatched{Line: row.Line, Path: row.Path, Reason: reason})
}

func (r *Report) finish(known question.Questions, file *labelfile.File) {
	answers := map[question.QuestionID]int{}
	unnameable := 0
	for _, row := range file.Rows {
		unnameable += pick(row.Unnameable, 1, 0)
		for _, answer := range row.Answers {
			answers[answer.Question]++
		}
	}
	for _, q := range file.Questions {
		change := "new"
		if before := known.ByID(q.ID); before != nil {
			change = pick(before.Describe() == q.Describe(), "unchanged", "extended")
		}
		if answers[q.ID] > 0 || change != "unchanged" {
			r.Questions = append(r.Questions, QuestionReport{q.Name, q.Kind, change, answers[q.ID], q.Describe()})
		}
	}
	r.Notes = file.Notes
	r.Columns = file.Columns
	r.Paths = file.Mapping
	r.Unmatched = slices.Concat(r.Unmatched, file.Unfound, file.LeftOut)
	slices.SortStableFunc(r.Unmatched, func(a, b labelfile.Unmatched) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Path, b.Path)) })
	r.Summary = []string{fmt.Sprintf("%s %s.", pick(r.DryRun, "Would import", "Imported"), phrase.Count(r.Added+r.Changed+r.Overruling, "label"))}
	// One object may be several rows.
	r.Unmatched = slices.Compact(r.Unmatched)
	if len(r.Fields) > 0 {
		if len(answers)+unnameable == 0 {
			r.Summary = nil
		}
		r.Summary = append(r.Summary, fmt.Sprintf("%s fields for %s: %s.", pick(r.DryRun, "Would import", "Imported"), phrase.Count(r.Described, "image"), phrase.List(r.Fields)))
	}
	for _, part := range []struct {
		n    int
		text string
	}{
		{r.Test, "In the test set, which measures the model and never teaches it"},
		{r.Changed, "Replacing or completing a label by the same person"},
		{r.Overruling, "Correcting what several people said, as a ruling"},
		{r.Excluded, "By excluded people, so they will not count until the Team page restores their labels"},
		{r.Disputed, "Differing from other people's labels, and kept beside them"},
		{unnameable, "Unnameable in the file"},
		{r.Unchanged, "In the project already"},
		{r.Outdated, "Left out as older than the person's label in the project"},
		{r.Repeated, "Repeating an earlier row's image"},
		{len(r.Unmatched), "Left out and listed below"},
	} {
		if part.n > 0 {
			r.Summary = append(r.Summary, fmt.Sprintf("%s: %d.", part.text, part.n))
		}
	}
}
