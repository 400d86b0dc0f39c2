package main

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"

	"labeler/internal/question"
)

type questionFlags struct {
	Classes   []string `group:"Questions, each repeatable" sep:"none" placeholder:"NAME=A,B" help:"Ask for one of these classes. Put a class that has a comma in double quotes."`
	Slider    []string `group:"Questions, each repeatable" sep:"none" placeholder:"NAME=MIN:MAX[:STEP]" help:"Ask for a number in this range."`
	Landmarks []string `group:"Questions, each repeatable" sep:"none" placeholder:"NAME=A,B" help:"Ask for these points."`
}

// questions returns what the flags ask. A question given by its name alone has no classes,
// range or points: a labels file may supply them, so the result is not validated.
func (f questionFlags) questions() (question.Questions, error) {
	var questions question.Questions
	for _, flag := range []struct {
		kind               question.Kind
		values             []string
		parse              func(*question.Question, string) error
		separator, example string
	}{
		{question.Classes, f.Classes, parseClasses, ",", "species=deer,fox"},
		{question.Slider, f.Slider, parseRange, ":", "age=0:60"},
		{question.Landmarks, f.Landmarks, parsePoints, ",", "pose=nose,tail"},
	} {
		for _, value := range flag.values {
			name, detail, detailed := strings.Cut(value, "=")
			if !detailed && strings.Contains(name, flag.separator) {
				return nil, fmt.Errorf("--%s %s: start with the question's name, as in %s; a name that has %q in it needs = after it",
					flag.kind, value, flag.example, flag.separator)
			}
			if name = question.CleanName(name); questions.ByName(name) != nil {
				return nil, fmt.Errorf("the question %q is given twice", name)
			}
			q := questions.Add(question.Question{Name: name, Kind: flag.kind})
			if strings.TrimSpace(detail) == "" {
				q.Open = q.Kind == question.Classes
			} else if err := flag.parse(q, detail); err != nil {
				return nil, fmt.Errorf("--%s %s: %w", flag.kind, value, err)
			}
		}
	}
	return questions, nil
}

func parseClasses(q *question.Question, list string) error {
	names, err := splitNames(list)
	for _, name := range names {
		if _, err := q.AppendClass(name); err != nil {
			return err
		}
	}
	return err
}

func parsePoints(q *question.Question, list string) (err error) {
	q.Points, err = splitNames(list)
	return err
}

func parseRange(q *question.Question, text string) (err error) {
	parts, numbers := strings.Split(text, ":"), []*float64{&q.Min, &q.Max, &q.Step}
	if len(parts) < 2 || len(parts) > len(numbers) {
		return fmt.Errorf("write the range as %[1]s=0:60, or with a step as %[1]s=0:60:0.5", q.Name)
	}
	for i, part := range parts {
		if *numbers[i], err = strconv.ParseFloat(strings.TrimSpace(part), 64); err != nil {
			return fmt.Errorf("%q is not a number such as 12.5", part)
		}
	}
	if ordered := q.Min < q.Max; !ordered {
		return fmt.Errorf("the minimum %v must be below the maximum %v", q.Min, q.Max)
	}
	return nil
}

// splitNames reads a list as CSV, so that a name can hold a comma.
func splitNames(list string) (names []string, err error) {
	reader := csv.NewReader(strings.NewReader(list))
	reader.LazyQuotes, reader.TrimLeadingSpace, reader.FieldsPerRecord = true, true, -1
	lines, err := reader.ReadAll()
	for _, line := range lines {
		for _, name := range line {
			if name = question.CleanName(name); name != "" {
				names = append(names, name)
			}
		}
	}
	return names, err
}
