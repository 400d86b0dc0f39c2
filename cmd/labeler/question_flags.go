package main

import (
	"fmt"
	"strings"

	"labeler/internal/question"
)

type questionFlags struct {
	Classes   []string `group:"Questions, each repeatable" sep:"none" placeholder:"NAME=A,B" help:"Ask for one of these classes. Put a class that has a comma in double quotes."`
	Tags      []string `group:"Questions, each repeatable" sep:"none" placeholder:"NAME=A,B" help:"Ask which of these tags apply: any number of them, or none."`
	Slider    []string `group:"Questions, each repeatable" sep:"none" placeholder:"NAME=MIN:MAX[:STEP]" help:"Ask for a number in this range."`
	Landmarks []string `group:"Questions, each repeatable" sep:"none" placeholder:"NAME=A,B" help:"Ask for these points."`
}

// questions returns what the flags ask. A question given by its name alone has no classes,
// range or points: a labels file may supply them, so the result is not validated.
func (f questionFlags) questions() (question.Questions, error) {
	var questions question.Questions
	for _, flag := range []struct {
		kind   question.Kind
		values []string
	}{
		{question.Classes, f.Classes},
		{question.Slider, f.Slider},
		{question.Landmarks, f.Landmarks},
		{question.Tags, f.Tags},
	} {
		for _, value := range flag.values {
			if err := addQuestion(&questions, flag.kind, value); err != nil {
				return nil, fmt.Errorf("--%s %s: %w", flag.kind, value, err)
			}
		}
	}
	return questions, nil
}

// addQuestion reads a flag's value, such as "species=deer,fox".
func addQuestion(questions *question.Questions, kind question.Kind, value string) error {
	name, definition, defined := strings.Cut(value, "=")
	separator := ","
	if kind.Traits().HasRange {
		separator = ":"
	}
	if !defined && strings.Contains(name, separator) {
		return fmt.Errorf("start with the question's name, as in %s; a name that has %q in it needs = after it", kind.Traits().Example, separator)
	}
	name = question.CleanName(name)
	if questions.ByName(name) != nil {
		return fmt.Errorf("the question %q is given twice", name)
	}
	return questions.Add(question.Question{Name: name, Kind: kind}).Define(definition)
}
