package question

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits on what a project can ask.
const (
	MaxQuestions    = 500
	MaxClasses      = 10_000
	MaxPoints       = 500
	MaxNameLength   = 200
	MaxInstructions = 20_000
	// MaxMagnitude bounds a slider's ends, so that squared errors stay finite in float32.
	MaxMagnitude = 1e15
)

// fixedColumns are the CSV columns that no question may take.
var fixedColumns = []string{"file_name", UnnameableName, "source", "annotator", "labelled_at", "captured_at", "split", "cant_tell", "settled"}

// Validate reports the first reason why the questions could not be asked or exported.
func (qs Questions) Validate() error {
	if len(qs) > MaxQuestions {
		return Invalidf("questions", "a project can have at most %d questions", MaxQuestions)
	}
	taken := map[string]bool{}
	for _, column := range fixedColumns {
		taken[column] = true
	}
	for i := range qs {
		q := &qs[i]
		if err := q.validate(); err != nil {
			return err
		}
		if err := qs.validateCondition(q); err != nil {
			return err
		}
		for _, column := range q.claimedColumns() {
			column = strings.ToLower(column)
			// Hugging Face loads a column that ends in _file_name or _file_names as images.
			if taken[column] || strings.HasSuffix(column, "_file_name") || strings.HasSuffix(column, "_file_names") {
				return Invalidf(q.Name, "the CSV already uses the column %q; choose another name", column)
			}
			taken[column] = true
		}
	}
	return nil
}

// claimedColumns lists every column that an export may write for q, and its name.
func (q *Question) claimedColumns() []string {
	columns := slices.Concat(q.Columns(), q.DoubtColumns(), []string{q.Name + SourceSuffix})
	if !slices.Equal(q.Columns(), []string{q.Name}) {
		columns = append(columns, q.Name)
	}
	return columns
}

func (q *Question) validate() error {
	if err := checkName("name", "question", q.Name); err != nil {
		return err
	}
	if utf8.RuneCountInString(q.Instructions) > MaxInstructions || utf8.RuneCountInString(q.Unit) > MaxNameLength {
		return Invalidf(q.Name, "instructions can have at most %d characters, and a unit %d", MaxInstructions, MaxNameLength)
	}
	if err := q.Kind.Check(q.Name); err != nil {
		return err
	}
	return q.rules().validate(q)
}

func checkName(field, of, name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return Invalidf(field, "a %s needs a name", of)
	case utf8.RuneCountInString(name) > MaxNameLength:
		return Invalidf(field, "a %s's name can have at most %d characters", of, MaxNameLength)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) || name != strings.TrimSpace(name):
		return Invalidf(field, "the %s name %q has a control character, an invalid byte or an outer space", of, name)
	}
	return nil
}

// CheckKeeps reports a change from before to qs that could alter what a stored
// answer means. answered says whether any label answers a question.
func (qs Questions) CheckKeeps(before Questions, answered func(QuestionID) (bool, error)) error {
	for _, old := range before {
		rule := brokenRule(&old, qs.ByID(old.ID))
		if rule == "" {
			continue
		}
		if used, err := answered(old.ID); err != nil {
			return err
		} else if used {
			return Invalidf(old.Name, "it has labels, so %s", rule)
		}
	}
	return nil
}

func brokenRule(old, q *Question) string {
	switch {
	case q == nil || q.Kind != old.Kind:
		return "it cannot be removed or change its kind"
	case q.Min > old.Min || q.Max < old.Max:
		return "its range can only be widened"
	case len(q.Classes) < len(old.Classes):
		return "its classes can be renamed or merged, but not removed"
	case len(q.Points) < len(old.Points) || !slices.Equal(q.Points[:len(old.Points)], old.Points):
		return "points can only be added after the others"
	}
	return ""
}
